/**
 * Retrieval over chunks of code: by words, vectors, regular expressions and similarity. `openDocumentIndex` and
 * `indexDocuments` give a `SearchView` of a host's documents, and `@x/indexer` gives one of a folder.
 */
export { CairnError } from "@x/common";
export { indexDocuments, openDocumentIndex } from "./standalone/open";
export type { DocumentIndex, DocumentIndexOptions, DocumentInput, IndexDocumentsOptions } from "./standalone/types";
export type * from "./types";
