import { compareText, memoize } from "@x/common";
import type { Database } from "@x/storage/sql";
import type { Sources } from "./inputs";
import { contentWords, queryTermsOf } from "./query/parse";
import { searchLines } from "./regex/search";
import { scopeOf } from "./scope";
import { search, similar, storedChunk } from "./search";
import { readTextAt } from "./storage/documents";
import { posting } from "./storage/postings";
import type { IndexReader, ReaderCache } from "./storage/reader";
import { termsOf, wordsOf } from "./terms";
import type { Embedder, SearchView, WordUsage } from "./types";
import { countEmbedded } from "./vectors";
import type { VectorSearch } from "./vectors/types";

export interface ViewOptions {
  /** A read-only snapshot. */
  database: Database;
  generation: number;
  embedder?: Embedder;
  /** For each path, how many other files use it. */
  fileUsage?: () => Promise<Map<string, number>>;
}

interface Shared extends Pick<Sources, "reranker" | "fileUsage"> {
  cache: ReaderCache;
  vectorSearch: VectorSearch;
}

export function createView({ database, generation, embedder }: ViewOptions, shared: Shared): SearchView {
  const { cache, vectorSearch, ...ranking } = shared;
  const open = memoize(() => cache.open(database, generation));
  const vectorScope = async ({ id }: Embedder) => ({ model: id, ...(await (await open()).chunkKeys()) });
  const vectors = memoize(async () => embedder && vectorSearch.view(database, await vectorScope(embedder)));
  const sources = async (): Promise<Sources> => ({ ...ranking, reader: await open(), embedder, vectors });
  return {
    search: async (query, page = {}) => search(await sources(), query, page),
    similar: async (place, page = {}) => similar(await sources(), place, page),
    async regex(pattern, page = {}) {
      const reader = await open();
      return searchLines(reader, pattern, scopeOf(reader.corpus, page));
    },
    filesWith: async (words) => filesWith(await open(), words),
    async text(path) {
      if (!cache.isWarm) return readTextAt(database, generation, path);
      const reader = await open();
      const found = reader.corpus.find(path);
      return found && (await reader.texts([found]))[0];
    },
    async chunks(path) {
      const reader = await open();
      const found = reader.corpus.find(path);
      const document = found && (await reader.document(found));
      return document?.chunks.map((chunk) => storedChunk({ document, chunk })) ?? [];
    },
    termFrequencies: async (query) => termFrequencies(await open(), query),
    wordUsage: async (query) => wordUsage(await open(), query),
    documentVectors: async (paths) => documentVectors(await sources(), paths),
    counts: async () => countChunks(await open(), embedder?.id),
  };
}

export async function countChunks(reader: IndexReader, model: string | undefined) {
  const embedded =
    model === undefined ? 0 : await countEmbedded(reader.database, { model, ...(await reader.chunkKeys()) });
  return { chunks: reader.corpus.chunkCount, embedded };
}

async function filesWith(reader: IndexReader, words: readonly string[]): Promise<string[]> {
  const { corpus } = reader;
  // A word's last term is its most specific. One with no term, such as `==`, may be anywhere.
  const terms = words.map((word) => termsOf(wordsOf(word).at(-1) ?? "").at(-1));
  const documents = new Set(terms.includes(undefined) ? corpus.documents : []);
  for (const { ordinals, values } of await reader.postings(terms.flatMap((term) => (term ? { term } : [])))) {
    for (let at = 0; at < ordinals.length; at++) {
      if ((values[at] ?? 0) & posting.count) documents.add(corpus.ownerOf(ordinals[at] ?? 0));
    }
  }
  return [...documents].map(({ path }) => path).sort(compareText);
}

const postingsOfWords = (reader: IndexReader, query: string) =>
  reader.postings(contentWords(query).map((word) => ({ word, term: queryTermsOf(word).at(-1) ?? "" })));

async function wordUsage(reader: IndexReader, query: string): Promise<WordUsage[]> {
  return (await postingsOfWords(reader, query)).map(({ word, ordinals, values }) => {
    const usage = { word, chunks: 0, names: 0, files: 0, paths: 0 };
    let lastFile = -1;
    ordinals.forEach((ordinal, at) => {
      const { index, role } = reader.corpus.ownerOf(ordinal);
      const value = values[at] ?? 0;
      if (role !== "source") return;
      if (value & posting.count) usage.chunks++;
      if (value & posting.inName) usage.names++;
      if (index === lastFile) return;
      lastFile = index;
      usage.files++;
      if (value & (posting.inFileName | posting.inFolder)) usage.paths++;
    });
    return usage;
  });
}

async function termFrequencies(reader: IndexReader, query: string) {
  return (await postingsOfWords(reader, query)).map(({ word, values }) => ({
    word,
    chunks: values.reduce(
      (sum, value) => sum + Math.sign(value & (posting.count | posting.inFileName | posting.inFolder)),
      0,
    ),
  }));
}

async function documentVectors({ reader, vectors }: Sources, paths: readonly string[]) {
  const means = new Map<string, Float32Array>();
  const view = await vectors();
  if (!view) return means;
  for (const path of paths) {
    const { start = 0, end = 0 } = reader.corpus.find(path) ?? {};
    const all = await view.vectors(Array.from({ length: end - start }, (_, at) => start + at));
    const own = all.filter((vector) => vector !== undefined);
    const mean = own[0]?.map((_, at) => own.reduce((sum, vector) => sum + (vector[at] ?? 0), 0) / own.length);
    if (mean) means.set(path, mean);
  }
  return means;
}
