import { fileStamp } from "../hub/fingerprint";
import { scale } from "../vectors";
import { findTensor, readRow, withFile } from "./safetensors";

/**
 * Opens a model's weights, and returns a function that averages the vectors of a list of tokens. A token's vector is
 * read when it is first needed, so a query reads a few kilobytes of the file.
 */
export function openTokenVectors(path: string): (tokens: readonly number[]) => Float32Array {
  const stamp = fileStamp(path);
  const [embeddings, mapping, weights] = withFile(path, (file) =>
    ["embeddings", "mapping", "weights"].map((name) => findTensor(file, name)),
  );
  if (!embeddings) throw new Error('the weights have no "embeddings", so this is not a Model2Vec model');
  const vectors = new Array<Float32Array | undefined>((mapping ?? embeddings).rows);
  const counts = new Uint32Array(vectors.length);
  const zero = new Float32Array(embeddings.width);

  const load = (tokens: readonly number[]) =>
    withFile(path, (file) => {
      if (fileStamp(path) !== stamp) throw new Error("the weights changed while they were in use");
      for (const token of tokens) {
        if (vectors[token]) continue;
        const [row = token] = mapping ? readRow(file, mapping, token) : [];
        const [weight = 1] = weights ? readRow(file, weights, token) : [];
        vectors[token] = scale(readRow(file, embeddings, row), weight);
      }
    });

  return (tokens) => {
    if (tokens.some((token) => !vectors[token])) load(tokens);
    // Code repeats its tokens, so each distinct one is added once, times its count.
    const terms: WeightedVector[] = [];
    for (const token of tokens) counts[token] = (counts[token] ?? 0) + 1;
    for (const token of tokens) {
      const count = counts[token];
      if (count) terms.push({ vector: vectors[token] ?? zero, weight: count / tokens.length });
      counts[token] = 0;
    }
    return weightedSum(terms, { vector: zero, weight: 0 });
  };
}

interface WeightedVector {
  vector: Float32Array;
  weight: number;
}

/** Takes four terms in each pass over the sum, which is where bulk embedding spends its time. */
function weightedSum(terms: readonly WeightedVector[], padding: WeightedVector): Float32Array {
  const sum = new Float32Array(padding.vector.length);
  for (let next = 0; next < terms.length; next += 4) {
    const { vector: a, weight: wa } = terms[next] ?? padding;
    const { vector: b, weight: wb } = terms[next + 1] ?? padding;
    const { vector: c, weight: wc } = terms[next + 2] ?? padding;
    const { vector: d, weight: wd } = terms[next + 3] ?? padding;
    for (let i = 0; i < sum.length; i++) {
      sum[i] = (sum[i] ?? 0) + (a[i] ?? 0) * wa + (b[i] ?? 0) * wb + (c[i] ?? 0) * wc + (d[i] ?? 0) * wd;
    }
  }
  return sum;
}
