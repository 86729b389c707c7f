import type { Notice, TaskOptions } from "@x/common";
import type { GraphView } from "@x/graph";
import type { SearchView } from "@x/search";

export interface IndexedFile {
  path: string;
  language: string;
  lines: number;
  bytes: number;
  hash: string;
  modifiedMs: number;
  /** Generated or minified: searchable, ranked low. */
  generated: boolean;
}

export interface SkippedFile {
  path: string;
  reason: string;
  /** The reason, for programs: `binary`, `too_large`, `excluded`… Absent in a shared index that an older version built. */
  code?: string;
}

export interface IndexStatus {
  generation: number;
  /** The commit that was checked out when the generation was built. */
  commit?: string;
  files: number;
  lines: number;
  bytes: number;
  chunks: number;
  embedded: number;
  skipped: SkippedFile[];
  /** Files that were indexed with a caveat: a guessed encoding, generated text, no syntax tree. */
  notes: {
    path: string;
    note: string;
    /** One for each caveat in the note: `guessed_encoding`, `masked_secrets`, `generated`, `minified`, `no_syntax_tree`. */
    codes?: string[];
  }[];
  watcher?: { state: "current" | "degraded"; reason?: string };
}

/** One whole generation. It is valid until the callback that received it settles. */
export interface Snapshot {
  generation: number;
  commit?: string;
  /** Says so when the generation is older than the disk, or when files that could matter were not searched. */
  notices: string[];
  /** The same notices, each with its code and any next step. */
  noticeDetails?: Notice[];
  search: SearchView;
  /** The text of a file in this generation, or undefined when it is not indexed. */
  text(path: string): Promise<string | undefined>;
  /** The same text as lines, without their ends: line 1 is at index 0. A file is split once for each snapshot. */
  lines(path: string): Promise<readonly string[] | undefined>;
  graph: GraphView;
  /** The indexed files in order of path, or only those among `paths`. */
  files(paths?: readonly string[]): Promise<readonly IndexedFile[]>;
  status(): Promise<IndexStatus>;
}

export interface ReadOptions extends TaskOptions {
  /**
   * How long to wait for an update. After that it goes on in the background, and the last generation is read with
   * a notice; if there is none, the call fails with `index_busy` and the progress so far. No limit by default.
   */
  waitMs?: number;
  /** Whether the read uses vectors. If so, the embedder is loaded, and a few missing vectors are made first. */
  vectors?: boolean;
}

export interface CodeIndex {
  readonly root: string;
  /** Brings the index up to date with the disk, and unless `embeddings` is false waits for the vectors too. */
  update(options?: TaskOptions & { force?: boolean; embeddings?: boolean }): Promise<IndexStatus>;
  /** Brings the index up to date, then lends `use` that generation. */
  read<Result>(use: (snapshot: Snapshot) => Promise<Result>, options?: ReadOptions): Promise<Result>;
  /** Reads the whole index back as it is stored, and says what is wrong with it. It changes nothing. */
  check(options?: TaskOptions): Promise<string[]>;
  /** Keeps the index and its vectors current in the background until it is closed. */
  watch(options?: TaskOptions & { embeddings?: boolean }): void;
  close(): Promise<void>;
}
