import type { Corpus, CorpusDocument } from "../storage/corpus";
import { posting } from "../storage/postings";
import type { Postings } from "../storage/reader";
import type { QueryTerm } from "./query";
import type { Weights } from "./weights";

/** BM25's k1 and b. Length counts for less than in prose, since long functions and files tend to be central. */
const chunkCurve = { saturation: 1.2, lengthPenalty: 0.5 };
const fileCurve = { saturation: 2, lengthPenalty: 0.4 };

export type TermPostings = QueryTerm & Postings;

export const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));

const saturate = ({ saturation, lengthPenalty }: typeof chunkCurve, count: number, relativeLength: number) =>
  count / (count + saturation * (1 - lengthPenalty + lengthPenalty * relativeLength));

/** For each posting byte, the occurrences that it counts for. */
const countsByValue = ({ name, summary }: Weights) =>
  Float32Array.from(
    { length: 256 },
    (_, value) =>
      (value & posting.count) + (value & posting.inName ? name : 0) + (value & posting.inSummary ? summary : 0),
  );

/** BM25F for each chunk, by ordinal. */
export function scoreChunks(corpus: Corpus, terms: readonly TermPostings[], weights: Weights): Float32Array {
  const { lengths, chunkCount, totalLength } = corpus;
  const scores = new Float32Array(lengths.length);
  const counts = countsByValue(weights);
  const meanLength = totalLength / chunkCount || 1;
  for (const { weight, ordinals, values } of terms) {
    const worth = weight * rarity(ordinals.length, chunkCount);
    for (let at = 0; at < ordinals.length; at++) {
      const ordinal = ordinals[at] ?? 0;
      const count = counts[values[at] ?? 0] ?? 0;
      scores[ordinal] =
        (scores[ordinal] ?? 0) + worth * saturate(chunkCurve, count, (lengths[ordinal] ?? 0) / meanLength);
    }
  }
  return scores;
}

/** For each document, by index: BM25 over its whole text, and how much of the query its path holds. */
export function scoreDocuments(corpus: Corpus, terms: readonly TermPostings[], weights: Weights) {
  const { documents, totalLength } = corpus;
  const [text, path] = [new Float32Array(documents.length), new Float32Array(documents.length)];
  const counts = countsByValue(weights);
  const meanLength = totalLength / documents.length || 1;
  for (const term of terms) {
    const holders = holdersOf(corpus, term, counts);
    const inPaths = holders.filter(({ first }) => first & (posting.inFileName | posting.inFolder));
    const textWorth = term.weight * rarity(holders.length, documents.length);
    const pathWorth = term.weight * rarity(inPaths.length, documents.length);
    for (const { document, count } of holders) {
      const { index, length } = document;
      text[index] = (text[index] ?? 0) + textWorth * saturate(fileCurve, count, length / meanLength);
    }
    for (const { document, first } of inPaths) {
      const share = first & posting.inFileName ? 1 / Math.sqrt(document.nameParts) : weights.folder;
      path[document.index] = (path[document.index] ?? 0) + pathWorth * share;
    }
  }
  return { text, path };
}

/** The documents that hold a term, each with its occurrences and the byte of its first posting. */
function holdersOf(corpus: Corpus, { ordinals, values }: Postings, counts: Float32Array) {
  const holders: { document: CorpusDocument; count: number; first: number }[] = [];
  for (let at = 0; at < ordinals.length; ) {
    const document = corpus.ownerOf(ordinals[at] ?? 0);
    const first = values[at] ?? 0;
    let count = 0;
    for (; at < ordinals.length && (ordinals[at] ?? 0) < document.end; at++) count += counts[values[at] ?? 0] ?? 0;
    holders.push({ document, count, first });
  }
  return holders;
}
