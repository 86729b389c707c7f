import { createRequire } from "node:module";

/** The part of hnswlib-node's index that is used here. It takes arrays, not typed arrays. */
export interface NativeIndex {
  initIndex(capacity: number, links: number, efConstruction: number): void;
  readIndex(file: string): Promise<unknown>;
  writeIndex(file: string): Promise<unknown>;
  resizeIndex(capacity: number): void;
  getMaxElements(): number;
  addPoint(vector: number[], label: number): void;
  setEf(ef: number): void;
  searchKnn(query: number[], count: number): { neighbors: number[] };
}

export type NativeIndexClass = new (space: "ip", width: number) => NativeIndex;

/** Undefined when the optional addon is absent, or was not compiled for this Node. */
export function loadHnswlib(): NativeIndexClass | undefined {
  try {
    return createRequire(import.meta.url)("hnswlib-node").HierarchicalNSW;
  } catch {
    return undefined;
  }
}
