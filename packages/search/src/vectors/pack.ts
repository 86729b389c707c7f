import { crc32 } from "node:zlib";
import { quantise } from "./quantise";

/** Vectors that are stored and read together. Vector `i` at unit length is its `width` values times `scales[i]`. */
export interface Pack {
  width: number;
  keys: Float64Array;
  scales: Float32Array;
  values: Int8Array;
}

/** Format 1 is three little-endian arrays: float64 keys, float32 scales and int8 values. */
export const packFormat = 1;

export interface PackBlobs {
  keys: Uint8Array;
  scales: Uint8Array;
  vectors: Uint8Array;
}

const emptyPack = (width: number, count: number): Pack => ({
  width,
  keys: new Float64Array(count),
  scales: new Float32Array(count),
  values: new Int8Array(count * width),
});

export const valuesAt = ({ values, width }: Pack, at: number) => values.subarray(at * width, (at + 1) * width);

export function packVectors(width: number, keys: readonly number[], vectors: readonly Float32Array[]): Pack {
  const pack = emptyPack(width, keys.length);
  pack.keys.set(keys);
  vectors.forEach((vector, at) => {
    pack.scales[at] = quantise(vector, 127, valuesAt(pack, at));
  });
  return pack;
}

/** One pack of the vectors that `keep` accepts. */
export function mergePacks(width: number, packs: readonly Pack[], keep: (key: number) => boolean): Pack {
  const kept = packs.flatMap((pack) => [...pack.keys].flatMap((key, at) => (keep(key) ? [{ pack, key, at }] : [])));
  const merged = emptyPack(width, kept.length);
  kept.forEach(({ pack, key, at }, to) => {
    merged.keys[to] = key;
    merged.scales[to] = pack.scales[at] ?? 0;
    merged.values.set(valuesAt(pack, at), to * width);
  });
  return merged;
}

const bytesOf = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

export const toBlobs = ({ keys, scales, values }: Pack): PackBlobs => ({
  keys: bytesOf(keys),
  scales: bytesOf(scales),
  vectors: bytesOf(values),
});

/** Copies, since a blob need not be aligned. */
export const keysFromBlob = (blob: Uint8Array) => new Float64Array(new Uint8Array(blob).buffer);

export const fromBlobs = (width: number, { keys, scales, vectors }: PackBlobs): Pack => ({
  width,
  keys: keysFromBlob(keys),
  scales: new Float32Array(new Uint8Array(scales).buffer),
  values: new Int8Array(vectors.buffer, vectors.byteOffset, vectors.byteLength),
});

export const checksumOf = (model: string, { keys, scales, vectors }: PackBlobs): number =>
  [model, keys, scales, vectors].reduce<number>((sum, part) => crc32(part, sum), 0);
