/**
 * A Bloom filter over every four consecutive characters of a text's ASCII words, ignoring case and counting each end
 * of a word as a character. It tells a regex search which documents cannot hold a literal, so they are never read.
 */

const bitsPerGram = 4;
const smallestBytes = 8;
const scratchBits = 1 << 20;
const wordEdge = 1;
/** The long s and the Kelvin sign match ASCII letters when case is ignored, so a text with either is always read. */
const foldsIntoAscii = /[\u017f\u212a]/;

function symbolOf(code: number): number {
  if ((code >= 97 && code <= 122) || code === 95 || (code >= 48 && code <= 57)) return code;
  return code >= 65 && code <= 90 ? code + 32 : wordEdge;
}

let scratch: Uint8Array | undefined;

/** The hash of each distinct gram. */
export function gramsOf(text: string): number[] {
  scratch ??= new Uint8Array(scratchBits / 8);
  const seen = scratch;
  const grams: number[] = [];
  for (let at = 0, earlier = 0; at < text.length; at++) {
    const symbol = symbolOf(text.charCodeAt(at));
    const gram = (earlier << 8) | symbol;
    earlier = symbol === wordEdge ? wordEdge : gram;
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
  if (foldsIntoAscii.test(text)) return Uint8Array.of(255);
  const grams = gramsOf(` ${text} `);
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
