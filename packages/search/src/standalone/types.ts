import type { TaskOptions } from "@x/common";
import type {
  DocumentChunk,
  Embedder,
  Hit,
  LineHit,
  Page,
  PageOptions,
  Reranker,
  SearchOptions,
  SearchView,
  SourceDocument,
  StoredChunk,
} from "../types";

/** A range of a document, by its offsets or by its lines. `@x/chunker`'s chunks fit. */
export interface ChunkInput extends Readonly<Partial<DocumentChunk>> {
  /** Its fields are laid over those of the document's metadata. */
  metadata?: unknown;
}

/** A document as a host gives it. Only the path and the text are needed. */
export interface DocumentInput {
  /** Any string that names the document, such as a file's path or a URL. Its words are searched too. */
  path: string;
  text: string;
  /** `text` by default. */
  language?: string;
  generated?: boolean;
  /** By default, the text is cut at blank lines. */
  chunks?: readonly ChunkInput[];
  /** It is stored as JSON, and comes back with every hit. */
  metadata?: unknown;
}

type WithMetadata<Item> = Item & { metadata?: unknown };

/** What `openDocumentIndex` takes. */
export interface DocumentIndexOptions {
  /** Where the index is kept. It is created if need be. Without a file, the index lives in memory. */
  file?: string;
  /** Without one, search is lexical. */
  embedder?: Embedder;
  reranker?: Reranker;
}

/** What `indexDocuments` takes, with whole documents. It also accepts those that are only a `DocumentInput`. */
export interface IndexDocumentsOptions extends TaskOptions, Omit<DocumentIndexOptions, "file"> {
  /** Each with a path of its own. `chunkFile` of `@x/chunker` returns documents that fit. */
  documents: readonly SourceDocument[];
}

/** A search index over documents that the host supplies. A query sees the whole of a change, or none of it. */
export interface DocumentIndex extends SearchView {
  search(query: string, options?: SearchOptions): Promise<Page<WithMetadata<Hit>>>;
  regex(pattern: string, options?: PageOptions): Promise<Page<WithMetadata<LineHit>>>;
  similar(place: { path: string; line: number }, options?: PageOptions): Promise<Page<WithMetadata<Hit>>>;
  chunks(path: string): Promise<WithMetadata<StoredChunk>[]>;
  /**
   * Adds the documents, and updates those whose path it already has. It then embeds every chunk that has no vector.
   * If only that fails, the documents stay, and the next call goes on with their vectors.
   */
  add(
    documents: Iterable<DocumentInput>,
    options?: TaskOptions,
  ): Promise<{ added: number; updated: number; unchanged: number }>;
  /** Removes the documents with exactly these paths, and says how many there were. */
  remove(paths: Iterable<string>, options?: TaskOptions): Promise<{ removed: number }>;
  /** Every document, in order of path. */
  documents(): Promise<WithMetadata<{ path: string }>[]>;
  /** Waits for the calls under way, and frees the index. */
  close(): Promise<void>;
}
