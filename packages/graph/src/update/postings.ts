import { inBatches, withRoom } from "@x/common";
import type { Database } from "@x/storage/sql";
import { insertRows, retireBuckets, selectBuckets, toBytes, toWords } from "./tables";

const bucketCount = 1024;
const bucketsPerWrite = 256;

/** Pairs of key and file. A whole build gathers millions, which take half the memory in a typed array. */
class Pairs {
  #words = new Int32Array(16);
  #length = 0;

  add(key: number, file: number): void {
    this.#words = withRoom(this.#words, this.#length + 2);
    this.#words[this.#length++] = key;
    this.#words[this.#length++] = file;
  }

  get words(): Int32Array {
    return this.#words.subarray(0, this.#length);
  }
}

/**
 * A stored map from hashed keys to hashed files. There are millions of pairs, too many for a row each, so they lie
 * in buckets, and an update reads and rewrites only the buckets of the keys that it touches.
 *
 * A key's low ten bits choose its bucket, which is one row: the 32-bit words `key, file, key, file…`. `replace` only
 * notes changes in memory, so `filesOf` goes on giving what the last generation stored. `save` then writes a new
 * version of each bucket that changed. The graph keeps two such maps: the files that publish a key, and the files that
 * looked it up and so must be resolved again when it changes.
 */
export class Postings {
  readonly #stored = new Map<number, Int32Array>();
  readonly #added = new Map<number, Pairs>();
  readonly #removed = new Map<number, Pairs>();
  readonly #firstBucket: number;

  constructor(
    private readonly database: Database,
    role: "publishers" | "readers",
  ) {
    this.#firstBucket = role === "publishers" ? 0 : bucketCount;
  }

  #bucketOf(key: number): number {
    return this.#firstBucket + (key & (bucketCount - 1));
  }

  /** Records that a file's keys have changed. */
  replace(file: number, before: Int32Array, after: Int32Array): void {
    const record = (changes: Map<number, Pairs>, key: number) => {
      const bucket = this.#bucketOf(key);
      (changes.get(bucket) ?? changes.set(bucket, new Pairs()).get(bucket))?.add(key, file);
    };
    const gone = new Set(before);
    for (const key of after) if (gone.size === 0 || !gone.delete(key)) record(this.#added, key);
    for (const key of gone) record(this.#removed, key);
  }

  /** The files that the last generation stored under each key. */
  async filesOf(keys: readonly number[]): Promise<Map<number, number[]>> {
    const buckets = new Set(keys.map((key) => this.#bucketOf(key)));
    await this.#load([...buckets]);
    const found = new Map(keys.map((key): [number, number[]] => [key, []]));
    for (const bucket of buckets) {
      const pairs = this.#stored.get(bucket) ?? [];
      for (let at = 0; at < pairs.length; at += 2) found.get(pairs[at] ?? 0)?.push(pairs[at + 1] ?? 0);
    }
    return found;
  }

  /** The keys that have no file left, with this generation's changes. */
  async withoutFiles(keys: readonly number[]): Promise<number[]> {
    const unused = new Set(keys);
    for (const pairs of await this.#current([...new Set(keys.map((key) => this.#bucketOf(key)))])) {
      for (let at = 0; at < pairs.length; at += 2) unused.delete(pairs[at] ?? 0);
    }
    return [...unused];
  }

  /** All pairs, with this generation's changes. */
  all(): Promise<Int32Array[]> {
    return this.#current(Array.from({ length: bucketCount }, (_, at) => this.#firstBucket + at));
  }

  async #current(buckets: readonly number[]): Promise<Int32Array[]> {
    await this.#load(buckets);
    return buckets.map((bucket) => this.#merge(bucket));
  }

  async #load(buckets: readonly number[]): Promise<void> {
    const wanted = buckets.filter((bucket) => !this.#stored.has(bucket));
    const rows = await selectBuckets(this.database, wanted);
    for (const bucket of wanted) this.#stored.set(bucket, new Int32Array());
    for (const { bucket, pairs } of rows) this.#stored.set(bucket, toWords(pairs));
  }

  #merge(bucket: number): Int32Array {
    const stored = this.#stored.get(bucket) ?? new Int32Array();
    const added = this.#added.get(bucket)?.words ?? new Int32Array();
    if (stored.length === 0) return added;
    // Two paths can share a hash, so a pair is removed once for each time that it was asked.
    const removed = new Map<number, Map<number, number>>();
    this.#removed.get(bucket)?.words.forEach((key, at, pairs) => {
      if (at % 2 === 1) return;
      const [files, file] = [removed.get(key) ?? new Map<number, number>(), pairs[at + 1] ?? 0];
      removed.set(key, files.set(file, (files.get(file) ?? 0) + 1));
    });
    const merged = new Int32Array(stored.length + added.length);
    let length = 0;
    for (let at = 0; at < stored.length; at += 2) {
      const key = stored[at] ?? 0;
      const file = stored[at + 1] ?? 0;
      const removals = removed.get(key)?.get(file);
      if (removals) removed.get(key)?.set(file, removals - 1);
      else {
        merged[length++] = key;
        merged[length++] = file;
      }
    }
    merged.set(added, length);
    return merged.subarray(0, length + added.length);
  }

  async save(generation: number): Promise<void> {
    const touched = [...new Set([...this.#added.keys(), ...this.#removed.keys()])];
    for (const buckets of inBatches(touched, bucketsPerWrite)) {
      await this.#load(buckets);
      const rows = buckets.map((bucket) => [bucket, toBytes(this.#merge(bucket)), generation] as const);
      await retireBuckets(this.database, generation, buckets);
      const filled = rows.filter(([, pairs]) => pairs.length > 0);
      await insertRows(this.database, "graph_postings", ["bucket", "pairs", "added"], filled);
    }
  }
}
