import { type RerankSettings, rerankProviders } from "./settings";
import type { LoadOptions, Reranker } from "./types";
import { validateSettings } from "./validate";

/** Makes the reranker that the settings name. It takes any number of documents, and retries a busy service. */
export async function createReranker(settings: RerankSettings, options: LoadOptions = {}): Promise<Reranker> {
  validateSettings(settings, rerankProviders);
  if (settings.provider === "onnx") return (await import("./onnx/models")).createOnnxReranker(settings, options);
  return (await import("./service/reranker")).createServiceReranker(settings.provider, settings);
}
