export { defaultWeights } from "./ranking/weights";
export { createSearcher, type EmbedMissingOptions, type Searcher, type SearcherOptions } from "./searcher";
export { type PreparedDocument, prepareDocument } from "./storage/prepare";
export { searchStore } from "./storage/store";
export * from "./vectors";
export { rarity } from "./ranking/bm25";
export { contentWords, queryTermsOf } from "./ranking/query";
export { partsOf, termsOf, wordsOf } from "./terms";
