/**
 * A Bloom filter over every four consecutive ASCII word characters of a text, ignoring case. It tells a regex
 * search which documents cannot hold a literal, so that they are never read.
 */

const bitsPerGram = 4;
const smallestBytes = 8;
const scratchBits = 1 << 20;

function fold(code: number): number {
  if ((code >= 97 && code <= 122) || code === 95 || (code >= 48 && code <= 57)) return code;
  if (code >= 65 && code <= 90) return code + 32;
  // The long s and the Kelvin sign are the only other characters that match ASCII letters when case is ignored.
  if (code === 0x17f) return 115;
  return code === 0x212a ? 107 : 0;
}

let scratch: Uint8Array | undefined;

/** The hash of each distinct gram. */
export function gramsOf(text: string): number[] {
  scratch ??= new Uint8Array(scratchBits / 8);
  const seen = scratch;
  const grams: number[] = [];
  for (let at = 0, gram = 0; at < text.length; at++) {
    const symbol = fold(text.charCodeAt(at));
    gram = symbol === 0 ? 0 : (gram << 8) | symbol;
    if (gram >>> 24 === 0) continue;
    const mixed = Math.imul(gram ^ (gram >>> 15), 0x9e3779b1);
    const hash = (mixed ^ (mixed >>> 15)) & (scratchBits - 1);
    if (hasBit(seen, hash)) continue;
    setBit(seen, hash);
    grams.push(hash);
  }
  for (const hash of grams) seen[hash >>> 3] = 0;
  return grams;
}

export function gramFilterOf(text: string): Uint8Array {
  const grams = gramsOf(text);
  const filter = new Uint8Array(Math.max(smallestBytes, Math.ceil((grams.length * bitsPerGram) / 8)));
  for (const hash of grams) setBit(filter, hash % (filter.length * 8));
  return filter;
}

export const mayHold = (filter: Uint8Array, grams: readonly number[]): boolean =>
  grams.every((hash) => hasBit(filter, hash % (filter.length * 8)));

const hasBit = (bits: Uint8Array, at: number) => ((bits[at >>> 3] ?? 0) & (1 << (at & 7))) !== 0;

function setBit(bits: Uint8Array, at: number): void {
  bits[at >>> 3] = (bits[at >>> 3] ?? 0) | (1 << (at & 7));
}
