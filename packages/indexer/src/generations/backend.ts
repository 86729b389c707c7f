import type { TaskOptions } from "@x/common";
import type { Embedder } from "@x/search";
import type { Database } from "@x/storage/sql";
import type { Preparer } from "../prepare/preparer";

export type Release = () => Promise<void>;

export interface Lock {
  /** What the writer writes through. It fails once the lock is lost. */
  database: Database;
  release: Release;
}

export type SharedEmbedder = Embedder & { close(): Promise<void> };

/** Where an index lives. All that differs between the embedded file and a database server is behind this. */
export interface Backend {
  /** True when the index is only queried here: nothing is compared with a disk, and nothing is written. */
  readonly readOnly: boolean;
  /** A private folder for disposable files, when there is one. */
  readonly folder?: string;
  /** The database, for statements that commit one by one. */
  database(): Promise<Database>;
  /** Lends a view that later writes do not change. */
  snapshot<Result>(use: (database: Database) => Promise<Result>): Promise<Result>;
  /** Changes whenever anyone writes to the database. A back end that cannot tell this cheaply leaves it out. */
  writeStamp?(): string;
  /** The one writer's lock, or undefined while another holds it. A writer that dies loses it. */
  tryLock(): Promise<Lock | undefined>;
  /** A second lock, which keeps two processes from paying to embed the same text. It guards no data. */
  tryLockVectors(): Promise<Release | undefined>;
  /** Called when the user asks for an update, which makes this checkout the one that a shared index follows. */
  claim?(): Promise<void>;
  /** Called before each update. If there is no index yet, this may copy one from another worktree. */
  startFromSibling?(options: TaskOptions & { fingerprint: string; force: boolean }): Promise<void>;
  /** Shares parsing with other machines. Without it, or when it gives undefined, this process does it all. */
  sharedPreparer?(task: TaskOptions): Promise<Preparer | undefined>;
  /** The same for embedding. */
  sharedEmbedder?(embedder: Embedder, task: TaskOptions): Promise<SharedEmbedder | undefined>;
  /** Called under the lock before the tables are created, and after retired rows are collected. */
  initialise?(): Promise<void>;
  compact?(): Promise<void>;
  /** Called under the lock. Moves a damaged database out of the way, and gives the file that it is now in. */
  setAside?(): Promise<string>;
  /** What the database's own check of its pages finds. It reads all of them. */
  checkPages?(snapshot: Database): Promise<string[]>;
  isDamage?(error: unknown): boolean;
  /** Whether an update that failed this way is worth starting again, as after a lost connection. */
  isTransient?(error: unknown): boolean;
  /** The driver's error as a `CairnError` that names the cause and the next step; any other error as it is. */
  explain(error: unknown): unknown;
  close(): Promise<void>;
}
