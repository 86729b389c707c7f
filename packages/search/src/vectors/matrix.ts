import { blockRows, Kernel } from "./kernel";
import { KeyTable } from "./key-table";
import { type Pack, valuesAt } from "./pack";

/** Quantised vectors in memory, by key. Rows are only ever added, so a row number stays valid. */
export class Matrix {
  readonly #kernel: Kernel;
  readonly #rows: KeyTable;
  #scales = new Float32Array(0);
  size = 0;

  constructor(
    readonly width: number,
    expected: number,
  ) {
    this.#kernel = new Kernel(width);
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
    const first = this.size;
    const added: number[] = [];
    for (let at = 0; at < keys.length; at++) {
      const key = keys[at] ?? 0;
      if (this.#rows.has(key)) continue;
      this.#scales[this.size] = scales[at] ?? 0;
      this.#rows.set(key, this.size++);
      added.push(at);
    }
    if (added.length === keys.length) this.#kernel.write(first, values);
    else for (const [offset, at] of added.entries()) this.#kernel.write(first + offset, valuesAt(pack, at));
  }

  /** At unit length. */
  vectorAt(row: number): Float32Array {
    const scale = this.#scales[row] ?? 0;
    return new Float32Array(this.#kernel.read(row)).map((value) => value * scale);
  }

  /** Gives `visit` the cosines between the query and the rows, a block at a time, with the block's place in `rows`. */
  score(query: Float32Array, rows: Int32Array, visit: (cosines: Float32Array, start: number) => void): void {
    const queryScale = this.#kernel.setQuery(query);
    const cosines = new Float32Array(Math.min(blockRows, rows.length));
    const scales = this.#scales;
    for (let start = 0; start < rows.length; start += blockRows) {
      const block = rows.subarray(start, start + blockRows);
      const dots = this.#kernel.dots(block);
      const count = block.length;
      for (let at = 0; at < count; at++) cosines[at] = (dots[at] ?? 0) * queryScale * (scales[block[at] ?? 0] ?? 0);
      visit(cosines.subarray(0, count), start);
    }
  }

  #reserve(rows: number): void {
    if (rows <= this.#scales.length) return;
    const capacity = Math.ceil(rows * 1.05) + 1024;
    this.#kernel.reserve(capacity);
    const scales = new Float32Array(capacity);
    scales.set(this.#scales);
    this.#scales = scales;
  }
}
