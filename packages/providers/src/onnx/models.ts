import { CairnError, mapConcurrently } from "@x/common";
import type { EmbeddingSettings, RerankSettings } from "../settings";
import type { Embedder, LoadOptions, Reranker } from "../types";
import { normalise } from "../vectors";
import { loadTransformer, MAX_TOKENS } from "./transformer";

/** A sentence transformer that runs in this process. */
export async function createOnnxEmbedder(settings: EmbeddingSettings, options: LoadOptions): Promise<Embedder> {
  const { model = "Xenova/all-MiniLM-L6-v2", pooling = "mean" } = settings;
  const transformer = await loadTransformer(model, options);
  return {
    id: `onnx:${transformer.fingerprint}:${pooling}`,
    local: true,
    limits: { inputsPerBatch: 32, tokensPerBatch: 32 * MAX_TOKENS, tokensPerInput: MAX_TOKENS, concurrency: 1 },
    embed: (texts, { signal }) =>
      mapConcurrently(texts, 1, async (text) => {
        signal?.throwIfAborted();
        const { data, dims } = await transformer.run(text);
        const width = dims.at(-1) ?? data.length;
        return normalise(sumRows(pooling === "cls" ? data.subarray(0, width) : data, width));
      }),
  };
}

function sumRows(matrix: Float32Array, width: number): Float32Array {
  const sum = new Float32Array(width);
  for (let index = 0; index < matrix.length; index++) {
    sum[index % width] = (sum[index % width] ?? 0) + (matrix[index] ?? 0);
  }
  return sum;
}

/** A cross-encoder that runs in this process. Its scores are logits. */
export async function createOnnxReranker(settings: RerankSettings, options: LoadOptions): Promise<Reranker> {
  const { model = "Xenova/ms-marco-MiniLM-L-6-v2" } = settings;
  const transformer = await loadTransformer(model, options);
  return {
    rerank: (query, documents, { signal } = {}) =>
      mapConcurrently(documents, 1, async (document) => {
        signal?.throwIfAborted();
        const { data } = await transformer.run(query, document);
        if (data.length === 1 && data[0] !== undefined) return data[0];
        const message = `${model} does not give one score for a pair of texts. Choose a cross-encoder.`;
        throw new CairnError("invalid_config", message, { value: model });
      }),
  };
}
