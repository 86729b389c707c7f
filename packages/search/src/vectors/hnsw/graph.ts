import { KeyTable } from "../key-table";
import type { NativeIndex } from "./library";

const links = 24;
const efConstruction = 128;

/** An HNSW graph over texts rather than chunks, so that it outlives generations. A node's label is its position. */
export class Graph {
  readonly #labels: KeyTable;

  constructor(
    readonly index: NativeIndex,
    readonly keys: number[],
  ) {
    this.#labels = KeyTable.of(keys);
  }

  static empty(index: NativeIndex, capacity: number): Graph {
    index.initIndex(Math.max(capacity, 1), links, efConstruction);
    return new Graph(index, []);
  }

  has(key: number): boolean {
    return this.#labels.has(key);
  }

  add(key: number, vector: Float32Array): void {
    const label = this.keys.length;
    if (label === this.index.getMaxElements()) this.index.resizeIndex(Math.ceil(label * 1.1) + 1024);
    this.index.addPoint(Array.from(vector), label);
    this.keys.push(key);
    this.#labels.set(key, label);
  }

  /** The keys of about the nearest `count` texts. */
  nearest(query: Float32Array, count: number): number[] {
    const found = Math.min(count, this.keys.length);
    this.index.setEf(found);
    return this.index.searchKnn(Array.from(query), found).neighbors.map((label) => this.keys[label] ?? 0);
  }
}
