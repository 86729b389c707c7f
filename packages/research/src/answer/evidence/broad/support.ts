/**
 * How much the other good chunks speak for a chunk. One lucky word makes one hit, whereas a feature makes a group of
 * hits that spell each other's names and share their vocabulary.
 *
 * A first ranking gives each of its leading chunks a share of the belief. Each feature here adds up the shares of the
 * leaders that are tied to a chunk in one way. Names are matched as text, which also crosses what the graph cannot: a
 * template, or a call on a receiver of unknown type.
 */
import { memoize } from "@x/common";
import type { StoredChunk } from "@x/search";
import { termsIn, termsOf } from "@x/search/internal";
import type { RankedChunk } from "../rank";
import { wordsIn } from "./features";

export interface Support {
  /** The leaders write a name that it defines. */
  namedBy: number;
  /** It writes names that the leaders define. */
  naming: number;
  /** Its name has words that are much commoner among the leaders than among the rest. */
  kin: number;
}

const leadingChunks = 40;
/** The fit keeps its weights small, which spreads the belief too evenly. Scores are multiplied by this. */
const sharpness = 1.5;
/** Shares are small, so each sum is measured in units of this, on a scale that flattens. */
const unitShare = 0.01;
/** A name that is written in more chunks than this ties them together less and less. */
const usualWriters = 8;

/** What ties a chunk to others. Exploration ranks the same chunks several times. */
const tiesOf = memoize((chunk: StoredChunk) => {
  const { symbol, definitions } = chunk;
  const words = new Set(wordsIn(chunk));
  const terms = new Set<string>();
  for (const word of words) for (const term of termsOf(word)) terms.add(term);
  const names = [...new Set([...(symbol ? [symbol] : []), ...definitions])];
  return { words, terms, names, nameTerms: termsIn(symbol ?? "") };
}, new WeakMap());

/** Sums by key. A key that was never added has the sum 0. */
class Tally {
  readonly sums = new Map<string, number>();

  add(keys: Iterable<string>, amount = 1): void {
    for (const key of keys) this.sums.set(key, this.of(key) + amount);
  }

  of(key: string): number {
    return this.sums.get(key) ?? 0;
  }
}

const flatten = (sum: number) => Math.log1p(Math.max(0, sum) / unitShare);
const sumOf = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0);

/** The support of each chunk. They must come best first. */
export function measureSupport(scored: readonly RankedChunk[]): Support[] {
  const best = scored[0]?.score ?? 0;
  const odds = scored.slice(0, leadingChunks).map(({ score }) => Math.exp(sharpness * (score - best)));
  const total = sumOf(odds);
  const ties = scored.map(({ chunk }) => tiesOf(chunk));
  const [definers, writers, holders] = [new Tally(), new Tally(), new Tally()];
  for (const { names } of ties) definers.add(names);
  const all = ties.map((own, at) => ({
    ...own,
    share: (odds[at] ?? 0) / total,
    writes: [...own.words].filter((word) => definers.sums.has(word)),
  }));
  const [written, defined, vocabulary] = [new Tally(), new Tally(), new Tally()];
  for (const { share, writes, names, terms } of all) {
    writers.add(writes);
    holders.add(terms);
    if (share === 0) continue;
    written.add(writes, share);
    defined.add(names, share / Math.sqrt(names.length));
    vocabulary.add(terms, share);
  }
  const rarity = (term: string) => Math.log(all.length / (holders.of(term) || 1)) / Math.log(all.length + 1);
  /** A name that many chunks define or write, such as `get`, ties nothing together. */
  const distinctness = (name: string) => 1 / (definers.of(name) || 1) / Math.sqrt(1 + writers.of(name) / usualWriters);

  return all.map(({ share, words, writes, names, nameTerms }) => {
    const namedBy = names.map((name) => (written.of(name) - (words.has(name) ? share : 0)) * distinctness(name));
    const naming = writes.filter((word) => !names.includes(word)).map((word) => defined.of(word) * distinctness(word));
    const kin = [...nameTerms].map(
      (term) => Math.max(0, vocabulary.of(term) - share - holders.of(term) / all.length) * rarity(term),
    );
    return { namedBy: flatten(Math.max(0, ...namedBy)), naming: flatten(sumOf(naming)), kin: sumOf(kin) };
  });
}
