/** How much each signal counts, against 1 for the best chunk's BM25 score. `docs/search.md` gives what each is worth. */
export const defaultWeights = {
  /** Extra occurrences that a term counts for in a defined name, and in a doc line or enclosing scope. */
  name: 2,
  summary: 1,
  /** Two neighbouring words of the query, written as one identifier. */
  joinedWords: 0.5,
  /** BM25 over the chunk's whole file. */
  file: 0.7,
  /** Query words in the file's name, and in its folders. */
  fileName: 0.7,
  folder: 0.3,
  /** Defining a name that the query spells out. */
  definition: 1.5,
  /** Closeness of the vectors. */
  semantic: 0.7,
  /** How widely the file is used. */
  usage: 0,
  /** Factors: for tests, docs, examples and generated files, and for each further chunk of a file. */
  demoted: 0.4,
  repeated: 0.5,
};

export type Weights = typeof defaultWeights;
