/**
 * The packed outlines of all files, in memory that threads share. Unpacked, the outlines of a large repository take
 * many times the size of its text, so each thread unpacks only those that its lookups lead to.
 */
import { compareText, groupBy } from "@x/common";
import { hashText } from "../facts/hash";
import type { Outline } from "../facts/model";
import { unpackOutline } from "../facts/unpack";
import type { Catalogue, LookupRequest, OutlineSource } from "../resolve/catalogue";
import { firstFrom, nearest } from "../resolve/paths";

/** Sending this to a thread copies only the paths. A file is known by its place among them. */
export interface SharedOutlines {
  /** Sorted. */
  paths: readonly string[];
  bytes: Uint8Array;
  /** Where the bytes of each file start, and lastly where they all end. */
  offsets: Float64Array;
  /** Sorted numbers that each hold a hashed key and then a file, so the files that publish a key lie together. */
  publishers: Float64Array;
}

/** The 53 bits of a number have room for a key of 32 and a file of 21. */
const maxFiles = 2 ** 21;
const firstEntryOf = (key: number) => (key >>> 0) * maxFiles;

const sharedNumbers = (count: number) => new Float64Array(new SharedArrayBuffer(8 * count));

/** `postings` are lists of the words `key, file, key, file…`, where a file is the hash of its path. */
export function shareOutlines(
  outlines: ReadonlyMap<string, Uint8Array>,
  postings: readonly Int32Array[],
): SharedOutlines {
  const files = [...outlines].sort(([a], [b]) => compareText(a, b));
  const offsets = sharedNumbers(files.length + 1);
  const bytes = new Uint8Array(new SharedArrayBuffer(files.reduce((sum, [, packed]) => sum + packed.length, 0)));
  for (const [file, [, packed]] of files.entries()) {
    bytes.set(packed, offsets[file]);
    offsets[file + 1] = (offsets[file] ?? 0) + packed.length;
  }
  const paths = files.map(([path]) => path);
  const filesByHash = groupBy([...paths.keys()], (file) => hashText(paths[file] ?? ""));
  const entries: number[] = [];
  for (const pairs of postings) {
    for (let at = 0; at < pairs.length; at += 2) {
      for (const file of filesByHash.get(pairs[at + 1] ?? 0) ?? []) entries.push(firstEntryOf(pairs[at] ?? 0) + file);
    }
  }
  const publishers = sharedNumbers(entries.length);
  publishers.set(Float64Array.from(entries).sort());
  return { paths, bytes, offsets, publishers };
}

/** Fills a catalogue from shared outlines, as its lookups ask for them. */
export class SharedSource implements OutlineSource {
  /** How many declarations and terms have been unpacked, which is a measure of the memory in use. */
  size = 0;
  /** The keys whose publishers are all in the catalogue. */
  readonly #completeKeys = new Set<number>();
  readonly #loaded: (Outline | undefined)[];

  constructor(
    private readonly shared: SharedOutlines,
    private readonly catalogue: Catalogue,
  ) {
    this.#loaded = new Array(shared.paths.length);
  }

  outlineOf(path: string): Outline {
    return this.#load(firstFrom(this.shared.paths, path, (one) => one));
  }

  covers({ key, scope, name, near }: LookupRequest): true {
    if (this.#completeKeys.has(key)) return true;
    const { publishers, paths } = this.shared;
    const first = firstEntryOf(key);
    const entries = publishers.subarray(placeOf(publishers, first), placeOf(publishers, first + maxFiles));
    if (near && entries.length > near.limit) {
      const chosen = nearest(entries, near.from, near.limit, (entry) => paths[entry - first] ?? "");
      // A file that is listed through a colliding hash took the place of one that counts.
      if (chosen.every((entry) => this.catalogue.isPublishedBy(this.#load(entry - first).path, scope, name)))
        return true;
    }
    for (const entry of entries) this.#load(entry - first);
    this.#completeKeys.add(key);
    return true;
  }

  #load(file: number): Outline {
    let outline = this.#loaded[file];
    if (outline) return outline;
    const { paths, bytes, offsets } = this.shared;
    outline = unpackOutline(paths[file] ?? "", bytes.subarray(offsets[file], offsets[file + 1]));
    this.#loaded[file] = outline;
    this.catalogue.add(outline);
    this.size += outline.declarations.length + outline.terms.length;
    return outline;
  }
}

/** The place of the first number that is not less than `wanted`. */
function placeOf(sorted: Float64Array, wanted: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}
