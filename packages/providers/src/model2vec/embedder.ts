import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CairnError, messageOf, notify } from "@x/common";
import { fingerprint } from "../hub/fingerprint";
import { locateModel } from "../hub/locate";
import { at, numberAt } from "../json";
import type { EmbeddingSettings } from "../settings";
import type { Embedder, LoadOptions } from "../types";
import { normalise } from "../vectors";
import { openTokenVectors } from "./token-vectors";
import { loadTokenizer } from "./tokenizer";

const DEFAULT_MODEL = "minishlab/potion-code-16M-v2";
const FILES = ["config.json", "tokenizer.json", "model.safetensors"] as const;

/** The model cuts long texts itself. The batch size only decides how often other work gets a turn. */
const LIMITS = { inputsPerBatch: 512, tokensPerBatch: 1_000_000, tokensPerInput: 8192, concurrency: 1 };

/** A static embedding model: a text's vector is the mean of its tokens' vectors. */
export async function createStaticEmbedder({ model }: EmbeddingSettings, options: LoadOptions): Promise<Embedder> {
  const announce = ({ message, advice }: CairnError) =>
    notify(options, { code: "keywords_only", message: `Searching by keywords only. ${message}`, advice });
  const folder = await locateModel(model ?? DEFAULT_MODEL, {
    ...options,
    files: FILES,
    onFailure: model ? undefined : announce,
  });
  const throwUnusableModel = (cause: unknown): never => {
    throw new CairnError(
      "model_unavailable",
      `Cannot use the model in ${folder}: ${messageOf(cause)}. Replace that folder, or choose another model.`,
      { value: folder, cause },
    );
  };
  const embedText = await loadModel(folder).catch(throwUnusableModel);
  return {
    id: `model2vec:${await fingerprint(FILES.map((file) => join(folder, file)))}`,
    local: true,
    limits: LIMITS,
    async embed(texts, { signal }) {
      signal?.throwIfAborted();
      try {
        return texts.map(embedText);
      } catch (error) {
        return throwUnusableModel(error);
      }
    },
  };
}

async function loadModel(folder: string): Promise<(text: string) => Float32Array> {
  const config: unknown = JSON.parse(readFileSync(join(folder, "config.json"), "utf8"));
  const meanOf = openTokenVectors(join(folder, "model.safetensors"));
  const tokenize = await loadTokenizer(join(folder, "tokenizer.json"), numberAt(config, "max_length") ?? 512);
  return at(config, "normalize") ? (text) => normalise(meanOf(tokenize(text))) : (text) => meanOf(tokenize(text));
}
