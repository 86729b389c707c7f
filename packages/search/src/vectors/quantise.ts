/** The widest vector that is stored. */
export const maxWidth = 16_000;

export function lengthOf(vector: ArrayLike<number>): number {
  let squares = 0;
  for (let at = 0; at < vector.length; at++) squares += (vector[at] ?? 0) ** 2;
  return Math.sqrt(squares);
}

export function atUnitLength(vector: Float32Array): Float32Array {
  const length = lengthOf(vector) || 1;
  return vector.map((value) => value / length);
}

/** Rounds `vector` into `out`, its largest part becoming ±`peak`. Returns the factor that gives `out` unit length. */
export function quantise(vector: Float32Array, peak: number, out: Int8Array | Int16Array): number {
  let largest = 0;
  for (let at = 0; at < vector.length; at++) largest = Math.max(largest, Math.abs(vector[at] ?? 0));
  const factor = largest === 0 ? 0 : peak / largest;
  let squares = 0;
  for (let at = 0; at < vector.length; at++) {
    const rounded = Math.floor((vector[at] ?? 0) * factor + 0.5);
    out[at] = rounded;
    squares += rounded * rounded;
  }
  return squares === 0 ? 0 : 1 / Math.sqrt(squares);
}
