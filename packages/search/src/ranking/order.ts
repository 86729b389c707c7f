import type { Corpus } from "../storage/corpus";

export interface Ranked {
  ordinal: number;
  score: number;
  hop?: number;
}

/**
 * The first `count` chunks with a score, and how many there are in all. Each further chunk of a file is multiplied by
 * `repeated`, so that one file does not fill a page.
 */
export function topChunks(corpus: Corpus, scores: Float32Array, count: number, repeated: number) {
  const bests = new Float32Array(corpus.documents.length);
  let total = 0;
  for (const { index, start, end } of corpus.documents) {
    let best = 0;
    for (let ordinal = start; ordinal < end; ordinal++) {
      const score = scores[ordinal] ?? 0;
      if (score > 0) total++;
      if (score > best) best = score;
    }
    bests[index] = best;
  }
  const least = Math.max(bests.toSorted().at(-count) ?? 0, Number.MIN_VALUE);
  const ranked = corpus.documents
    .filter(({ index }) => (bests[index] ?? 0) >= least)
    .flatMap(({ start, end }) =>
      Array.from(scores.subarray(start, end), (score, at) => ({ ordinal: start + at, score }))
        .filter(({ score }) => score >= least)
        .sort((a, b) => b.score - a.score)
        .map(({ ordinal, score }, earlier): Ranked => ({ ordinal, score: score * repeated ** earlier })),
    )
    .sort((a, b) => b.score - a.score || corpus.compare(a.ordinal, b.ordinal));
  return { ranked: ranked.slice(0, count), total };
}
