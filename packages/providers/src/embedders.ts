import { createStaticEmbedder } from "./model2vec/embedder";
import type { EmbeddingSettings } from "./settings";
import type { Embedder, LoadOptions } from "./types";

export async function createEmbedder(settings: EmbeddingSettings = {}, options: LoadOptions = {}): Promise<Embedder> {
  return createStaticEmbedder(settings, options);
}
