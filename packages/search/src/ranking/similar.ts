import { compareText } from "@x/common";
import { stopWords } from "../query/stop-words";
import type { Scope } from "../scope";
import { posting } from "../storage/postings";
import type { IndexReader } from "../storage/reader";
import { termsOf, wordsOf } from "../terms";
import type { VectorView } from "../vectors/types";
import { idf, scoreChunks, type TermPostings } from "./bm25";
import { addNeighbours, neighbourCount, scale } from "./relevance";
import { roleBoostAt, roleBoostsOf, roleFactors } from "./role-boost";

const termsConsidered = 60;
const termsKept = 25;

export interface SimilarOptions {
  reader: IndexReader;
  vectors: VectorView | undefined;
  scope: Scope;
}

/** Every chunk's similarity to one chunk, from 0 to 1, by ordinal. It compares distinctive terms, and vectors if any. */
export async function scoreSimilarity(ordinal: number, { reader, vectors, scope }: SimilarOptions) {
  const { corpus } = reader;
  const owner = corpus.ownerOf(ordinal);
  const { text, chunks } = await reader.document(owner);
  const { startOffset = 0, endOffset = 0 } = chunks[ordinal - owner.start] ?? {};
  const roleBoosts = roleBoostsOf(corpus, scope, { ...roleFactors(""), [owner.role]: 1 });
  const overlaps = chunks.map((other) => other.startOffset < endOffset && other.endOffset > startOffset);
  const factorAt = (other: number) =>
    other >= owner.start && other < owner.end && overlaps[other - owner.start]
      ? 0
      : roleBoostAt(corpus, roleBoosts, other);

  const scores = scoreChunks(corpus, await distinctiveTerms(reader, text.slice(startOffset, endOffset)));
  scale(scores, 1, factorAt);
  const [vector] = (await vectors?.vectors([ordinal])) ?? [];
  if (vectors && vector) {
    const accept = (other: number) => factorAt(other) > 0;
    addNeighbours(scores, await vectors.nearest(vector, { limit: neighbourCount, accept }), 1);
  }
  for (let other = 0; other < scores.length; other++) {
    const score = scores[other] ?? 0;
    scores[other] = score > 0 ? (score * factorAt(other)) / (vector ? 2 : 1) : 0;
  }
  return scores;
}

/** The terms that a text uses often and other chunks seldom, though at least one does. */
async function distinctiveTerms(reader: IndexReader, text: string): Promise<TermPostings[]> {
  const counts = new Map<string, number>();
  for (const term of wordsOf(text).flatMap(termsOf)) {
    if (!stopWords.has(term)) counts.set(term, Math.min((counts.get(term) ?? 0) + 1, posting.count));
  }
  const frequent = [...counts]
    .map(([term, count]) => ({ term, weight: 1 + Math.log(count) }))
    .sort((a, b) => b.weight - a.weight || b.term.length - a.term.length || compareText(a.term, b.term));
  const tfIdf = ({ weight, ordinals }: TermPostings) => weight * idf(ordinals.length, reader.corpus.chunkCount);
  return (await reader.postings(frequent.slice(0, termsConsidered)))
    .filter(({ ordinals }) => ordinals.length > 1)
    .sort((a, b) => tfIdf(b) - tfIdf(a))
    .slice(0, termsKept);
}
