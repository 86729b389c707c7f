import { CairnError, type Notice } from "@x/common";
import { gatherInputs, type Sources, usableVectors } from "./inputs";
import { expandHits } from "./ranking/multi-hop";
import { type Ranked, topChunks } from "./ranking/order";
import { scoreRelevance } from "./ranking/relevance";
import { createRerank, rerankDepth } from "./ranking/rerank";
import { scoreSimilarity } from "./ranking/similar";
import { weights } from "./ranking/weights";
import { normalisePath, notIndexed, pageOf, type Scope, scopeOf } from "./scope";
import type { IndexReader, LoadedChunk } from "./storage/reader";
import type { Hit, Page, PageOptions, SearchOptions, StoredChunk } from "./types";

export async function search(sources: Sources, text: string, options: SearchOptions): Promise<Page<Hit>> {
  const { reader, reranker } = sources;
  const { corpus } = reader;
  const scope = scopeOf(corpus, options);
  const notices: Notice[] = [];
  const { mode, emphasis } = options;
  const { vectors, ...inputs } = await gatherInputs(sources, { text, mode, emphasis, scope, notices });
  const relevance = await scoreRelevance(reader, inputs);
  const rerank = reranker && createRerank({ reader, reranker, query: text, notices, signal: scope.signal });
  const rank = async (scores: Float32Array, count = 0) => {
    const { ranked, total } = topChunks(corpus, scores, Math.max(count, rerankDepth), weights.repeated);
    return { ranked: rerank ? await rerank(ranked) : ranked, total };
  };
  const similarity = (ordinal: number) => scoreSimilarity(ordinal, { reader, vectors, scope });
  const expanded = options.multiHop ? await expandHits({ corpus, relevance, similarity, rank }) : undefined;
  const { ranked, total } = await rank(expanded?.scores ?? relevance, scope.offset + scope.limit);
  const hits = expanded ? ranked.map((hit) => ({ ...hit, hop: expanded.hops.get(hit.ordinal) ?? 0 })) : ranked;
  return pageOf(await loadHits(reader, hits, scope), total, scope, notices);
}

export async function similar(sources: Sources, place: { path: string; line: number }, options: PageOptions) {
  const { reader } = sources;
  const scope = scopeOf(reader.corpus, options);
  const notices: Notice[] = [];
  const ordinal = await ordinalAt(reader, place);
  const vectors = await usableVectors(sources, notices);
  const scores = await scoreSimilarity(ordinal, { reader, vectors, scope });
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
