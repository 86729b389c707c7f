import { inBatches } from "@x/common";
import type { Database } from "@x/storage/sql";
import type { DocumentChunk, SourceDocument } from "../types";
import type { ChunkKeys } from "../vectors/types";
import { alignedBuffer, ByteReader } from "./bytes";
import { Corpus, type CorpusDocument } from "./corpus";
import { damagedIndex, readDocuments } from "./documents";
import { bucketOf, findPostings } from "./postings";
import type { CatalogEntry } from "./segment-writer";
import { BlockCache, readBlocks, readSegmentRows } from "./segments";
import { blockId, type SegmentRow, slots } from "./tables";
import { TextCache } from "./text-cache";

/** The chunks that hold a term, in ascending order, and the posting byte of each. */
export interface Postings {
  ordinals: Uint32Array;
  values: Uint8Array;
}

export interface LoadedChunk {
  document: SourceDocument;
  chunk: DocumentChunk;
}

const cachedCharacters = 8_000_000;

/** What readers keep between queries and generations. After an update, only new segments are read. */
export class ReaderCache {
  readonly catalogs = new BlockCache(slots.catalog, (block): CatalogEntry[] =>
    JSON.parse(new TextDecoder().decode(block)),
  );
  readonly lengths = new BlockCache(slots.lengths, (block) => new Uint16Array(alignedBuffer(block)));
  readonly keys = new BlockCache(slots.keys, (block) => new Float64Array(alignedBuffer(block)));
  readonly filters = new BlockCache(slots.filters, (block) => block);
  readonly texts = new TextCache();
  #latest: Generation | undefined;

  /** Whether the list of documents has been read. In a large index that takes longer than a query of the graph. */
  get isWarm(): boolean {
    return this.#latest !== undefined;
  }

  async open(database: Database, generation: number): Promise<IndexReader> {
    const segments = await readSegmentRows(database, generation);
    const identity = segments.map(({ token, removed }) => token + removed).join();
    let latest = this.#latest;
    if (latest?.identity !== identity) {
      const catalogs = await this.catalogs.read(database, segments);
      const corpus = new Corpus(segments, catalogs, await this.lengths.read(database, segments));
      latest = { identity, corpus, documents: new Map(), characters: 0 };
      this.#latest = latest;
      this.texts.keepOnly(corpus);
    }
    return new IndexReader(database, latest, this);
  }
}

interface Generation {
  identity: string;
  corpus: Corpus;
  keys?: Float64Array;
  /** Documents read lately, and their total length. */
  documents: Map<number, SourceDocument>;
  characters: number;
}

/** Reads one generation, each part only when it is asked for. */
export class IndexReader {
  readonly corpus: Corpus;

  constructor(
    readonly database: Database,
    private readonly generation: Generation,
    private readonly cache: ReaderCache,
  ) {
    this.corpus = generation.corpus;
  }

  /** Pairs each item with the postings of its term. */
  async postings<Item extends { term: string }>(items: readonly Item[]): Promise<(Item & Postings)[]> {
    const { segments } = this.corpus;
    const idOf = (term: string, { id, buckets }: SegmentRow) =>
      blockId(id, slots.firstBucket + bucketOf(term, buckets));
    const ids = items.flatMap(({ term }) => segments.map((segment) => idOf(term, segment)));
    const block = await readBlocks(this.database, ids);
    return items.map((item) => {
      const term = Buffer.from(item.term);
      return { ...item, ...this.#unpack(segments.map((each) => findPostings(block(idOf(item.term, each)), term))) };
    });
  }

  /** The key of each chunk's vector, and the ordinals of each segment. */
  async chunkKeys(): Promise<ChunkKeys> {
    const { segments, segmentStarts, owners } = this.corpus;
    const ranges = segments.map(({ token }, at) => {
      return { token, start: segmentStarts[at] ?? 0, end: segmentStarts[at + 1] ?? owners.length };
    });
    return { keys: await this.#keys(), segments: ranges };
  }

  async #keys(): Promise<Float64Array> {
    if (this.generation.keys) return this.generation.keys;
    const { segments, segmentStarts, owners } = this.corpus;
    const keys = new Float64Array(owners.length);
    for (const [at, own] of (await this.cache.keys.read(this.database, segments)).entries()) {
      keys.set(own, segmentStarts[at]);
    }
    for (let hole = owners.indexOf(-1); hole >= 0; hole = owners.indexOf(-1, hole + 1)) keys[hole] = 0;
    this.generation.keys ??= keys;
    return this.generation.keys;
  }

  /** Each segment's block of filters. */
  gramFilters(): Promise<Uint8Array[]> {
    return this.cache.filters.read(this.database, this.corpus.segments);
  }

  texts(documents: readonly CorpusDocument[]): Promise<string[]> {
    return this.cache.texts.read(this.database, this.corpus, documents);
  }

  async document({ id }: CorpusDocument): Promise<SourceDocument> {
    const document = (await this.#documents([id])).get(id);
    if (!document) throw damagedIndex();
    return document;
  }

  /** Outside a snapshot, a chunk may be gone by the time that it is read. */
  async chunksIfPresent(ordinals: readonly number[]): Promise<(LoadedChunk | undefined)[]> {
    const chunks: (LoadedChunk | undefined)[] = [];
    for (const batch of inBatches(ordinals, 500)) {
      const documents = await this.#documents(batch.map((ordinal) => this.corpus.ownerOf(ordinal).id));
      for (const ordinal of batch) {
        const { id, path, start } = this.corpus.ownerOf(ordinal);
        const document = documents.get(id);
        const chunk = document?.chunks[ordinal - start];
        chunks.push(document?.path === path && chunk ? { document, chunk } : undefined);
      }
    }
    return chunks;
  }

  /** Pairs each item with the chunk at its ordinal. */
  async chunks<Item extends { ordinal: number }>(items: readonly Item[]): Promise<(Item & LoadedChunk)[]> {
    const chunks = await this.chunksIfPresent(items.map(({ ordinal }) => ordinal));
    return items.map((item, at) => {
      const chunk = chunks[at];
      if (!chunk) throw damagedIndex();
      return { ...item, ...chunk };
    });
  }

  async #documents(ids: readonly number[]): Promise<Map<number, SourceDocument>> {
    const { generation } = this;
    if (generation.characters > cachedCharacters) Object.assign(generation, { documents: new Map(), characters: 0 });
    const { documents } = generation;
    const missing = [...new Set(ids)].filter((id) => !documents.has(id));
    if (missing.length === 0) return documents;
    for (const [id, document] of await readDocuments(this.database, missing)) {
      documents.set(id, document);
      generation.characters += document.text.length;
    }
    return documents;
  }

  #unpack(packed: readonly (Uint8Array | undefined)[]): Postings {
    const { owners, segmentStarts } = this.corpus;
    const most = packed.reduce((sum, bytes) => sum + ((bytes?.length ?? 0) >>> 1), 0);
    const [ordinals, values] = [new Uint32Array(most), new Uint8Array(most)];
    let count = 0;
    for (const [segment, bytes] of packed.entries()) {
      if (!bytes) continue;
      const reader = new ByteReader(bytes);
      for (let ordinal = segmentStarts[segment] ?? 0; reader.position < bytes.length; ) {
        ordinal += reader.varint();
        ordinals[count] = ordinal;
        values[count] = reader.byte();
        if (owners[ordinal] !== -1) count++;
      }
    }
    return { ordinals: ordinals.subarray(0, count), values: values.subarray(0, count) };
  }
}
