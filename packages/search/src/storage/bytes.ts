/** Appends to a buffer that grows as needed. */
export class ByteWriter {
  #buffer = Buffer.allocUnsafe(4096);
  #length = 0;

  byte(value: number): void {
    this.#reserve(1);
    this.#buffer[this.#length++] = value;
  }

  varint(value: number): void {
    let rest = value;
    for (; rest > 127; rest >>>= 7) this.byte((rest & 127) | 128);
    this.byte(rest);
  }

  text(value: string): void {
    const size = Buffer.byteLength(value);
    this.varint(size);
    this.#reserve(size);
    this.#length += this.#buffer.write(value, this.#length);
  }

  /** Returns a copy of what was written, and starts again. */
  take(): Uint8Array {
    const bytes = new Uint8Array(this.#buffer.subarray(0, this.#length));
    this.#length = 0;
    return bytes;
  }

  #reserve(size: number): void {
    if (this.#length + size > this.#buffer.length)
      this.#buffer = Buffer.concat([this.#buffer], 2 * (this.#length + size));
  }
}

export class ByteReader {
  position = 0;

  constructor(readonly bytes: Uint8Array) {}

  byte(): number {
    return this.bytes[this.position++] ?? 0;
  }

  varint(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.byte();
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  /** Steps over a text, and tells whether it had these bytes. */
  textEquals(expected: Uint8Array): boolean {
    const size = this.varint();
    const start = this.position;
    this.position += size;
    return size === expected.length && expected.every((byte, at) => byte === this.bytes[start + at]);
  }
}

export const varintSize = (value: number): number => (value < 128 ? 1 : Math.ceil((32 - Math.clz32(value)) / 7));

export const joinArrays = (arrays: readonly ArrayBufferView[]): Uint8Array =>
  Buffer.concat(arrays.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength)));

/** A copy, since a driver's blob may start at an offset that wider arrays cannot. */
export const alignedBuffer = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;
