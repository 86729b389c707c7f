import type { Notice, TaskOptions } from "@x/common";

/** A range of a document. `@x/chunker`'s chunks fit. */
export interface DocumentChunk {
  id: string;
  kind: string;
  startLine: number;
  endLine: number;
  startOffset: number;
  endOffset: number;
  symbol?: string;
  scope?: string;
  signature?: string;
  parameters?: string[];
  doc?: string;
  definitions: string[];
}

export interface SourceDocument {
  path: string;
  language: string;
  /** With `\n` line ends. */
  text: string;
  generated?: boolean;
  chunks: readonly DocumentChunk[];
}

export interface StoredChunk extends Omit<DocumentChunk, "startOffset" | "endOffset"> {
  path: string;
  language: string;
  text: string;
}

export interface Hit extends StoredChunk {
  /** Comparable only within one answer. */
  score: number;
  /** In a multi-hop search, the hop that found it; 0 for a direct hit. */
  hop?: number;
}

export interface LineHit {
  path: string;
  startLine: number;
  endLine: number;
  language: string;
  text: string;
  score: number;
}

export interface Page<Item> {
  hits: Item[];
  total: number;
  /** Where the next page starts, when there is one. */
  nextOffset?: number;
  /** What the answer could not take into account, such as chunks with no vector yet. */
  notices: string[];
  /** The same notices with their codes, when there are any. */
  noticeDetails?: Notice[];
}

export interface PageOptions {
  /** Root-relative files or folders. One that holds no document is an error. */
  paths?: readonly string[];
  languages?: readonly string[];
  /** Only the documents that pass this test. `role` says what one is for, such as `source`, `test`, `docs` or `data`. */
  where?: (document: { path: string; role: string }) => boolean;
  limit?: number;
  offset?: number;
  signal?: AbortSignal;
}

export interface SearchOptions extends PageOptions {
  mode?: "hybrid" | "lexical" | "semantic";
  multiHop?: boolean;
  /** What some of the query's words count for, by their spelling in it. The others count for 1. */
  emphasis?: ReadonlyMap<string, number>;
}

/** How the source files use a word. Tests, docs and data files are not counted. */
export interface WordUsage {
  word: string;
  /** How many chunks hold it, and how many of those define a name that holds it. */
  chunks: number;
  names: number;
  /** How many files hold it, and how many have it in their own name or in a folder's. */
  files: number;
  paths: number;
}

/** Retrieval over one generation. */
export interface SearchView {
  search(query: string, options?: SearchOptions): Promise<Page<Hit>>;
  /** One hit for each matching line, in linear time. */
  regex(pattern: string, options?: PageOptions): Promise<Page<LineHit>>;
  /** The files that may hold one of the words whole, by path. It reads no text, so it lists those with a like stem too. */
  filesWith(words: readonly string[]): Promise<string[]>;
  /** Chunks like the one at a line. */
  similar(place: { path: string; line: number }, options?: PageOptions): Promise<Page<Hit>>;
  /** The whole text of a document, as indexed. */
  text(path: string): Promise<string | undefined>;
  /** The chunks of a document, in order. */
  chunks(path: string): Promise<StoredChunk[]>;
  /** For each word of the query that is not a stop word, how many chunks hold it. */
  termFrequencies(query: string): Promise<{ word: string; chunks: number }[]>;
  /** For each word of the query that is not a stop word, how the source files use it. */
  wordUsage(query: string): Promise<WordUsage[]>;
  /** The mean vector of each document's chunks, for those that have any. */
  documentVectors(paths: readonly string[]): Promise<Map<string, Float32Array>>;
  counts(): Promise<{ chunks: number; embedded: number }>;
}

export interface Embedder {
  /** Names the provider, the model and whatever else changes its vectors. Vectors are stored under it. */
  readonly id: string;
  /** False when text leaves the machine. */
  readonly local: boolean;
  readonly limits: { inputsPerBatch: number; tokensPerBatch: number; tokensPerInput: number; concurrency: number };
  /**
   * One request, not retried. A batch that is too large fails with the code `provider_rejected_input`, and a busy
   * service with `provider_rate_limited` and `retryAfterMs`.
   */
  embed(texts: readonly string[], options: { kind: "query" | "document" } & TaskOptions): Promise<Float32Array[]>;
}

export interface Reranker {
  /** One score for each document, in their order. Higher is better; the scale is the model's own. */
  rerank(query: string, documents: readonly string[], options?: { signal?: AbortSignal }): Promise<number[]>;
}
