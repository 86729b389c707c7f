import { CairnError } from "@x/common";
import { maxWidth, quantise } from "./quantise";
import { scanWasm } from "./scan.generated";

interface Exports {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  dots(query: number, matrix: number, stride: number, rows: number, count: number, out: number): void;
}

/** Node's types leave this global out. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Exports };
};

const pageBytes = 65_536;
/** The most rows that one call of `dots` scores. */
export const blockRows = 4096;
/** The memory holds a block of row numbers, their dot products, the query, and then the rows. */
const dotsAt = blockRows * 4;
const queryAt = dotsAt + blockRows * 4;
const rowsAt = queryAt + maxWidth * 2;

/** Rows of int8 values in the memory of `scan.wat`, which multiplies them by a query with SIMD instructions. */
export class Kernel {
  readonly #exports = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(scanWasm, "base64"))).exports;
  readonly #stride: number;

  constructor(private readonly width: number) {
    this.#stride = Math.ceil(width / 16) * 16;
  }

  reserve(rows: number): void {
    const { memory } = this.#exports;
    const lacking = rowsAt + rows * this.#stride - memory.buffer.byteLength;
    try {
      if (lacking > 0) memory.grow(Math.ceil(lacking / pageBytes));
    } catch (cause) {
      const message = `${rows} vectors of ${this.width} dimensions do not fit in memory, where the limit is 4 GB.`;
      throw new CairnError("storage_failed", `${message} Use a narrower model, or PostgreSQL.`, { cause });
    }
  }

  /** Writes one or more vectors to consecutive rows. */
  write(firstRow: number, values: Int8Array): void {
    const { width } = this;
    const memory = new Int8Array(this.#exports.memory.buffer, rowsAt + firstRow * this.#stride);
    if (this.#stride === width) memory.set(values);
    else
      for (let row = 0; row * width < values.length; row++) {
        memory.set(values.subarray(row * width, (row + 1) * width), row * this.#stride);
      }
  }

  read(row: number): Int8Array {
    return new Int8Array(this.#exports.memory.buffer, rowsAt + row * this.#stride, this.width);
  }

  /** Returns the factor that gives the stored query unit length. */
  setQuery(query: Float32Array): number {
    // The query is as fine as it can be while no dot product overflows 32 bits.
    const peak = Math.min(32_767, Math.floor(2 ** 31 / (128 * this.width)));
    return quantise(query, peak, new Int16Array(this.#exports.memory.buffer, queryAt, this.width));
  }

  /** The query's dot product with each of at least one row. The next call overwrites the result. */
  dots(rows: Int32Array): Int32Array {
    const { buffer } = this.#exports.memory;
    new Int32Array(buffer, 0, blockRows).set(rows);
    this.#exports.dots(queryAt, rowsAt, this.#stride, 0, rows.length, dotsAt);
    return new Int32Array(buffer, dotsAt, rows.length);
  }
}
