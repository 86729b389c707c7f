import { CairnError } from "@x/common";
import { KeyTable } from "./key-table";
import { type Pack, valuesAt } from "./pack";
import { maxWidth, quantise } from "./quantise";
import { scanWasm } from "./scan.generated";

interface Kernel {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  dots(query: number, matrix: number, stride: number, rows: number, count: number, out: number): void;
}

/** Node's types leave this global out. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

const pageBytes = 65_536;
/** How many rows one call of the kernel scores. */
const blockRows = 4096;
/** The kernel's memory holds a block of row numbers, their dot products, the query, and then the matrix. */
const dotsAt = blockRows * 4;
const queryAt = dotsAt + blockRows * 4;
const matrixAt = queryAt + maxWidth * 2;

/** Quantised vectors in the scan kernel's memory. Rows are only ever added, so a row number stays valid. */
export class Matrix {
  readonly #kernel = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(scanWasm, "base64"))).exports;
  readonly #stride: number;
  readonly #rows: KeyTable;
  #scales = new Float32Array(0);
  size = 0;

  constructor(
    readonly width: number,
    expected: number,
  ) {
    this.#stride = Math.ceil(width / 16) * 16;
    this.#rows = new KeyTable(expected);
    this.#reserve(expected);
  }

  /** -1 for a text with no vector. */
  rowOf(key: number): number {
    return this.#rows.get(key);
  }

  add(pack: Pack): void {
    const { keys, scales, values } = pack;
    this.#reserve(this.size + keys.length);
    const memory = new Int8Array(this.#kernel.memory.buffer, matrixAt);
    const first = this.size;
    const added: number[] = [];
    for (let at = 0; at < keys.length; at++) {
      const key = keys[at] ?? 0;
      if (this.#rows.has(key)) continue;
      this.#scales[this.size] = scales[at] ?? 0;
      this.#rows.set(key, this.size++);
      added.push(at);
    }
    if (added.length === keys.length && this.#stride === this.width) memory.set(values, first * this.#stride);
    else for (const [offset, at] of added.entries()) memory.set(valuesAt(pack, at), (first + offset) * this.#stride);
  }

  /** At unit length. */
  vectorAt(row: number): Float32Array {
    const scale = this.#scales[row] ?? 0;
    const values = new Int8Array(this.#kernel.memory.buffer, matrixAt + row * this.#stride, this.width);
    return new Float32Array(values).map((value) => value * scale);
  }

  /** Gives `visit` the cosines between the query and the rows, a block at a time, with the block's place in `rows`. */
  score(query: Float32Array, rows: Int32Array, visit: (cosines: Float32Array, start: number) => void): void {
    const { buffer } = this.#kernel.memory;
    // The query is as fine as it can be while no dot product overflows 32 bits.
    const peak = Math.min(32_767, Math.floor(2 ** 31 / (128 * this.width)));
    const queryScale = quantise(query, peak, new Int16Array(buffer, queryAt, this.width));
    const [block, dots] = [new Int32Array(buffer, 0, blockRows), new Int32Array(buffer, dotsAt, blockRows)];
    const cosines = new Float32Array(Math.min(blockRows, rows.length));
    const scales = this.#scales;
    for (let start = 0; start < rows.length; start += blockRows) {
      const count = Math.min(blockRows, rows.length - start);
      block.set(rows.subarray(start, start + count));
      this.#kernel.dots(queryAt, matrixAt, this.#stride, 0, count, dotsAt);
      for (let at = 0; at < count; at++) cosines[at] = (dots[at] ?? 0) * queryScale * (scales[block[at] ?? 0] ?? 0);
      visit(cosines.subarray(0, count), start);
    }
  }

  #reserve(rows: number): void {
    if (rows <= this.#scales.length) return;
    const capacity = Math.ceil(rows * 1.05) + 1024;
    const { memory } = this.#kernel;
    const lacking = matrixAt + capacity * this.#stride - memory.buffer.byteLength;
    try {
      if (lacking > 0) memory.grow(Math.ceil(lacking / pageBytes));
    } catch (cause) {
      const message = `${rows} vectors of ${this.width} dimensions do not fit in memory, where the limit is 4 GB.`;
      throw new CairnError("storage_failed", `${message} Use a narrower model, or PostgreSQL.`, { cause });
    }
    const scales = new Float32Array(capacity);
    scales.set(this.#scales);
    this.#scales = scales;
  }
}
