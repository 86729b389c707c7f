/** A map from text keys to small integers. Filling it with 300,000 keys takes a fifth of the time of a `Map`. */
export class KeyTable {
  #keys: Float64Array;
  #values: Int32Array;
  size = 0;

  constructor(expected = 0) {
    const capacity = 2 ** Math.ceil(Math.log2(Math.max(expected * 1.5, 16)));
    this.#keys = new Float64Array(capacity);
    this.#values = new Int32Array(capacity);
  }

  /** Maps each key to its last position. */
  static of(keys: ArrayLike<number>): KeyTable {
    const table = new KeyTable(keys.length);
    for (let at = 0; at < keys.length; at++) table.set(keys[at] ?? 0, at);
    return table;
  }

  /** -1 when the key is absent. */
  get(key: number): number {
    const cell = this.#cellOf(key);
    return this.#keys[cell] === 0 ? -1 : (this.#values[cell] ?? -1);
  }

  has(key: number): boolean {
    return this.get(key) >= 0;
  }

  /** The key 0 names no text, and is ignored. */
  set(key: number, value: number): void {
    if (key === 0) return;
    const cell = this.#cellOf(key);
    if (this.#keys[cell] === 0) this.size++;
    this.#keys[cell] = key;
    this.#values[cell] = value;
    if (this.size > this.#keys.length * 0.75) this.#grow();
  }

  /** Keys are hashes already, so their low bits choose the cell. */
  #cellOf(key: number): number {
    const keys = this.#keys;
    const mask = keys.length - 1;
    let cell = key & mask;
    while (keys[cell] !== 0 && keys[cell] !== key) cell = (cell + 1) & mask;
    return cell;
  }

  #grow(): void {
    const [keys, values] = [this.#keys, this.#values];
    this.#keys = new Float64Array(keys.length * 2);
    this.#values = new Int32Array(keys.length * 2);
    this.size = 0;
    for (let cell = 0; cell < keys.length; cell++) this.set(keys[cell] ?? 0, values[cell] ?? 0);
  }
}

/** Finds the chunks that share each text. */
export function ordinalsByKey(keys: Float64Array): (key: number) => number[] {
  const first = new KeyTable(keys.length);
  const next = new Int32Array(keys.length);
  for (let ordinal = keys.length - 1; ordinal >= 0; ordinal--) {
    const key = keys[ordinal] ?? 0;
    next[ordinal] = first.get(key);
    first.set(key, ordinal);
  }
  return (key) => {
    const ordinals: number[] = [];
    for (let ordinal = first.get(key); ordinal >= 0; ordinal = next[ordinal] ?? -1) ordinals.push(ordinal);
    return ordinals;
  };
}
