import { CairnError, messageOf, type Notice } from "@x/common";
import { parseQuery } from "./query/parse";
import { neighbourCount } from "./ranking/relevance";
import { demotePartialMatches, roleBoostAt, roleBoostsOf, roleFactors } from "./ranking/role-boost";
import { weights } from "./ranking/weights";
import type { Scope } from "./scope";
import type { IndexReader } from "./storage/reader";
import type { Embedder, Reranker, SearchOptions } from "./types";
import type { Neighbour, VectorView } from "./vectors/types";

/** What a search draws on. Vectors and usage are loaded only by the searches that need them. */
export interface Sources {
  reader: IndexReader;
  embedder?: Embedder;
  reranker?: Reranker;
  vectors(): Promise<VectorView | undefined>;
  fileUsage(): Promise<Map<string, number> | undefined>;
}

interface Request {
  text: string;
  mode: SearchOptions["mode"];
  emphasis: SearchOptions["emphasis"];
  scope: Scope;
  notices: Notice[];
}

/** Reads what ranking needs for a query, and adds a notice for each part that is missing. */
export async function gatherInputs(sources: Sources, request: Request) {
  const { reader, embedder } = sources;
  const { text, mode, scope, notices } = request;
  const parsed = parseQuery(text, request.emphasis);
  if (mode === "semantic" && !embedder) {
    const message = "A semantic search needs an embedding model, and none is available. Set one, or search lexically.";
    throw new CairnError("invalid_config", message);
  }
  const query = mode === "semantic" ? { ...parsed, terms: [], names: [] } : parsed;
  const terms = await reader.postings(query.terms);
  const roleBoosts = roleBoostsOf(reader.corpus, scope, roleFactors(text));
  const whole = terms.find(({ term }) => term === query.wholeName);
  if (whole) demotePartialMatches(reader.corpus, roleBoosts, whole.ordinals, weights.partial);
  const vectors = mode === "lexical" ? undefined : await usableVectors(sources, notices);
  const accept = (ordinal: number) => roleBoostAt(reader.corpus, roleBoosts, ordinal) > 0;
  const neighbours = embedder && vectors ? await nearestToQuery(embedder, vectors, accept, request) : [];
  if (mode !== "semantic" && terms.length === 0) {
    notices.push({
      code: "no_query_words",
      message: "The query has no words, and punctuation is not indexed. A regex search can find it.",
    });
  } else if (mode !== "semantic" && neighbours.length > 0 && terms.every(({ ordinals }) => ordinals.length === 0)) {
    notices.push({
      code: "only_by_meaning",
      message: "No word of the query occurs in the index. These hits are only the nearest in meaning.",
    });
  }
  return { query, terms, roleBoosts, neighbours, vectors, usage: await sources.fileUsage() };
}

export async function usableVectors(sources: Sources, notices: Notice[]): Promise<VectorView | undefined> {
  const vectors = await sources.vectors();
  if (!vectors) return undefined;
  const { chunkCount } = sources.reader.corpus;
  if (vectors.embedded < chunkCount) {
    notices.push({
      code: "vectors_missing",
      message: `${chunkCount - vectors.embedded} of ${chunkCount} chunks have no vector yet, so only their words can match.`,
    });
  }
  return vectors.embedded > 0 ? vectors : undefined;
}

async function nearestToQuery(
  embedder: Embedder,
  vectors: VectorView,
  accept: (ordinal: number) => boolean,
  { text, mode, scope, notices }: Request,
): Promise<Neighbour[]> {
  try {
    const [vector] = await embedder.embed([text], { kind: "query", signal: scope.signal });
    if (!vector)
      throw new CairnError("provider_failed", `${embedder.id} returned no vector. Check the embedding model.`);
    return await vectors.nearest(vector, { limit: neighbourCount, ...(scope.isFiltered && { accept }) });
  } catch (error) {
    if (mode === "semantic" || scope.signal?.aborted) throw error;
    notices.push({
      code: "vector_search_failed",
      message: `Only words were matched, because the vector search failed: ${messageOf(error)}`,
    });
    return [];
  }
}
