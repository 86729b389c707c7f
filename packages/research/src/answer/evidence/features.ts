import type { Match } from "./match";
import type { Candidate, PoolFile } from "./pool";
import type { Question } from "./question";

/** What a chunk's own match and routes say. Dividing by the pool's `maxima` makes each run from 0 to about 1. */
export const chunkFeatures = ({ chunk, routes }: Candidate, match: Match, maxima: Match, { openness }: Question) => ({
  bm25: match.bm25 / maxima.bm25,
  phrase: match.phrase / maxima.phrase,
  name: match.name / maxima.name,
  scope: match.scope / maxima.scope,
  defines: match.defines / maxima.defines,
  doc: match.doc / maxima.doc,
  hasSymbol: Number(chunk.symbol !== undefined),
  logic: (openness * match.logic) / maxima.logic,
  search: routes.search ?? 0,
  similarity: routes.similarity ?? 0,
  expansion: routes.expansion ?? 0,
  followUp: routes.followUp ?? 0,
  // These three are sums over many leads. The square root makes each further lead count for less.
  reference: Math.sqrt(routes.reference ?? 0),
  uses: Math.sqrt(routes.uses ?? 0),
  usedBy: Math.sqrt(routes.usedBy ?? 0),
});

/** The features that all the chunks of a file share. */
export const fileFeatures = ({ relevance, isNamed, users, candidates }: PoolFile) => ({
  relevance,
  named: Number(isNamed),
  usage: Math.log1p(users),
  usedFile: Math.sqrt(candidates.reduce((sum, { routes }) => sum + (routes.uses ?? 0), 0)),
  referringFile: Math.sqrt(candidates.reduce((sum, { routes }) => sum + (routes.reference ?? 0), 0)),
});

export type Features = ReturnType<typeof chunkFeatures> & ReturnType<typeof fileFeatures>;

/** In log-odds. Unless marked, they were fitted on the research suite and rounded; `bench/research-fit.mjs` fits anew. */
export const featureWeights: Readonly<Features> = {
  bm25: 0.9,
  phrase: 1.2,
  name: 0.9,
  scope: 1.6,
  defines: 0.8,
  doc: 0.3,
  hasSymbol: 0.7,
  // Set by hand: "how does X work?" names no place, and is answered by the functions that do X.
  logic: 4,
  search: 0.9,
  similarity: 0.5,
  expansion: 0.5,
  // Set by hand: a model's queries bring words that the question lacks, so no other feature favours their hits.
  followUp: 3,
  reference: 0.8,
  uses: 0.8,
  usedBy: 0.8,
  relevance: 4.3,
  // Set by hand: the question spells out the file's name.
  named: 3,
  usage: 0.2,
  usedFile: 1,
  referringFile: 0.3,
};
