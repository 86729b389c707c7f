import { CairnError, messageOf } from "@x/common";
import { expandHits } from "./ranking/multi-hop";
import { type Ranked, topChunks } from "./ranking/order";
import { parseQuery } from "./ranking/query";
import { neighbourCount, scoreRelevance } from "./ranking/relevance";
import { createRerank, rerankDepth } from "./ranking/rerank";
import { scoreSimilarity } from "./ranking/similar";
import { roleFactors, standingAt, standingOf } from "./ranking/standing";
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
  const scope = scopeOf(corpus, options);
  const notices: string[] = [];
  const { vectors, ...evidence } = await gatherEvidence(sources, { text, mode: options.mode, scope, notices });
  const relevance = await scoreRelevance(reader, evidence, weights);
  const rerank = reranker && createRerank({ reader, reranker, query: text, notices, signal: scope.signal });
  const rank = async (scores: Float32Array, count = 0) => {
    const { ranked, total } = topChunks(corpus, scores, Math.max(count, rerankDepth), weights.repeated);
    return { ranked: rerank ? await rerank(ranked) : ranked, total };
  };
  const similarity = (ordinal: number) => scoreSimilarity(ordinal, { reader, vectors, scope, weights });
  const expanded = options.multiHop ? await expandHits({ corpus, relevance, similarity, rank }) : undefined;
  const { ranked, total } = await rank(expanded?.scores ?? relevance, scope.offset + scope.limit);
  const hits = expanded ? ranked.map((hit) => ({ ...hit, hop: expanded.hops.get(hit.ordinal) ?? 0 })) : ranked;
  return pageOf(await loadHits(reader, hits, scope), total, scope, notices);
}

interface Request {
  text: string;
  mode: SearchOptions["mode"];
  scope: Scope;
  notices: string[];
}

async function gatherEvidence(sources: Sources, { text, mode, scope, notices }: Request) {
  const { reader, embedder, weights } = sources;
  const parsed = parseQuery(text, weights);
  if (mode === "semantic" && !embedder) {
    const message = "A semantic search needs an embedding model, and none is available. Set one, or search lexically.";
    throw new CairnError("invalid_config", message);
  }
  if (mode !== "semantic" && parsed.terms.length === 0) {
    notices.push("The query has no words, and punctuation is not indexed. A regex search can find it.");
  }
  const standing = standingOf(reader.corpus, scope, roleFactors(text, weights));
  const vectors = mode === "lexical" ? undefined : await usableVectors(sources, notices);
  let neighbours: Neighbour[] = [];
  try {
    if (embedder && vectors) {
      const accept = (ordinal: number) => standingAt(reader.corpus, standing, ordinal) > 0;
      const vector = await embedQuery(embedder, text, scope.signal);
      neighbours = await vectors.nearest(vector, { limit: neighbourCount, ...(scope.isFiltered && { accept }) });
    }
  } catch (error) {
    if (mode === "semantic" || scope.signal?.aborted) throw error;
    notices.push(`Only words were matched, because the vector search failed: ${messageOf(error)}`);
  }
  const query = mode === "semantic" ? { ...parsed, terms: [], names: [] } : parsed;
  return { query, standing, neighbours, vectors, usage: weights.usage > 0 ? await sources.fileUsage() : undefined };
}

async function embedQuery(embedder: Embedder, text: string, signal: AbortSignal | undefined): Promise<Float32Array> {
  const [vector] = await embedder.embed([text], { kind: "query", signal });
  if (!vector) throw new CairnError("provider_failed", `${embedder.id} returned no vector. Check the embedding model.`);
  return vector;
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
