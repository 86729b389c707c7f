/**
 * Retrieval over chunks of code: by words, vectors, regular expressions and likeness. `indexDocuments` gives a
 * `SearchView` of documents in memory, and `@x/indexer` gives one of a folder.
 */
export { type DocumentIndex, type IndexDocumentsOptions, indexDocuments } from "./in-memory";
export type * from "./types";
