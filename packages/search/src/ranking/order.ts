import type { Corpus } from "../storage/corpus";

export interface Ranked {
  ordinal: number;
  score: number;
  hop?: number;
}

/** 0 when fewer than `n` values are positive. It sorts only the values that are among the highest so far. */
function nthHighest(values: Float32Array, n: number): number {
  const highestOf = (some: number[]) => some.sort((a, b) => b - a).slice(0, n);
  let highest: number[] = [];
  let floor = 0;
  for (let at = 0; at < values.length; at++) {
    const value = values[at] ?? 0;
    if (value <= floor || highest.push(value) < 2 * n) continue;
    highest = highestOf(highest);
    floor = highest[n - 1] ?? 0;
  }
  return highestOf(highest)[n - 1] ?? 0;
}

/** Each document's best score, and how many chunks have a score. */
function bestOfEach({ documents }: Corpus, scores: Float32Array) {
  const bests = new Float32Array(documents.length);
  let total = 0;
  for (const { index, start, end } of documents) {
    let best = 0;
    for (let ordinal = start; ordinal < end; ordinal++) {
      const score = scores[ordinal] ?? 0;
      if (score > 0) total++;
      if (score > best) best = score;
    }
    bests[index] = best;
  }
  return { bests, total };
}

/**
 * The first `count` chunks with a score, and how many there are in all. Each further chunk of a file is multiplied by
 * `repeated`, so that one file does not fill a page.
 */
export function topChunks(corpus: Corpus, scores: Float32Array, count: number, repeated: number) {
  const { bests, total } = bestOfEach(corpus, scores);
  const least = Math.max(nthHighest(bests, count), Number.MIN_VALUE);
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
