import type { Scope } from "../scope";
import type { Corpus, CorpusDocument } from "../storage/corpus";
import { posting } from "../storage/postings";
import { prominence } from "../storage/prepare";
import type { IndexReader } from "../storage/reader";
import { definitionTerm, looseDefinitionTerm } from "../terms";
import type { Neighbour } from "../vectors/types";
import { scoreChunks, scoreDocuments } from "./bm25";
import type { Query } from "./query";
import type { Weights } from "./weights";

export const neighbourCount = 200;

export interface Evidence {
  query: Query;
  /** The chunks whose vectors are nearest to the query's, best first. */
  neighbours: readonly Neighbour[];
  usage?: Map<string, number>;
}

/** How well each chunk answers a query, by ordinal: 0 for one that does not match or is out of scope. */
export async function scoreRelevance(reader: IndexReader, evidence: Evidence, scope: Scope, weights: Weights) {
  const { corpus } = reader;
  const { query, neighbours, usage } = evidence;
  const terms = await reader.postings(query.terms);
  const standing = standingOf(corpus, scope, query.wantedRoles, weights);
  const scores = scoreChunks(corpus, terms, weights);
  const { text, path } = scoreDocuments(corpus, terms, weights);
  scale(scores, 1, (ordinal) => standing[corpus.owners[ordinal] ?? 0] ?? 0);
  scale(text, weights.file, (index) => standing[index] ?? 0);
  scale(path, weights.fileName, (index) => standing[index] ?? 0);
  addNeighbours(scores, neighbours, weights.semantic);
  await addDefinitions(scores, reader, query, weights);
  for (const document of corpus.documents) {
    const { index, start, end } = document;
    const shared = (text[index] ?? 0) + (path[index] ?? 0);
    const factor = (standing[index] ?? 0) * (1 + weights.usage * Math.log1p(usage?.get(document.path) ?? 0));
    for (let ordinal = start; ordinal < end; ordinal++) {
      const own = scores[ordinal] ?? 0;
      if (own > 0 || (ordinal === start && (path[index] ?? 0) > 0)) scores[ordinal] = (own + shared) * factor;
    }
  }
  return scores;
}

/** The factor of each document, by index: 0 out of scope, and low for a kind of file that is not wanted. */
export function standingOf(corpus: Corpus, scope: Scope, wanted: Query["wantedRoles"], { demoted }: Weights) {
  const factorOf = ({ role }: CorpusDocument) => (role === "source" || wanted.has(role) ? 1 : demoted);
  return new Float32Array(corpus.documents.map((document) => (scope.includes(document) ? factorOf(document) : 0)));
}

/** Scales the scores so that the best, once its standing is applied, is `top`. */
export function scale(scores: Float32Array, top: number, standingAt: (at: number) => number): void {
  let best = 0;
  for (let at = 0; at < scores.length; at++) {
    const score = scores[at] ?? 0;
    if (score > best) best = Math.max(best, score * standingAt(at));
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
  const share = query.isSymbol ? 1 : 0.3 / query.names.length;
  const terms = query.names.flatMap((name) => [{ term: definitionTerm(name) }, { term: looseDefinitionTerm(name) }]);
  for (const { ordinals, values } of await reader.postings(terms)) {
    ordinals.forEach((ordinal, at) => {
      const level = ((values[at] ?? 0) & posting.count) / prominence.type;
      scores[ordinal] = (scores[ordinal] ?? 0) + (weights.definition * share * (1 + level)) / 4;
    });
  }
}
