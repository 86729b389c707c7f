/** Multiplies in place. */
export function scale(vector: Float32Array, factor: number): Float32Array {
  for (let index = 0; index < vector.length; index++) vector[index] = (vector[index] ?? 0) * factor;
  return vector;
}

/** Scales to unit length in place. The zero vector stays as it is. */
export function normalise(vector: Float32Array): Float32Array {
  let squares = 0;
  for (let index = 0; index < vector.length; index++) squares += (vector[index] ?? 0) ** 2;
  return squares > 0 ? scale(vector, 1 / Math.sqrt(squares)) : vector;
}
