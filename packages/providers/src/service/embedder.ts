import { createHash } from "node:crypto";
import type { EmbeddingModel } from "ai";
import { listAt, numberAt } from "../json";
import type { EmbeddingSettings } from "../settings";
import type { Embedder, EmbedderLimits } from "../types";
import { attempt } from "./attempts";
import { failure, malformedReply } from "./failures";
import { openService, requireSetting, type Service } from "./service";

type Provider = "openai" | "voyage" | "ollama" | "openai-compatible";
type Model = Extract<EmbeddingModel, { specificationVersion: "v3" }>;

const DEFAULT_SECONDS = 120;

/**
 * Stored vectors are keyed by the model's name, so a new default would make its users pay to embed everything again.
 * Batches stay under the services' own limits, because callers can only estimate tokens.
 */
const DEFAULTS: Record<Provider, { model?: string; limits: EmbedderLimits }> = {
  openai: {
    model: "text-embedding-3-small",
    limits: { inputsPerBatch: 2048, tokensPerBatch: 200_000, tokensPerInput: 8000, concurrency: 4 },
  },
  voyage: {
    model: "voyage-code-3",
    limits: { inputsPerBatch: 128, tokensPerBatch: 80_000, tokensPerInput: 32_000, concurrency: 4 },
  },
  ollama: { limits: { inputsPerBatch: 32, tokensPerBatch: 16_000, tokensPerInput: 2048, concurrency: 1 } },
  "openai-compatible": { limits: { inputsPerBatch: 32, tokensPerBatch: 16_000, tokensPerInput: 8000, concurrency: 2 } },
};

/** An embedder behind HTTP. It makes exactly one request for each call: batching and retrying are the caller's. */
export function createServiceEmbedder(provider: Provider, settings: EmbeddingSettings): Embedder {
  const { model: defaultModel, limits } = DEFAULTS[provider];
  const name = requireSetting(provider, "model", settings.model ?? defaultModel);
  const service = openService(provider, { ...settings, model: name });
  const { dimensions, timeout: seconds = DEFAULT_SECONDS } = settings;
  return {
    id: `${provider}:${name}${variantOf(service, dimensions)}`,
    local: service.local,
    limits,
    async embed(texts, { kind, signal }) {
      if (texts.length === 0) return [];
      const model = await loadModel(provider, service);
      const most = (await model.maxEmbeddingsPerCall) ?? texts.length;
      if (texts.length > most) {
        const problem = `takes at most ${most} texts at once`;
        throw failure(service, { code: "provider_rejected_input", problem, advice: 'Lower "batch_size".' });
      }
      const { embeddings, response } = await attempt(service, { seconds, signal }, async (abortSignal) =>
        model.doEmbed({
          // Services refuse an empty text.
          values: texts.map((text) => text || " "),
          abortSignal,
          providerOptions: {
            openai: { dimensions },
            openaiCompatible: { dimensions },
            voyage: { inputType: kind, outputDimension: dimensions },
          },
        }),
      );
      return checkedVectors(service, texts.length, embeddings, listAt(response?.body, "data"));
    },
  };
}

/** Gives the part of the embedder's id that tells servers apart, as two may use one name for different models. */
function variantOf({ official, base, publicQuery }: Service, dimensions: number | undefined): string {
  const address = official ? "" : `@${createHash("sha256").update(`${base}?${publicQuery}`).digest("hex").slice(0, 8)}`;
  return dimensions ? `${address}:${dimensions}` : address;
}

async function loadModel(provider: Provider, { connection, model, official }: Service): Promise<Model> {
  if (provider === "voyage") return (await import("@ai-sdk/voyage")).createVoyage(connection).embeddingModel(model);
  if (provider === "openai" && official) {
    return (await import("@ai-sdk/openai")).createOpenAI(connection).embeddingModel(model);
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const baseURL = provider === "ollama" ? `${connection.baseURL}/v1` : connection.baseURL;
  return createOpenAICompatible({ ...connection, baseURL, name: "server" }).embeddingModel(model);
}

/** Puts the vectors in the order of the texts, which the SDK does not check. */
function checkedVectors(service: Service, count: number, embeddings: number[][], items: unknown[]): Float32Array[] {
  if (embeddings.length !== count) throw malformedReply(service, `${embeddings.length} vectors for ${count} texts`);
  const vectors = embeddings
    .map((values, position) => ({ values, index: numberAt(items[position], "index") ?? position }))
    .sort((a, b) => a.index - b.index)
    .map(({ values }) => Float32Array.from(values));
  const width = vectors[0]?.length;
  if (vectors.every((vector) => width && vector.length === width && vector.every(Number.isFinite))) return vectors;
  throw malformedReply(service, "vectors that are empty, not finite or of different widths");
}
