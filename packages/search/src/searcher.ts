import type { TaskOptions } from "@x/common";
import type { Database } from "@x/storage/sql";
import { describeChunk } from "./embedded-text";
import { ReaderCache } from "./storage/reader";
import type { Embedder, Reranker, SearchView } from "./types";
import { collectVectors, embedMissing, openVectorSearch } from "./vectors";
import type { EmbedOptions, EmbedResult, VectorMethod } from "./vectors/types";
import { countChunks, createView, type ViewOptions } from "./view";

export interface SearcherOptions extends Pick<TaskOptions, "onEvent"> {
  reranker?: Reranker;
  vectorIndex?: VectorMethod;
  /** Where disposable files, such as an HNSW graph, may be kept. */
  cacheFolder?: string;
}

export interface EmbedMissingOptions extends TaskOptions {
  /** Writable. */
  database: Database;
  generation: number;
  embedder: Embedder;
  /** Nothing is embedded when more texts than this are missing. Without it, an HNSW graph is also built if it pays. */
  atMost?: number;
  recheck?: EmbedOptions["recheck"];
}

/** Searches one database, and keeps what it has read between queries and generations. */
export interface Searcher {
  /** Reads nothing until the view is used. */
  at(options: ViewOptions): SearchView;
  /** Embeds the chunks that have no vector, and drops the vectors that have long gone unused. */
  embedMissing(options: EmbedMissingOptions): Promise<EmbedResult>;
  /** For callers that know an embedder's id, and would rather not load it. */
  counts(options: { database: Database; generation: number; model?: string }): ReturnType<SearchView["counts"]>;
  close(): Promise<void>;
}

export function createSearcher(options: SearcherOptions = {}): Searcher {
  const { reranker, vectorIndex, cacheFolder, onEvent } = options;
  const cache = new ReaderCache();
  const vectorSearch = openVectorSearch({ method: vectorIndex, cacheFolder, onEvent });
  let latestUsage: { generation: number; usage: Map<string, number> | undefined } | undefined;
  async function usageAt({ generation, fileUsage }: ViewOptions) {
    if (latestUsage?.generation !== generation) latestUsage = { generation, usage: await fileUsage?.() };
    return latestUsage.usage;
  }
  return {
    at: (view) => createView(view, { fileUsage: () => usageAt(view), cache, vectorSearch, reranker }),
    counts: async ({ database, generation, model }) => countChunks(await cache.open(database, generation), model),
    async embedMissing({ database, generation, embedder, atMost, recheck, ...task }) {
      const reader = await cache.open(database, generation);
      const chunks = await reader.chunkKeys();
      const texts = async (ordinals: readonly number[]) =>
        (await reader.chunksIfPresent(ordinals)).map((each) => each && describeChunk(each.document, each.chunk));
      const scope = { ...chunks, model: embedder.id };
      const result = await embedMissing(database, { ...task, ...chunks, texts, embedder, recheck, ifAtMost: atMost });
      if (result.added > 0) await collectVectors(database, scope);
      if (atMost === undefined) await vectorSearch.prepare(database, scope, task);
      return result;
    },
    close: () => vectorSearch.close(),
  };
}
