/**
 * Retrieval over chunks of code: by words, vectors, regular expressions and similarity. `indexDocuments` gives a
 * `SearchView` of documents in memory, and `@x/indexer` gives one of a folder.
 */
export { type DocumentIndex, type IndexDocumentsOptions, indexDocuments } from "./in-memory";
export type * from "./types";
