import type { Corpus } from "../storage/corpus";
import { posting } from "../storage/postings";
import type { Postings } from "../storage/reader";
import type { QueryTerm } from "./query";
import type { Weights } from "./weights";

const saturation = 1.2;
const lengthPenalty = 0.75;

export type TermPostings = QueryTerm & Postings;

export const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));

const saturate = (count: number, relativeLength: number) =>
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
      scores[ordinal] = (scores[ordinal] ?? 0) + worth * saturate(count, (lengths[ordinal] ?? 0) / meanLength);
    }
  }
  return scores;
}

/** For each document, by index: BM25 over its whole text, and how much of the query its path holds. */
export function scoreDocuments(corpus: Corpus, terms: readonly TermPostings[], weights: Weights) {
  const { documents, owners, totalLength } = corpus;
  const [text, path] = [new Float32Array(documents.length), new Float32Array(documents.length)];
  const counts = countsByValue(weights);
  const meanLength = totalLength / documents.length || 1;
  for (const { weight, ordinals, values } of terms) {
    const holders: { index: number; count: number; inPath: number }[] = [];
    let holder: (typeof holders)[number] | undefined;
    for (let at = 0; at < ordinals.length; at++) {
      const index = owners[ordinals[at] ?? 0] ?? 0;
      const value = values[at] ?? 0;
      if (holder?.index !== index) {
        const inPath = value & posting.inFileName ? weights.fileName : value & posting.inFolder ? weights.folder : 0;
        holder = { index, count: 0, inPath };
        holders.push(holder);
      }
      holder.count += counts[value] ?? 0;
    }
    const textWorth = weight * rarity(holders.length, documents.length);
    const pathWorth = weight * rarity(holders.filter(({ inPath }) => inPath > 0).length, documents.length);
    for (const { index, count, inPath } of holders) {
      text[index] = (text[index] ?? 0) + textWorth * saturate(count, (documents[index]?.length ?? 0) / meanLength);
      path[index] = (path[index] ?? 0) + pathWorth * inPath;
    }
  }
  return { text, path };
}
