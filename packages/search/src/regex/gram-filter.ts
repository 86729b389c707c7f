/**
 * A Bloom filter over every four consecutive characters of a text's ASCII words, ignoring case and counting each end
 * of a word as a character. It tells a regex search which documents cannot hold a literal, so they are never read.
 */

const bitsPerGram = 4;
const smallestBytes = 8;
const scratchBits = 1 << 20;
const wordEdge = 1;
/** The long s and the Kelvin sign match ASCII letters when case is ignored, so a text with either is always read. */
const foldingIntoAscii = [Buffer.from("\u017f"), Buffer.from("\u212a")];

function symbolOf(code: number): number {
  if ((code >= 97 && code <= 122) || code === 95 || (code >= 48 && code <= 57)) return code;
  return code >= 65 && code <= 90 ? code + 32 : wordEdge;
}

const symbols = Uint8Array.from({ length: 256 }, (_, byte) => symbolOf(byte));
let scratch: Uint8Array | undefined;

/** The hash of each distinct gram of UTF-8 text. With `isWhole`, the text's own ends count as the ends of words. */
function gramsIn(bytes: Uint8Array, isWhole: boolean): number[] {
  scratch ??= new Uint8Array(scratchBits / 8);
  const seen = scratch;
  const grams: number[] = [];
  const end = bytes.length + Number(isWhole);
  for (let at = 0, earlier = isWhole ? wordEdge : 0; at < end; at++) {
    const symbol = at < bytes.length ? (symbols[bytes[at] ?? 0] ?? 0) : wordEdge;
    const gram = (earlier << 8) | symbol;
    earlier = symbol === wordEdge ? wordEdge : gram;
    if (gram >>> 24 === 0) continue;
    const mixed = Math.imul(gram ^ (gram >>> 15), 0x9e3779b1);
    const hash = (mixed ^ (mixed >>> 15)) & (scratchBits - 1);
    const bits = seen[hash >>> 3] ?? 0;
    if (bits & (1 << (hash & 7))) continue;
    seen[hash >>> 3] = bits | (1 << (hash & 7));
    grams.push(hash);
  }
  for (const hash of grams) seen[hash >>> 3] = 0;
  return grams;
}

/** The grams that a text must have if it holds a literal. */
export const gramsOf = (literal: string): number[] => gramsIn(Buffer.from(literal), false);

export function gramFilterOf(text: Buffer): Uint8Array {
  if (foldingIntoAscii.some((character) => text.includes(character))) return Uint8Array.of(255);
  const grams = gramsIn(text, true);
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
