export { defaultWeights } from "./ranking/weights";
export { createSearcher, type EmbedMissingOptions, type Searcher, type SearcherOptions } from "./searcher";
export { type PreparedDocument, prepareDocument } from "./storage/prepare";
export { searchStore } from "./storage/store";
export * from "./vectors";
