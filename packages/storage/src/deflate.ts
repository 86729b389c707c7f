import { deflateRawSync } from "node:zlib";

/** Raw deflate, into an array that has a buffer of its own and so crosses threads cheaply. */
export function deflate(bytes: Uint8Array, level: number): Uint8Array {
  // By default zlib clears 256 kB of tables for each call, which takes longer than compressing a small file.
  const windowBits = Math.min(15, Math.max(9, 32 - Math.clz32(bytes.length)));
  const chunkSize = Math.max(64, bytes.length >> 1);
  return new Uint8Array(deflateRawSync(bytes, { level, windowBits, memLevel: windowBits - 7, chunkSize }));
}
