import { prominence } from "../storage/prepare";
import type { IndexReader } from "../storage/reader";
import { definitionTerm, looseDefinitionTerm } from "../terms";
import type { Neighbour } from "../vectors/types";
import { scoreChunks, scoreDocuments, type TermPostings } from "./bm25";
import type { Query } from "./query";
import { standingAt } from "./standing";
import type { Weights } from "./weights";

export const neighbourCount = 300;

/** What a definition is worth, by its prominence in its chunk. */
const worthByProminence: Record<number, number> = {
  [prominence.member]: 0.35,
  [prominence.unit]: 0.75,
  [prominence.type]: 1,
};
/** A name in a sentence says less about what is wanted than a name alone. */
const shareInSentence = 0.125;

export interface Evidence {
  query: Query;
  terms: readonly TermPostings[];
  /** The factor of each document, by index. */
  standing: Float32Array;
  /** The chunks whose vectors are nearest to the query's, best first. */
  neighbours: readonly Neighbour[];
  usage?: Map<string, number>;
}

/** How well each chunk answers a query, by ordinal: 0 for one that does not match or is out of scope. */
export async function scoreRelevance(reader: IndexReader, evidence: Evidence, weights: Weights) {
  const { corpus } = reader;
  const { query, terms, standing, neighbours, usage } = evidence;
  const scores = scoreChunks(corpus, terms, weights);
  const { text, path } = scoreDocuments(corpus, terms, weights);
  scale(scores, 1, (ordinal) => standingAt(corpus, standing, ordinal));
  scale(text, weights.file, (index) => standing[index] ?? 0);
  scale(path, weights.path, (index) => standing[index] ?? 0);
  addNeighbours(scores, neighbours, weights.semantic);
  const shared = new Float32Array(text.length);
  for (const { index, start, end } of corpus.documents) {
    shared[index] = (text[index] ?? 0) + (path[index] ?? 0) + weights.siblings * runnersUp(scores, start, end);
  }
  await addDefinitions(scores, reader, query, weights);
  for (const document of corpus.documents) {
    const { index, start, end } = document;
    const factor = (standing[index] ?? 0) * (1 + weights.usage * Math.log1p(usage?.get(document.path) ?? 0));
    for (let ordinal = start; ordinal < end; ordinal++) {
      const own = scores[ordinal] ?? 0;
      const standsForPath = ordinal === start && (path[index] ?? 0) > 0;
      if (own > 0 || standsForPath) scores[ordinal] = (own + (shared[index] ?? 0)) * factor;
    }
  }
  return scores;
}

/** The second best score in a range, plus half of the third. */
function runnersUp(scores: Float32Array, start: number, end: number): number {
  let [first, second, third] = [0, 0, 0];
  for (let at = start; at < end; at++) {
    const score = scores[at] ?? 0;
    if (score <= third) continue;
    third = Math.min(second, score);
    second = Math.max(second, Math.min(first, score));
    first = Math.max(first, score);
  }
  return second + third / 2;
}

/** Scales the scores so that the best, once its standing is applied, is `top`. */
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

async function addDefinitions(scores: Float32Array, reader: IndexReader, query: Query, weights: Weights) {
  const worth = weights.definition * (query.isSymbol ? 1 : shareInSentence / query.names.length);
  const terms = query.names.flatMap((name) => [
    { term: definitionTerm(name), share: 2 / 3 },
    { term: looseDefinitionTerm(name), share: 1 / 3 },
  ]);
  for (const { ordinals, values, share } of await reader.postings(terms)) {
    ordinals.forEach((ordinal, at) => {
      const level = worthByProminence[values[at] ?? 0] ?? 0;
      scores[ordinal] = (scores[ordinal] ?? 0) + worth * share * level;
    });
  }
}
