import type { QueryTerm } from "../query/parse";
import type { Corpus } from "../storage/corpus";
import { posting } from "../storage/postings";
import type { Postings } from "../storage/reader";
import { weights } from "./weights";

interface Bm25Parameters {
  /** How slowly repeats of a term stop adding to the score. */
  k1: number;
  /** How much a long text is penalised, from 0 to 1. */
  b: number;
}

/** Length counts for less than in prose, since long functions and files tend to be central. */
const forChunks: Bm25Parameters = { k1: 1.2, b: 0.5 };
const forFiles: Bm25Parameters = { k1: 2, b: 0.4 };

export type TermPostings = QueryTerm & Postings;

/** The inverse document frequency of a term that `matching` of `all` documents hold. */
export const idf = (matching: number, all: number): number => Math.log(1 + (all - matching + 0.5) / (matching + 0.5));

/** BM25's term frequency factor, from 0 to 1. `relativeLength` is the text's length divided by the mean length. */
export const saturate = ({ k1, b }: Bm25Parameters, count: number, relativeLength: number): number =>
  count / (count + k1 * (1 - b + b * relativeLength));

/** A posting's byte holds a count and flags for the fields that have the term. This is each byte's weighted count. */
const weightedCounts = Float32Array.from(
  { length: 256 },
  (_, value) =>
    (value & posting.count) +
    (value & posting.inName ? weights.name : 0) +
    (value & posting.inSummary ? weights.summary : 0),
);

/** BM25F for each chunk, by ordinal. */
export function scoreChunks(corpus: Corpus, terms: readonly TermPostings[]): Float32Array {
  const { lengths, chunkCount, totalLength } = corpus;
  const scores = new Float32Array(lengths.length);
  const meanLength = totalLength / chunkCount || 1;
  for (const { weight, ordinals, values } of terms) {
    const termWeight = weight * idf(ordinals.length, chunkCount);
    for (let at = 0; at < ordinals.length; at++) {
      const ordinal = ordinals[at] ?? 0;
      const count = weightedCounts[values[at] ?? 0] ?? 0;
      scores[ordinal] =
        (scores[ordinal] ?? 0) + termWeight * saturate(forChunks, count, (lengths[ordinal] ?? 0) / meanLength);
    }
  }
  return scores;
}

/** For each document, by index: BM25 over its whole text, and how much of the query its path holds. */
export function scoreDocuments(corpus: Corpus, terms: readonly TermPostings[]) {
  const { documents, totalLength } = corpus;
  const [text, path] = [new Float32Array(documents.length), new Float32Array(documents.length)];
  const meanLength = totalLength / documents.length || 1;
  for (const term of terms) {
    const { holders, counts, inPaths } = holdersOf(corpus, term);
    const textWeight = term.weight * idf(holders.length, documents.length);
    const pathWeight = term.weight * idf(inPaths.length, documents.length);
    for (let at = 0; at < holders.length; at++) {
      const index = holders[at] ?? 0;
      const relativeLength = (documents[index]?.length ?? 0) / meanLength;
      text[index] = (text[index] ?? 0) + textWeight * saturate(forFiles, counts[at] ?? 0, relativeLength);
    }
    for (const { index, share } of inPaths) path[index] = (path[index] ?? 0) + pathWeight * share;
  }
  return { text, path };
}

/** The indexes of the documents that hold a term, each one's occurrences, and those that have it in their path. */
function holdersOf(corpus: Corpus, { ordinals, values }: Postings) {
  const most = Math.min(ordinals.length, corpus.documents.length);
  const [holders, counts] = [new Int32Array(most), new Float64Array(most)];
  const inPaths: { index: number; share: number }[] = [];
  const { owners } = corpus;
  let last = -1;
  for (let at = 0, previous = -1; at < ordinals.length; at++) {
    const index = owners[ordinals[at] ?? 0] ?? 0;
    const value = values[at] ?? 0;
    if (index !== previous) {
      holders[++last] = index;
      previous = index;
      if (value & posting.inFileName) {
        inPaths.push({ index, share: 1 / Math.sqrt(corpus.ownerOf(ordinals[at] ?? 0).nameParts) });
      } else if (value & posting.inFolder) inPaths.push({ index, share: weights.folder });
    }
    counts[last] = (counts[last] ?? 0) + (weightedCounts[value] ?? 0);
  }
  return { holders: holders.subarray(0, last + 1), counts, inPaths };
}
