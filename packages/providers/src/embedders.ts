import { type EmbeddingSettings, embeddingProviders } from "./settings";
import type { Embedder, LoadOptions } from "./types";
import { validateSettings } from "./validate";

/**
 * Makes the embedder that the settings name: by default a local static model, which is downloaded once.
 *
 * A model that cannot be had is a `model_unavailable` error. For the default model, one notice also goes to `onEvent`;
 * for the next six hours, calls fail at once and give no notice, unless they ask to `retry`.
 */
export async function createEmbedder(settings: EmbeddingSettings = {}, options: LoadOptions = {}): Promise<Embedder> {
  const {
    provider = settings.base_url ? "openai-compatible" : "model2vec",
    query_prefix = "",
    document_prefix = "",
  } = settings;
  validateSettings({ ...settings, provider }, embeddingProviders);
  const { id, local, limits, embed } = await load(provider, settings, options);
  const prefixes = { query: query_prefix, document: document_prefix };
  return {
    id: document_prefix ? `${id}:${JSON.stringify(document_prefix)}` : id,
    local,
    limits: {
      inputsPerBatch: settings.batch_size ?? limits.inputsPerBatch,
      tokensPerBatch: settings.max_batch_tokens ?? limits.tokensPerBatch,
      tokensPerInput: settings.max_input_tokens ?? limits.tokensPerInput,
      concurrency: settings.concurrency ?? limits.concurrency,
    },
    embed(texts, request) {
      const prefix = prefixes[request.kind];
      return embed(prefix ? texts.map((text) => prefix + text) : texts, request);
    },
  };
}

async function load(
  provider: NonNullable<EmbeddingSettings["provider"]>,
  settings: EmbeddingSettings,
  options: LoadOptions,
): Promise<Embedder> {
  if (provider === "model2vec") return (await import("./model2vec/embedder")).createStaticEmbedder(settings, options);
  if (provider === "onnx") return (await import("./onnx/models")).createOnnxEmbedder(settings, options);
  return (await import("./service/embedder")).createServiceEmbedder(provider, settings);
}
