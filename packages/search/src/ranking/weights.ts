/** How much each signal counts, against 1 for the best chunk's BM25 score. */
export const weights = {
  /** Extra occurrences that a term counts for in a defined name, and in a doc line or enclosing scope. */
  name: 2,
  summary: 1,
  /** Other spellings of the query's words: two written as one, and the start of a long one. */
  joinedWords: 0.5,
  abbreviations: 0.3,
  /** BM25 over the chunk's whole file. */
  file: 0.7,
  /** The file's next best chunks. */
  siblings: 0.4,
  /** Query words in the file's path, and what a folder counts for beside the file's name. */
  path: 1,
  folder: 0.6,
  /** Defining a name that the query spells out. */
  definition: 2.5,
  /** Closeness of the vectors. */
  semantic: 0.6,
  /** A score is multiplied by `1 + usage × ln(1 + n)`, where n other files use its file. */
  usage: 0.04,
  /** Factors: for tests, docs, examples, vendored and generated files; for data; for headers and type stubs. */
  demoted: 0.35,
  data: 0.6,
  declaration: 0.8,
  /** A factor for files that hold only parts of the name that is asked for. */
  partial: 0.3,
  /** A factor for each further chunk of a file. */
  repeated: 0.5,
};
