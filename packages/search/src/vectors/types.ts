import type { TaskOptions } from "@x/common";
import type { Database } from "@x/storage/sql";
import type { Embedder } from "../types";

/** How nearest neighbours are found. `auto` scans exactly until HNSW pays. */
export type VectorMethod = "auto" | "exact" | "hnsw";

/** The chunks of one generation. */
export interface ChunkKeys {
  /**
   * The `textKey` of each chunk. A chunk's position here is its ordinal, and 0 marks a position with no chunk.
   * Work is cached by the identity of this array, so pass the same one for a generation and never change it.
   */
  keys: Float64Array;
  /** The ranges of ordinals, in order. In a later generation, a token names the same chunks or fewer of them. */
  segments?: readonly { token: string; start: number; end: number }[];
}

/** The chunks of one generation, as seen by one model. */
export interface VectorScope extends ChunkKeys {
  /** The embedder's id. */
  model: string;
}

export interface Neighbour {
  ordinal: number;
  /** The cosine, from -1 to 1. */
  similarity: number;
}

export interface NearestOptions {
  limit: number;
  /** Applied before the limit. It may be called for every ordinal. */
  accept?: (ordinal: number) => boolean;
}

/** The vectors of one generation. */
export interface VectorView {
  /** How many chunks have a vector. */
  embedded: number;
  /** Best first. A query of zeros is near nothing. */
  nearest(query: Float32Array, options: NearestOptions): Promise<Neighbour[]>;
  /** The cosine between the query and each chunk, or NaN for a chunk with no vector. */
  similarities(query: Float32Array, ordinals: readonly number[]): Promise<Float32Array>;
  /** Each chunk's stored vector, at unit length. */
  vectors(ordinals: readonly number[]): Promise<(Float32Array | undefined)[]>;
}

export interface VectorSearchOptions {
  method?: VectorMethod;
  /** Where the HNSW graph is kept between runs. Its files may be deleted at any time. */
  cacheFolder?: string;
  /** Hears when HNSW was asked for and cannot be used. */
  onEvent?: TaskOptions["onEvent"];
}

/** Holds one database's vectors between queries, and reads only what has been added since the last. */
export interface VectorSearch {
  view(database: Database, scope: VectorScope): Promise<VectorView>;
  /** Builds the HNSW index now, if this generation is to use one. Queries never wait for it. */
  prepare(database: Database, scope: VectorScope, options?: TaskOptions): Promise<void>;
  close(): Promise<void>;
}

export interface EmbedOptions extends TaskOptions, ChunkKeys {
  embedder: Embedder;
  /** The text to embed for each of these chunks, asked for in ascending order. Undefined skips a chunk that is gone. */
  texts(ordinals: readonly number[]): Promise<(string | undefined)[]>;
  /** Embeds nothing when more texts than this are missing. For callers that cannot wait: nothing is retried. */
  ifAtMost?: number;
  /** Embeds one text even when none is missing, to learn whether the model behind the name has changed width. */
  recheck?: boolean;
}

export interface EmbedResult {
  /** Texts that this call embedded. */
  added: number;
  /** Texts that still have no vector. */
  missing: number;
}
