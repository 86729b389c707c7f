export { onlyByMeaning } from "./evidence";
export { rarity } from "./ranking/bm25";
export { contentWords, queryTermsOf } from "./ranking/query";
export { defaultWeights } from "./ranking/weights";
export { createSearcher, type EmbedMissingOptions, type Searcher, type SearcherOptions } from "./searcher";
export { type PreparedDocument, prepareDocument } from "./storage/prepare";
export { searchStore } from "./storage/store";
export { partsOf, termsOf, wordsOf } from "./terms";
export * from "./vectors";
