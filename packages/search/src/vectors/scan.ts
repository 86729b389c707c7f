import type { Matrix } from "./matrix";
import type { NearestOptions, Neighbour } from "./types";

/** Chunks that have a vector: `ordinals[i]` is in row `rows[i]` of the matrix. */
export interface Selection {
  ordinals: Int32Array;
  rows: Int32Array;
}

export const bestFirst = (a: Neighbour, b: Neighbour) => b.similarity - a.similarity || a.ordinal - b.ordinal;

/** Those of the ordinals that have a vector, or all such chunks. */
export function select(matrix: Matrix, keys: Float64Array, among?: ArrayLike<number>): Selection {
  const { length } = among ?? keys;
  const [ordinals, rows] = [new Int32Array(length), new Int32Array(length)];
  let count = 0;
  for (let at = 0; at < length; at++) {
    const ordinal = among?.[at] ?? at;
    const row = matrix.rowOf(keys[ordinal] ?? 0);
    if (row < 0) continue;
    ordinals[count] = ordinal;
    rows[count++] = row;
  }
  return { ordinals: ordinals.subarray(0, count), rows: rows.subarray(0, count) };
}

/** The exact nearest neighbours. The filter is asked only about chunks that are near enough to matter. */
export function scan(matrix: Matrix, query: Float32Array, chunks: Selection, options: NearestOptions): Neighbour[] {
  const { limit, accept } = options;
  let best: Neighbour[] = [];
  let floor = Number.NEGATIVE_INFINITY;
  matrix.score(query, chunks.rows, (cosines, start) => {
    for (let at = 0; at < cosines.length; at++) {
      const similarity = cosines[at] ?? 0;
      if (similarity < floor) continue;
      const ordinal = chunks.ordinals[start + at] ?? 0;
      if (accept && !accept(ordinal)) continue;
      if (best.push({ ordinal, similarity }) < limit * 2) continue;
      best = best.sort(bestFirst).slice(0, limit);
      floor = best.at(-1)?.similarity ?? floor;
    }
  });
  return best.sort(bestFirst).slice(0, limit);
}

/** Estimates the share of chunks that pass a filter, from an even sample. */
export function acceptedShare(keys: Float64Array, accept: (ordinal: number) => boolean): number {
  const step = Math.ceil(keys.length / 1000);
  let [sampled, accepted] = [0, 0];
  for (let ordinal = 0; ordinal < keys.length; ordinal += step) {
    if (keys[ordinal] === 0) continue;
    sampled++;
    if (accept(ordinal)) accepted++;
  }
  return accepted / Math.max(sampled, 1);
}
