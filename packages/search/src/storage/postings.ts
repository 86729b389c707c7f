import { ByteReader, ByteWriter, varintSize } from "./bytes";
import { SpanTable } from "./span-table";

/**
 * A posting is a chunk and one byte: the term's count in the low four bits, and where else it occurs in the high
 * four. A document's path is noted on its first chunk.
 */
export const posting = { count: 15, inName: 16, inSummary: 32, inFileName: 64, inFolder: 128 } as const;

/** The postings of one document. Each entry is the term's place in `terms`, shifted left by 8, and its byte. */
export interface DocumentPostings {
  /** Joined by line ends. */
  terms: string;
  entries: Uint32Array;
  /** Where each chunk's entries end. */
  chunkEnds: Uint32Array;
}

const termsPerBucket = 64;

export function bucketOf(term: string, buckets: number): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  return (hash >>> 1) % buckets;
}

/** Inverts documents into buckets of terms. Chunks are numbered from 0 in the order in which they were added. */
export class PostingsBuilder {
  readonly #termIds = new SpanTable();
  readonly #terms: string[] = [];
  readonly #counts: number[] = [];
  readonly #documents: { termIds: Uint32Array; entries: Uint32Array; chunkEnds: Uint32Array }[] = [];

  add({ terms, entries, chunkEnds }: DocumentPostings): void {
    const termIds = this.#idsOf(terms);
    for (let at = 0; at < entries.length; at++) {
      const id = termIds[(entries[at] ?? 0) >>> 8] ?? 0;
      this.#counts[id] = (this.#counts[id] ?? 0) + 1;
    }
    this.#documents.push({ termIds, entries, chunkEnds });
  }

  /** A bucket lists, for each of its terms: the term, the size of its postings, then a gap and a byte for each. */
  buckets(): Uint8Array[] {
    const { ends, chunks, values } = this.#sortByTerm();
    const groups = Array.from({ length: Math.ceil(this.#terms.length / termsPerBucket) || 1 }, (): number[] => []);
    for (const [id, term] of this.#terms.entries()) groups[bucketOf(term, groups.length)]?.push(id);
    const writer = new ByteWriter();
    return groups.map((ids) => {
      for (const id of ids) {
        writer.text(this.#terms[id] ?? "");
        writePostings(writer, chunks, values, ends[id - 1] ?? 0, ends[id] ?? 0);
      }
      return writer.take();
    });
  }

  #idsOf(terms: string): Uint32Array {
    const ids: number[] = [];
    for (let start = 0; start < terms.length; ) {
      const end = (terms.indexOf("\n", start) + 1 || terms.length + 1) - 1;
      const id = this.#termIds.idOf(terms, start, end);
      if (id === this.#terms.length) {
        this.#terms.push(terms.slice(start, end));
        this.#counts.push(0);
      }
      ids.push(id);
      start = end + 1;
    }
    return new Uint32Array(ids);
  }

  /** A counting sort. Each term's cursor starts where its postings start, and stops where they end. */
  #sortByTerm() {
    const cursors = new Uint32Array(this.#counts.length);
    let total = 0;
    this.#counts.forEach((count, id) => {
      cursors[id] = total;
      total += count;
    });
    const [chunks, values] = [new Uint32Array(total), new Uint8Array(total)];
    let chunk = 0;
    for (const { termIds, entries, chunkEnds } of this.#documents) {
      let at = 0;
      for (const end of chunkEnds) {
        for (; at < end; at++) {
          const entry = entries[at] ?? 0;
          const id = termIds[entry >>> 8] ?? 0;
          const place = cursors[id] ?? 0;
          cursors[id] = place + 1;
          chunks[place] = chunk;
          values[place] = entry;
        }
        chunk++;
      }
    }
    return { ends: cursors, chunks, values };
  }
}

function writePostings(writer: ByteWriter, chunks: Uint32Array, values: Uint8Array, start: number, end: number): void {
  let size = 0;
  for (let at = start, last = 0; at < end; last = chunks[at++] ?? 0) size += varintSize((chunks[at] ?? 0) - last) + 1;
  writer.varint(size);
  for (let at = start, last = 0; at < end; last = chunks[at++] ?? 0) {
    writer.varint((chunks[at] ?? 0) - last);
    writer.byte(values[at] ?? 0);
  }
}

/** The packed postings of a term, if the bucket holds it. */
export function findPostings(bucket: Uint8Array, term: Uint8Array): Uint8Array | undefined {
  const reader = new ByteReader(bucket);
  while (reader.position < bucket.length) {
    const found = reader.textEquals(term);
    const size = reader.varint();
    if (found) return bucket.subarray(reader.position, reader.position + size);
    reader.position += size;
  }
  return undefined;
}
