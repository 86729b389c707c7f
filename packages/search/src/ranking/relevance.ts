/**
 * How search ranks. A chunk is known by its ordinal, its position in the whole index, and scores are arrays by ordinal.
 *
 * 1. A chunk's own score is its BM25F, scaled so that the best chunk has 1. It gains more if its vector is near the
 *    query's, or if it defines a name that the query spells out.
 * 2. Each matching chunk also gets its file's score: BM25 of the whole text, the query's words in the path, and the
 *    file's next best chunks.
 * 3. The sum is multiplied by the file's role boost (`role-boost.ts`), and a little for each file that uses it.
 * 4. `order.ts` takes the best, lowering each further chunk of a file, and `rerank.ts` may reorder the first of them.
 *
 * For "sign cookie", `sign()` in `cookie.py` may have a lower BM25F than a test that repeats both words. It still comes
 * first: its file's path holds a word of the query, and the test's score is cut to about a third. `weights.ts` has the
 * numbers.
 */

import type { Query } from "../query/parse";
import type { Corpus } from "../storage/corpus";
import { prominence } from "../storage/prepare";
import type { IndexReader } from "../storage/reader";
import { definitionTerm, looseDefinitionTerm } from "../terms";
import type { Neighbour } from "../vectors/types";
import { scoreChunks, scoreDocuments, type TermPostings } from "./bm25";
import { roleBoostAt } from "./role-boost";
import { weights } from "./weights";

export const neighbourCount = 300;

/** What a definition is worth, by its prominence in its chunk. */
const weightByProminence: Record<number, number> = {
  [prominence.member]: 0.35,
  [prominence.unit]: 0.75,
  [prominence.type]: 1,
};
/** A name in a sentence says less about what is wanted than a name alone. */
const shareInSentence = 0.125;

export interface RankingInputs {
  query: Query;
  terms: readonly TermPostings[];
  /** What the scores of each document are multiplied by, by its index. */
  roleBoosts: Float32Array;
  /** The chunks whose vectors are nearest to the query's, best first. */
  neighbours: readonly Neighbour[];
  usage?: Map<string, number>;
}

/** How well each chunk answers a query, by ordinal: 0 for one that does not match or is out of scope. */
export async function scoreRelevance(reader: IndexReader, inputs: RankingInputs) {
  const { corpus } = reader;
  const { query, terms, roleBoosts, neighbours, usage } = inputs;
  const scores = scoreChunks(corpus, terms);
  const { text, path } = scoreDocuments(corpus, terms);
  scale(scores, 1, (ordinal) => roleBoostAt(corpus, roleBoosts, ordinal));
  scale(text, weights.file, (index) => roleBoosts[index] ?? 0);
  scale(path, weights.path, (index) => roleBoosts[index] ?? 0);
  addNeighbours(scores, neighbours, weights.semantic);
  const shared = fileScores(corpus, scores, text, path);
  await addDefinitions(scores, reader, query);
  addFileScores(corpus, scores, { shared, path, roleBoosts, usageBoosts: usageBoostsOf(corpus, usage) });
  return scores;
}

function fileScores({ documents }: Corpus, scores: Float32Array, text: Float32Array, path: Float32Array) {
  const shared = new Float32Array(documents.length);
  for (const { index, start, end } of documents) {
    shared[index] = (text[index] ?? 0) + (path[index] ?? 0) + weights.siblings * siblingScore(scores, start, end);
  }
  return shared;
}

type ByDocument = Record<"shared" | "path" | "roleBoosts", Float32Array> & { usageBoosts: Float64Array };

function addFileScores({ documents }: Corpus, scores: Float32Array, byDocument: ByDocument): void {
  const { shared, path, roleBoosts, usageBoosts } = byDocument;
  for (const { index, start, end } of documents) {
    const factor = (roleBoosts[index] ?? 0) * (usageBoosts[index] ?? 1);
    const ofFile = shared[index] ?? 0;
    // A file that matches only by its path is represented by its first chunk.
    const standsForPath = (path[index] ?? 0) > 0 ? start : -1;
    for (let ordinal = start; ordinal < end; ordinal++) {
      const own = scores[ordinal] ?? 0;
      if (own > 0 || ordinal === standsForPath) scores[ordinal] = (own + ofFile) * factor;
    }
  }
}

const knownBoosts = new WeakMap<Corpus, { usage: RankingInputs["usage"]; boosts: Float64Array }>();

/** The factor of each document, by index. It does not depend on the query, so it is kept. */
function usageBoostsOf(corpus: Corpus, usage: RankingInputs["usage"]): Float64Array {
  const known = knownBoosts.get(corpus);
  if (known && known.usage === usage) return known.boosts;
  const boosts = new Float64Array(corpus.documents.length);
  for (const { index, path } of corpus.documents) boosts[index] = 1 + weights.usage * Math.log1p(usage?.get(path) ?? 0);
  knownBoosts.set(corpus, { usage, boosts });
  return boosts;
}

/** The second best score in a range, plus half of the third. */
function siblingScore(scores: Float32Array, start: number, end: number): number {
  let first = 0;
  let second = 0;
  let third = 0;
  for (let at = start; at < end; at++) {
    const score = scores[at] ?? 0;
    if (score <= third) continue;
    third = Math.min(second, score);
    second = Math.max(second, Math.min(first, score));
    first = Math.max(first, score);
  }
  return second + third / 2;
}

/** Scales the scores so that the best, once its role boost is applied, is `top`. */
export function scale(scores: Float32Array, top: number, factorAt: (at: number) => number): void {
  let best = 0;
  for (let at = 0; at < scores.length; at++) {
    const score = scores[at] ?? 0;
    if (score > best) best = Math.max(best, score * factorAt(at));
  }
  if (best > 0) for (let at = 0; at < scores.length; at++) scores[at] = ((scores[at] ?? 0) * top) / best;
}

/** Cosines differ in range from model to model, so each counts by where it lies between the last and the first. */
export function addNeighbours(scores: Float32Array, neighbours: readonly Neighbour[], weight: number): void {
  const best = neighbours[0]?.similarity ?? 0;
  const floor = neighbours.length < neighbourCount ? 0 : Math.max(0, neighbours.at(-1)?.similarity ?? 0);
  for (const { ordinal, similarity } of neighbours) {
    if (similarity > floor) scores[ordinal] = (scores[ordinal] ?? 0) + (weight * (similarity - floor)) / (best - floor);
  }
}

async function addDefinitions(scores: Float32Array, reader: IndexReader, query: Query) {
  const weight = weights.definition * (query.isSymbol ? 1 : shareInSentence / query.names.length);
  const terms = query.names.flatMap((name) => [
    { term: definitionTerm(name), share: 2 / 3 },
    { term: looseDefinitionTerm(name), share: 1 / 3 },
  ]);
  for (const { ordinals, values, share } of await reader.postings(terms)) {
    ordinals.forEach((ordinal, at) => {
      const level = weightByProminence[values[at] ?? 0] ?? 0;
      scores[ordinal] = (scores[ordinal] ?? 0) + weight * share * level;
    });
  }
}
