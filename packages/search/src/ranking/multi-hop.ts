import type { Corpus } from "../storage/corpus";
import { type Ranked, topChunks } from "./order";

const mostHops = 3;
const seedsPerHop = 4;
const neighboursPerSeed = 5;
/** Another hop follows only if this one brought a new chunk into this many leading ranks. */
const leadingRanks = 10;
/** A neighbour's score moves this share of the way up to its seed's, times their similarity. */
const carriedShare = 0.6;

export interface HopOptions {
  corpus: Corpus;
  /** The relevance of each chunk to the query, by ordinal. */
  relevance: Float32Array;
  similarity(ordinal: number): Promise<Float32Array>;
  /** Ranks chunks by score, then against the query with the reranker, if there is one. */
  rank(scores: Float32Array): Promise<{ ranked: Ranked[] }>;
}

/**
 * Expands from the best hits to their nearest neighbours and ranks again, until a hop brings nothing into the leading
 * ranks. Returns the raised scores, and the hop that found each chunk that was not a leading hit by itself.
 */
export async function expandHits({ corpus, relevance, similarity, rank }: HopOptions) {
  const scores = relevance.slice();
  const hops = new Map<number, number>();
  let seeds = (await rank(scores)).ranked.slice(0, leadingRanks);
  const known = new Set(seeds.map(({ ordinal }) => ordinal));
  for (let hop = 1; hop <= mostHops && seeds.length > 0; hop++) {
    for (const seed of seeds.slice(0, seedsPerHop)) {
      const similarities = await similarity(seed.ordinal);
      for (const ordinal of known) similarities[ordinal] = 0;
      for (const { ordinal, score } of topChunks(corpus, similarities, neighboursPerSeed, 1).ranked) {
        const own = scores[ordinal] ?? 0;
        scores[ordinal] = own + carriedShare * score * Math.max(0, seed.score - own);
        hops.set(ordinal, hop);
      }
    }
    for (const ordinal of hops.keys()) known.add(ordinal);
    seeds = (await rank(scores)).ranked.slice(0, leadingRanks).filter(({ ordinal }) => hops.get(ordinal) === hop);
  }
  return { scores, hops };
}
