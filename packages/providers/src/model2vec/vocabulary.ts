const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const CLOSING_BRACE = 0x7d;
const ZERO = 0x30;
const NINE = 0x39;

/** The shortest entry, `"a":1,`, bounds how many a file can hold. */
const MIN_ENTRY_BYTES = 6;

/**
 * The `"vocab": { piece: id }` object of a tokenizer file, as a hash table of offsets into the file's bytes.
 * `JSON.parse` would make a string and a property for each of some 60,000 pieces, which takes longer than a search.
 */
export interface Vocabulary {
  idOf(piece: string): number | undefined;
  pieces(): string[];
  /** The file's JSON with the vocabulary left out. */
  rest: string;
}

/** Undefined when the file has no such object, as with Unigram tokenizers. */
export function scanVocabulary(file: Buffer): Vocabulary | undefined {
  const start = findVocabulary(file);
  if (start === undefined) return undefined;
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(file.length / MIN_ENTRY_BYTES)));
  const escaped = new Map<string, number>();
  const end = indexEntries(file, start, slots, escaped);
  const mask = slots.length - 1;
  return {
    idOf(piece) {
      const key = Buffer.from(piece);
      for (let slot = key.reduce(mix, 0) & mask; slots[slot]; slot = (slot + 1) & mask) {
        const offset = slots[slot] ?? 0;
        const matches = file[offset + key.length] === QUOTE && key.every((byte, i) => byte === file[offset + i]);
        if (matches && !key.includes(QUOTE)) return readId(file, offset + key.length);
      }
      return escaped.get(piece);
    },
    pieces: () => Object.keys(JSON.parse(file.toString("utf8", start - 1, end + 1))),
    rest: file.toString("utf8", 0, start) + file.toString("utf8", end),
  };
}

const mix = (hash: number, byte: number): number => (Math.imul(hash, 0x2f0b4c47) + byte * 0x9e37) | 0;

/** The offset just after the object's opening brace. */
function findVocabulary(file: Buffer): number | undefined {
  for (let at = file.indexOf('"vocab"'); at >= 0; at = file.indexOf('"vocab"', at + 1)) {
    const opening = /^"vocab"\s*:\s*\{/.exec(file.toString("latin1", at, at + 64));
    if (opening) return at + opening[0].length;
  }
  return undefined;
}

/** Fills the tables, and returns the offset of the closing brace. */
function indexEntries(file: Buffer, start: number, slots: Int32Array, escaped: Map<string, number>): number {
  const mask = slots.length - 1;
  const length = file.length;
  for (let at = start, entries = 0; at < length && entries < mask; at++) {
    if (file[at] === CLOSING_BRACE) return at;
    if (file[at] !== QUOTE) continue;
    const offset = at + 1;
    let hash = 0;
    let plain = true;
    for (at = offset; at < length && file[at] !== QUOTE; at++) {
      hash = mix(hash, file[at] ?? 0);
      if (file[at] !== BACKSLASH) continue;
      plain = false;
      at++;
    }
    if (plain) {
      let slot = hash & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = offset;
      entries++;
    } else escaped.set(JSON.parse(file.toString("utf8", offset - 1, at + 1)), readId(file, at));
  }
  throw new Error("the tokenizer's vocabulary is cut short");
}

/** The first whole number after an offset. */
function readId(file: Buffer, offset: number): number {
  let id: number | undefined;
  for (let at = offset; at < file.length; at++) {
    const byte = file[at] ?? 0;
    if (byte >= ZERO && byte <= NINE) id = (id ?? 0) * 10 + byte - ZERO;
    else if (id !== undefined) break;
  }
  return id ?? 0;
}
