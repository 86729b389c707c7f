export { type DocumentIndex, type IndexDocumentsOptions, indexDocuments } from "./in-memory";
export type * from "./types";
