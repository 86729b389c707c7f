export { bestWindow, termCoverage, weighTerms } from "./best-lines";
export { type AnalysedQuery, analyseQuery, frequenciesOf, type QueryWord } from "./query/analyse";
export { contentWords, isCompound, type QueryTerm, queryTermsOf } from "./query/parse";
export { createTextScorer, type TextScorer, type TextScores } from "./ranking/text-scorer";
export { createSearcher, type EmbedMissingOptions, type Searcher, type SearcherOptions } from "./searcher";
export { type PreparedDocument, prepareDocument } from "./storage/prepare";
export { searchStore } from "./storage/store";
export { partsOf, termsIn, termsOf, wordsOf } from "./terms";
export * from "./vectors";
