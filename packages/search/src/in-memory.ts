import { CairnError, inBatches, type TaskOptions } from "@x/common";
import { createSearcher } from "./searcher";
import { prepareDocument } from "./storage/prepare";
import { searchStore } from "./storage/store";
import type { Embedder, Reranker, SearchView, SourceDocument } from "./types";

/** What `indexDocuments` takes. */
export interface IndexDocumentsOptions extends TaskOptions {
  /** Each with a path of its own. `chunkFile` of `@x/chunker` returns documents that fit. */
  documents: readonly SourceDocument[];
  /** Without one, search is lexical. */
  embedder?: Embedder;
  reranker?: Reranker;
}

/** A search index that lives in memory. */
export interface DocumentIndex extends SearchView {
  /** Frees the index. */
  close(): Promise<void>;
}

/** Indexes documents in memory, and embeds them if there is an embedder. For a folder on disk, use `@x/indexer`. */
export async function indexDocuments(options: IndexDocumentsOptions): Promise<DocumentIndex> {
  const { documents, embedder, reranker, signal, onEvent } = options;
  checkDocuments(documents);
  const { openLibsql } = await import("@x/storage/libsql");
  const index = { database: openLibsql(), generation: 1 };
  const searcher = createSearcher({ reranker, vectorIndex: "exact" });
  const close = async () => {
    await searcher.close();
    await index.database.kysely.destroy();
  };
  try {
    await searchStore.createTables(index.database);
    const stage = await searchStore.stage(index.database, { generation: index.generation, fromScratch: true });
    for (const batch of inBatches(documents, 100)) {
      signal?.throwIfAborted();
      await stage.add(batch.map(prepareDocument));
    }
    await stage.finish();
    if (embedder) await searcher.embedMissing({ ...index, embedder, signal, onEvent });
  } catch (error) {
    await close();
    throw error;
  }
  return { ...searcher.at({ ...index, embedder }), close };
}

function checkDocuments(documents: readonly SourceDocument[]): void {
  const paths = new Set<string>();
  for (const { path, text, chunks } of documents) {
    const refuse = (message: string) => new CairnError("invalid_input", message, { value: path });
    if (paths.has(path)) throw refuse(`Two documents have the path "${path}". Give each its own.`);
    paths.add(path);
    if (!chunks.every(({ startOffset: start, endOffset: end }) => start >= 0 && start <= end && end <= text.length)) {
      throw refuse(`A chunk of "${path}" is not a range of its text. Check startOffset and endOffset.`);
    }
  }
}
