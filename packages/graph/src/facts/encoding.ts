import { inflateRawSync } from "node:zlib";
import { deflate } from "@x/storage/deflate";

/** Below this size, setting up the compressor costs more time than the bytes are worth. */
const compressFrom = 4096;
const maxBytesPerNumber = 5;

/**
 * Packs JSON and lists of 32-bit integers into bytes. A number takes seven bits a byte, with its sign in the lowest,
 * so that small ones take one byte. The first byte says whether the rest is compressed.
 */
export function encode(json: unknown, lists: readonly (readonly number[])[]): Uint8Array {
  const text = JSON.stringify(json);
  const count = lists.reduce((sum, list) => sum + list.length + 1, 1);
  const bytes = Buffer.allocUnsafe(count * maxBytesPerNumber + text.length * 3);
  let length = 0;
  const write = (number: number) => {
    let rest = ((number << 1) ^ (number >> 31)) >>> 0;
    for (; rest > 127; rest >>>= 7) bytes[length++] = (rest & 127) | 128;
    bytes[length++] = rest;
  };
  write(lists.length);
  for (const list of lists) {
    write(list.length);
    for (let at = 0; at < list.length; at++) write(list[at] ?? 0);
  }
  const plain = bytes.subarray(0, length + bytes.write(text, length));
  const content = plain.length < compressFrom ? plain : deflate(plain, 1);
  // A copy, because Node's buffers are views of larger ones, which would cross threads whole.
  const packed = new Uint8Array(content.length + 1);
  packed[0] = Number(content !== plain);
  packed.set(content, 1);
  return packed;
}

/** Reads one of the lists that `encode` wrote. */
export class NumberReader {
  constructor(
    private readonly bytes: Uint8Array,
    public at: number,
    public left: number,
  ) {}

  next(): number {
    let value = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = this.bytes[this.at++] ?? 0;
      value |= (byte & 127) << shift;
    }
    this.left--;
    return (value >>> 1) ^ -(value & 1);
  }

  skip(count: number): void {
    this.left -= count;
    for (let rest = count; rest > 0; ) if ((this.bytes[this.at++] ?? 0) < 128) rest--;
  }
}

export function decode<Json>(packed: Uint8Array): { json: Json; nextList(): NumberReader } {
  const content = packed.subarray(1);
  const bytes = packed[0] ? inflateRawSync(content) : Buffer.from(content);
  const reader = new NumberReader(bytes, 0, 0);
  const lists = Array.from({ length: reader.next() }, () => {
    const count = reader.next();
    const list = new NumberReader(bytes, reader.at, count);
    reader.skip(count);
    return list;
  });
  return { json: JSON.parse(bytes.toString("utf8", reader.at)), nextList: () => lists.shift() ?? reader };
}
