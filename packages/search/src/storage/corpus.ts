import { compareText } from "@x/common";
import type { DocumentRole } from "@x/files/roles";
import type { CatalogEntry } from "./segment-writer";
import type { SegmentRow } from "./tables";

export interface CorpusDocument {
  /** Its place in `Corpus.documents`. */
  index: number;
  id: number;
  path: string;
  language: string;
  role: DocumentRole;
  nameParts: number;
  /** The ordinal of its first chunk, and the one after its last. */
  start: number;
  end: number;
  /** In terms. */
  length: number;
  /** Where its gram filter is: the place of its segment, and a range of that segment's block. */
  segment: number;
  filterStart: number;
  filterEnd: number;
}

/**
 * The shape of one generation, without its text or postings. Chunks are known by ordinals, which run through the
 * segments and leave holes where documents were removed. Statistics count only what is left.
 */
export class Corpus {
  readonly documents: CorpusDocument[] = [];
  /** The ordinal of each segment's first chunk. */
  readonly segmentStarts: number[] = [];
  /** For each ordinal, the index of its document, or -1 in a hole. */
  readonly owners: Int32Array;
  readonly lengths: Uint16Array;
  chunkCount = 0;
  totalLength = 0;
  #paths: Map<string, CorpusDocument> | undefined;
  #sorted: CorpusDocument[] | undefined;

  constructor(
    readonly segments: readonly SegmentRow[],
    catalogs: readonly CatalogEntry[][],
    lengths: readonly Uint16Array[],
  ) {
    this.lengths = new Uint16Array(lengths.reduce((sum, { length }) => sum + length, 0));
    this.owners = new Int32Array(this.lengths.length).fill(-1);
    let start = 0;
    lengths.forEach((ownLengths, segment) => {
      this.segmentStarts.push(start);
      this.lengths.set(ownLengths, start);
      this.#addSegment(segment, start, catalogs[segment] ?? []);
      start += ownLengths.length;
    });
  }

  find(path: string): CorpusDocument | undefined {
    this.#paths ??= new Map(this.documents.map((document) => [document.path, document]));
    return this.#paths.get(path);
  }

  get byPath(): readonly CorpusDocument[] {
    this.#sorted ??= this.documents.toSorted((a, b) => compareText(a.path, b.path));
    return this.#sorted;
  }

  ownerOf(ordinal: number): CorpusDocument {
    const document = this.documents[this.owners[ordinal] ?? -1];
    if (!document) throw new RangeError(`No chunk has the ordinal ${ordinal}.`);
    return document;
  }

  /** By path and line. Ordinals depend on the order of updates, so they must not settle ties. */
  compare(a: number, b: number): number {
    return compareText(this.ownerOf(a).path, this.ownerOf(b).path) || a - b;
  }

  #addSegment(segment: number, firstOrdinal: number, catalog: readonly CatalogEntry[]): void {
    const removed = new Set<number>(JSON.parse(this.segments[segment]?.removed ?? "[]"));
    let [end, filterEnd] = [firstOrdinal, 0];
    for (const [id, path, language, role, chunks, filterBytes, nameParts] of catalog) {
      const [index, start, filterStart] = [this.documents.length, end, filterEnd];
      end += chunks;
      filterEnd += filterBytes;
      if (removed.has(id)) continue;
      let length = 0;
      for (let ordinal = start; ordinal < end; ordinal++) {
        this.owners[ordinal] = index;
        length += this.lengths[ordinal] ?? 0;
      }
      this.documents.push({
        index,
        id,
        path,
        language,
        role,
        nameParts,
        start,
        end,
        length,
        segment,
        filterStart,
        filterEnd,
      });
      this.chunkCount += chunks;
      this.totalLength += length;
    }
  }
}
