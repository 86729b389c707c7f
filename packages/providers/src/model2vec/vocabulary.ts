// The `"vocab": { piece: id }` object of a tokenizer file is read through a hash table of offsets into the file's
// bytes. The table is saved in the cache folder and loaded as it is, so a query parses no vocabulary. For 30,000 pieces,
// `JSON.parse` alone takes 46 ms of CPU, against 11 ms for loading the whole tokenizer this way.

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const CLOSING_BRACE = 0x7d;
const ZERO = 0x30;
const NINE = 0x39;

/** The shortest entry, `"a":1,`, bounds how many a file can hold. */
const MIN_ENTRY_BYTES = 6;

export interface Vocabulary {
  idOf(piece: string): number | undefined;
  pieces(): string[];
  /** The file's JSON with the vocabulary left out. */
  rest: string;
  /** The slots, then the offset of the closing brace. A slot is a piece's offset, negated if it has escapes. */
  table: Int32Array;
}

/** Undefined when the file has no such object, as with Unigram tokenizers. `saved` is an earlier `table`'s bytes. */
export function readVocabulary(file: Buffer, saved?: Uint8Array): Vocabulary | undefined {
  const start = findVocabulary(file);
  if (start === undefined) return undefined;
  const size = 2 ** Math.ceil(Math.log2(file.length / MIN_ENTRY_BYTES));
  const table = new Int32Array(size + 1);
  const slots = table.subarray(0, size);
  if (saved?.length === table.byteLength) new Uint8Array(table.buffer).set(saved);
  else table[size] = indexEntries(file, start, slots);
  const end = table[size] ?? start;
  return {
    idOf: (piece) => lookUp(file, slots, piece),
    pieces: () => Object.keys(JSON.parse(file.toString("utf8", start - 1, end + 1))),
    rest: file.toString("utf8", 0, start) + file.toString("utf8", end),
    table,
  };
}

/** The offset just after the object's opening brace. */
function findVocabulary(file: Buffer): number | undefined {
  for (let at = file.indexOf('"vocab"'); at >= 0; at = file.indexOf('"vocab"', at + 1)) {
    const opening = /^"vocab"\s*:\s*\{/.exec(file.toString("latin1", at, at + 64));
    if (opening) return at + opening[0].length;
  }
  return undefined;
}

/** Fills the slots, and returns the offset of the closing brace. */
function indexEntries(file: Buffer, start: number, slots: Int32Array): number {
  const mask = slots.length - 1;
  for (let at = start, entries = 0; at < file.length && entries < mask; at++) {
    if (file[at] === CLOSING_BRACE) return at;
    if (file[at] !== QUOTE) continue;
    const offset = at + 1;
    at = closingQuote(file, offset);
    const written = file.subarray(offset, at);
    const escaped = written.includes(BACKSLASH);
    let slot = hashOf(escaped ? Buffer.from(decode(file, offset, at)) : written) & mask;
    while (slots[slot]) slot = (slot + 1) & mask;
    slots[slot] = escaped ? -offset : offset;
    entries++;
  }
  throw new Error("the tokenizer's vocabulary is cut short");
}

function lookUp(file: Buffer, slots: Int32Array, piece: string): number | undefined {
  const key = Buffer.from(piece);
  const mask = slots.length - 1;
  for (let slot = hashOf(key) & mask; slots[slot]; slot = (slot + 1) & mask) {
    const entry = slots[slot] ?? 0;
    const offset = Math.abs(entry);
    const end = closingQuote(file, offset);
    const matches =
      entry < 0
        ? decode(file, offset, end) === piece
        : end - offset === key.length && key.every((byte, index) => byte === file[offset + index]);
    if (matches) return readId(file, end);
  }
  return undefined;
}

/** The FNV-1a hash. Saved tables depend on it, so a change needs a new name for their cache folder. */
function hashOf(bytes: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ (bytes[index] ?? 0), 0x01000193);
  return hash;
}

function closingQuote(file: Buffer, offset: number): number {
  let at = offset;
  while (at < file.length && file[at] !== QUOTE) at += file[at] === BACKSLASH ? 2 : 1;
  return at;
}

const decode = (file: Buffer, offset: number, end: number): string =>
  JSON.parse(file.toString("utf8", offset - 1, end + 1));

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
