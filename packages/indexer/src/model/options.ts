import type { ChunkOptions } from "@x/chunker";
import type { TaskOptions } from "@x/common";
import type { Framework } from "@x/graph";
import type { Embedder, Reranker } from "@x/search";

export interface DiscoveryOptions {
  /** Patterns, as in `.gitignore`, for what to index although it is ignored or behind a link. */
  include?: readonly string[];
  /** Patterns, as in `.gitignore`, for what to leave out. They win over `include`. */
  exclude?: readonly string[];
}

export interface IndexOptions extends DiscoveryOptions {
  /** The folder to index. It need not be a git repository. */
  root: string;
  /** Larger files are skipped and named. Default: 4 MiB. */
  maxFileBytes?: number;
  chunking?: ChunkOptions;
  /** Rules for frameworks of your own, which the graph follows besides the built-in ones. */
  frameworks?: readonly Framework[];
  /**
   * Loads the embedder when vectors are first needed. Undefined means to do without; a failure fails `update` and
   * costs `read` a notice. `retry` is true for `update`, where an earlier failure should be tried again.
   */
  embedder?: (task: TaskOptions & { retry: boolean }) => Promise<Embedder | undefined>;
  reranker?: Reranker;
  /** Default: `auto`. */
  vectorIndex?: "auto" | "exact" | "hnsw";
  /**
   * A PostgreSQL database to use instead of the file under `.cairn/`. It needs the `pg` package. Reads update
   * it only from the checkout that last called `update`; with `readOnly`, nothing ever writes to it.
   */
  database?: { url: string; repository: string; readOnly?: boolean };
}

export interface WorkerOptions extends TaskOptions {
  /** The address of the PostgreSQL database. */
  url: string;
  /** Without one, the worker only parses. */
  embedder?: Embedder;
}
