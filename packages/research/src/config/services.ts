// Opens what the settings describe: the models, the embedder, the reranker and the index.

import { basename } from "node:path";
import type { ChunkOptions, Grammar } from "@x/chunker";
import { CairnError, codeOf, memoize, type TaskOptions } from "@x/common";
import type { Framework } from "@x/graph";
import { type CodeIndex, openIndex } from "@x/indexer";
import type { fromLanguageModel, RerankSettings, TextModel } from "@x/providers";
import type { Embedder, Reranker } from "@x/search";
import { type ModelRole, modelSettings } from "./roles";
import type { Config } from "./schema";

type LanguageModel = Parameters<typeof fromLanguageModel>[0];

/** What a host program may bring in place of the configured services. */
export interface HostServices {
  /** Any AI SDK language model. It writes the reports, in place of the configured one. */
  model?: LanguageModel;
  /** A cheaper AI SDK model for planning searches. By default, `model`. */
  utilityModel?: LanguageModel;
  /** Makes vectors, in place of the configured embedder. */
  embedder?: Embedder;
  /** Reorders hits, in place of the configured reranker. */
  reranker?: Reranker;
  /** More tree-sitter grammars. */
  grammars?: Grammar[];
  /** Rules for more frameworks, whose routes, jobs and events the graph then follows. */
  frameworks?: Framework[];
}

export async function openModel(
  root: string,
  config: Config,
  host: HostServices,
  role: ModelRole,
): Promise<TextModel | undefined> {
  const { createTextModel, fromLanguageModel } = await import("@x/providers");
  const settings = modelSettings(config, role);
  const given = role === "utility" ? (host.utilityModel ?? host.model) : host.model;
  const contextTokens = config.llm?.[`${role}_context_tokens`] ?? config.llm?.context_tokens;
  return given ? fromLanguageModel(given, { contextTokens }) : settings && createTextModel({ ...settings, root });
}

/** Whether the user has left the choice of embedder to Cairn, which then does without one rather than fail. */
export const usesDefaultEmbedder = ({ embedding = {} }: Config): boolean =>
  !embedding.provider && !embedding.model && !embedding.base_url;

export async function openEmbedder(
  config: Config,
  task: TaskOptions & { retry: boolean },
): Promise<Embedder | undefined> {
  const { provider, ...settings } = config.embedding ?? {};
  if (provider === "none") return undefined;
  const { createEmbedder } = await import("@x/providers");
  try {
    return await createEmbedder({ ...settings, provider }, task);
  } catch (error) {
    // The provider has already sent a notice.
    if (usesDefaultEmbedder(config) && codeOf(error) === "model_unavailable") return undefined;
    throw error;
  }
}

export function rerankSettings({ rerank = {} }: Config): RerankSettings | undefined {
  if (rerank.provider) return { ...rerank, provider: rerank.provider };
  if (!rerank.model && !rerank.base_url) return undefined;
  throw new CairnError("invalid_config", "The rerank block names no provider. Set rerank.provider.");
}

function lazyReranker(settings: RerankSettings, { onEvent }: TaskOptions): Reranker {
  const open = memoize(async () => (await import("@x/providers")).createReranker(settings, { onEvent }));
  return { rerank: async (...call) => (await open()).rerank(...call) };
}

function chunkOptions({ chunking = {} }: Config, host: HostServices): ChunkOptions {
  const grammars = (chunking.grammars ?? []).map(({ import_calls, ...rest }) => ({
    ...rest,
    importCalls: import_calls,
  }));
  return {
    maxUnitLines: chunking.max_unit_lines,
    pieceLines: chunking.piece_lines,
    overlapLines: chunking.overlap_lines,
    mergeLines: chunking.merge_lines,
    maxChars: chunking.max_chars,
    extensions: chunking.extensions,
    grammars: [...(host.grammars ?? []), ...grammars],
  };
}

export async function openConfiguredIndex(
  root: string,
  config: Config,
  host: HostServices & TaskOptions,
): Promise<CodeIndex> {
  const { indexing = {}, database: { url, repository = basename(root), read_only } = {} } = config;
  const rerank = rerankSettings(config);
  return openIndex({
    root,
    include: indexing.include,
    exclude: indexing.exclude,
    maxFileBytes: indexing.max_file_bytes,
    vectorIndex: indexing.vector_index,
    chunking: chunkOptions(config, host),
    frameworks: host.frameworks,
    embedder: async (task) => host.embedder ?? openEmbedder(config, task),
    reranker: host.reranker ?? (rerank && lazyReranker(rerank, host)),
    database: url ? { url, repository, readOnly: read_only } : undefined,
  });
}
