/**
 * Folder in, published generation out. `openIndex` gives an index that keeps itself equal to the disk; each `read`
 * sees one whole generation of its search tables and graph.
 *
 * Imports point down this list of folders:
 * - `live`: the open index, which refreshes before each read and lends snapshots.
 * - `embedded`, `postgres`: the two backends, which hold the database and the writer's lock.
 * - `freshness`: decides whether the disk has changed.
 * - `generations`: builds and publishes a generation.
 * - `prepare`: reads, parses and chunks files, in threads.
 * - `discovery`: lists the files.
 * - `git`: runs git.
 * - `model`: the public types and options, and the reasons for skipping a file.
 */
export { findRoot } from "./git/repository";
export type { IndexOptions, WorkerOptions } from "./model/options";
export type { CodeIndex, IndexedFile, IndexStatus, ReadOptions, SkippedFile, Snapshot } from "./model/types";
export { openIndex } from "./open-index";
export { runWorker } from "./run-worker";
