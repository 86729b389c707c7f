/**
 * Folder in, published generation out. `openIndex` gives an index that keeps itself equal to the disk; each `read`
 * sees one whole generation of its search tables and graph.
 */
export { findRoot } from "./discovery/git";
export { openIndex } from "./open-index";
export type { IndexOptions } from "./options";
export { runWorker, type WorkerOptions } from "./run-worker";
export type { CodeIndex, IndexedFile, IndexStatus, ReadOptions, SkippedFile, Snapshot } from "./types";
