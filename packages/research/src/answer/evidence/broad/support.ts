/**
 * How much the other good chunks speak for a chunk. One lucky word makes one hit, whereas a feature makes a group of
 * hits that lie together, spell each other's names and share their vocabulary.
 *
 * A first ranking gives each chunk a share of the belief. Each feature here adds up the shares of the leading chunks
 * that are tied to a chunk in one way. Names are matched as text, which also crosses what the graph cannot: a template,
 * an interface, or a call on a receiver of unknown type.
 */
import { memoize } from "@x/common";
import type { StoredChunk } from "@x/search";
import { termsIn, wordsOf } from "@x/search/internal";
import type { RankedChunk } from "../rank";
import { fileStem } from "./features";

const leadingChunks = 40;
/** The fit keeps its weights small, which spreads the belief too evenly. */
const sharpness = 1.5;
/** Shares are small, so each sum is measured in units of this, on a scale that flattens. */
const unitShare = 0.01;

const wordSetOf = memoize(({ text }: StoredChunk) => new Set(wordsOf(text)), new WeakMap());
const termSetOf = memoize(({ text }: StoredChunk) => termsIn(text), new WeakMap());
const ownTermsOf = memoize(({ symbol = "" }: StoredChunk) => [...termsIn(symbol)], new WeakMap());

const noSupport = () => ({
  inFile: 0,
  namedBy: 0,
  naming: 0,
  fileNamedBy: 0,
  alike: 0,
  kin: 0,
});
export type Support = ReturnType<typeof noSupport>;

function tally<Key>(keys: Iterable<Key>, counts = new Map<Key, number>(), by = 1): Map<Key, number> {
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + by);
  return counts;
}

/** The support of each chunk, in their order. */
export function measureSupport(scored: readonly RankedChunk[]): Support[] {
  const chunks = scored.map(({ chunk }) => chunk);
  const scores = scored.map(({ score }) => score);
  const best = scores.reduce((most, score) => Math.max(most, score), Number.NEGATIVE_INFINITY);
  const odds = scores.map((score) => Math.exp(sharpness * (score - best)));
  const total = odds.reduce((sum, each) => sum + each, 0);
  const leaders = chunks
    .map((chunk, at) => ({ chunk, at, share: (odds[at] ?? 0) / total }))
    .sort((a, b) => b.share - a.share)
    .slice(0, leadingChunks);

  const definers = tally(chunks.map(({ symbol }) => symbol));
  const holders = new Map<string, number>();
  for (const chunk of chunks) tally(termSetOf(chunk), holders);
  const rarity = (term: string) => Math.log(chunks.length / (holders.get(term) ?? 1)) / Math.log(chunks.length + 1);
  // The vocabulary of the leaders: the terms that many of them hold, and that the pool at large does not.
  const vocabulary = new Map<string, number>();
  for (const { chunk, share } of leaders) tally(termSetOf(chunk), vocabulary, share);
  const leadingShare = leaders.reduce((sum, { share }) => sum + share, 0);
  const affinity = (term: string, ownShare: number) =>
    Math.max(0, ((vocabulary.get(term) ?? 0) - ownShare) / leadingShare - (holders.get(term) ?? 0) / chunks.length) *
    rarity(term);
  const stemOf = memoize(fileStem);
  const flatten = (sum: number) => Math.log1p(sum / unitShare);

  return chunks.map((chunk, at) => {
    const { path, symbol } = chunk;
    const stem = stemOf(path);
    const words = wordSetOf(chunk);
    const sums = noSupport();
    let ownShare = 0;
    for (const { chunk: other, share, ...leader } of leaders) {
      if (leader.at === at) {
        ownShare = share;
        continue;
      }
      if (other.path === path) sums.inFile += share;
      else if (wordSetOf(other).has(stem)) sums.fileNamedBy += share;
      if (symbol && wordSetOf(other).has(symbol)) sums.namedBy += share / (definers.get(symbol) ?? 1);
      if (other.symbol && words.has(other.symbol)) sums.naming += share / (definers.get(other.symbol) ?? 1);
    }
    const terms = termSetOf(chunk);
    for (const term of terms) sums.alike += affinity(term, ownShare);
    for (const term of ownTermsOf(chunk)) sums.kin += affinity(term, ownShare);
    return {
      inFile: flatten(sums.inFile),
      namedBy: flatten(sums.namedBy),
      naming: flatten(sums.naming),
      fileNamedBy: flatten(sums.fileNamedBy),
      alike: (10 * sums.alike) / Math.sqrt(terms.size + 10),
      kin: sums.kin,
    };
  });
}
