import { CairnError, messageOf } from "@x/common";
import { expandHits } from "./ranking/multi-hop";
import { type Ranked, topChunks } from "./ranking/order";
import { parseQuery } from "./ranking/query";
import { neighbourCount, scoreRelevance } from "./ranking/relevance";
import { createRerank, type Rerank, rerankDepth } from "./ranking/rerank";
import { scoreSimilarity } from "./ranking/similar";
import type { Weights } from "./ranking/weights";
import { normalisePath, notIndexed, pageOf, type Scope, scopeOf } from "./scope";
import type { IndexReader, LoadedChunk } from "./storage/reader";
import type { Embedder, Hit, Page, PageOptions, Reranker, SearchOptions, StoredChunk } from "./types";
import type { Neighbour, VectorView } from "./vectors/types";

/** What a search draws on. Vectors and usage are loaded only by the searches that need them. */
export interface Sources {
  reader: IndexReader;
  weights: Weights;
  embedder?: Embedder;
  reranker?: Reranker;
  vectors(): Promise<VectorView | undefined>;
  fileUsage(): Promise<Map<string, number> | undefined>;
}

export async function search(sources: Sources, text: string, options: SearchOptions): Promise<Page<Hit>> {
  const { reader, reranker, weights } = sources;
  const { corpus } = reader;
  const { mode = "hybrid", multiHop = false, signal } = options;
  const scope = scopeOf(corpus, options);
  const parsed = parseQuery(text, weights);
  const query = mode === "semantic" ? { ...parsed, terms: [], names: [] } : parsed;
  const notices: string[] = [];
  if (mode === "semantic" && !sources.embedder) {
    const message = "A semantic search needs an embedding model, and none is available. Set one, or search lexically.";
    throw new CairnError("invalid_config", message);
  }
  const vectors = mode === "lexical" ? undefined : await usableVectors(sources, notices);
  const neighbours = await nearestToQuery(sources, vectors, text, scope).catch((error: unknown) => {
    if (mode === "semantic" || signal?.aborted) throw error;
    notices.push(`Only words were matched, because the query could not be embedded: ${messageOf(error)}`);
    return [];
  });
  const usage = weights.usage > 0 ? await sources.fileUsage() : undefined;
  const relevance = await scoreRelevance(reader, { query, neighbours, usage }, scope, weights);

  const rerank: Rerank = reranker
    ? createRerank({ reader, reranker, query: text, notices, signal })
    : async (all) => [...all];
  const top = (scores: Float32Array, count: number) =>
    topChunks(corpus, scores, Math.max(count, rerankDepth), weights.repeated);
  const expanded = multiHop
    ? await expandHits({
        corpus,
        relevance,
        similarity: (ordinal) => scoreSimilarity(ordinal, { reader, vectors, scope, weights }),
        rank: (scores) => rerank(top(scores, 0).ranked),
      })
    : undefined;
  const { ranked, total } = top(expanded?.scores ?? relevance, scope.offset + scope.limit);
  const hits = (await rerank(ranked)).map((hit) =>
    expanded ? { ...hit, hop: expanded.hops.get(hit.ordinal) ?? 0 } : hit,
  );
  return pageOf(await loadHits(reader, hits, scope), total, scope, notices);
}

export async function similar(sources: Sources, place: { path: string; line: number }, options: PageOptions) {
  const { reader, weights } = sources;
  const scope = scopeOf(reader.corpus, options);
  const notices: string[] = [];
  const ordinal = await ordinalAt(reader, place);
  const vectors = await usableVectors(sources, notices);
  const scores = await scoreSimilarity(ordinal, { reader, vectors, scope, weights });
  const { ranked, total } = topChunks(reader.corpus, scores, scope.offset + scope.limit, 1);
  return pageOf(await loadHits(reader, ranked, scope), total, scope, notices);
}

/** The chunk at a line, or the next one when the line is blank. */
async function ordinalAt(reader: IndexReader, { path, line }: { path: string; line: number }): Promise<number> {
  const document = reader.corpus.find(path) ?? reader.corpus.find(normalisePath(path));
  if (!document) throw notIndexed(path);
  const { chunks } = await reader.document(document);
  const at = chunks.findIndex(({ endLine }) => endLine >= line);
  if (at >= 0 && line >= 1) return document.start + at;
  const message = `${document.path} has nothing at line ${line}. Its text ends at line ${chunks.at(-1)?.endLine ?? 0}.`;
  throw new CairnError("not_found", message, { value: line });
}

async function usableVectors(sources: Sources, notices: string[]): Promise<VectorView | undefined> {
  const vectors = await sources.vectors();
  if (!vectors) return undefined;
  const { chunkCount } = sources.reader.corpus;
  if (vectors.embedded < chunkCount) {
    notices.push(
      `${chunkCount - vectors.embedded} of ${chunkCount} chunks have no vector yet, so only their words can match.`,
    );
  }
  return vectors.embedded > 0 ? vectors : undefined;
}

async function nearestToQuery(
  { embedder, reader }: Sources,
  vectors: VectorView | undefined,
  text: string,
  { includes, isFiltered, signal }: Scope,
): Promise<Neighbour[]> {
  if (!embedder || !vectors) return [];
  const [vector] = await embedder.embed([text], { kind: "query", signal });
  if (!vector) throw new CairnError("provider_failed", `${embedder.id} returned no vector. Check the embedding model.`);
  const { documents, owners } = reader.corpus;
  const included = isFiltered ? documents.map(includes) : undefined;
  const accept = included && ((ordinal: number) => included[owners[ordinal] ?? -1] === true);
  return vectors.nearest(vector, { limit: neighbourCount, accept });
}

async function loadHits(reader: IndexReader, ranked: readonly Ranked[], { offset, limit }: Scope): Promise<Hit[]> {
  const loaded = await reader.chunks(ranked.slice(offset, offset + limit));
  return loaded.map(({ score, hop, ...source }) => ({
    ...storedChunk(source),
    score: Number(score.toPrecision(5)),
    ...(hop !== undefined && { hop }),
  }));
}

export function storedChunk({ document, chunk }: LoadedChunk): StoredChunk {
  const { startOffset, endOffset, ...fields } = chunk;
  return {
    path: document.path,
    language: document.language,
    ...fields,
    text: document.text.slice(startOffset, endOffset),
  };
}
