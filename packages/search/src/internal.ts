export { bestWindow, termCoverage, weighTerms } from "./best-lines";
export { rarity } from "./ranking/bm25";
export { contentWords, type QueryTerm, queryTermsOf } from "./ranking/query";
export { defaultWeights } from "./ranking/weights";
export { createSearcher, type EmbedMissingOptions, type Searcher, type SearcherOptions } from "./searcher";
export { type PreparedDocument, prepareDocument } from "./storage/prepare";
export { searchStore } from "./storage/store";
export { partsOf, termsIn, termsOf, wordsOf } from "./terms";
export * from "./vectors";
