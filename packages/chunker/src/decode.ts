import { isUtf8 } from "node:buffer";

/** The text of a file, and how it was read. */
export interface DecodedText {
  /** Without a byte order mark, and with `\n` line ends. */
  text: string;
  encoding: "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";
  /** No byte order mark named the encoding, and the bytes were not valid UTF-8. */
  guessed: boolean;
}

type Encoding = DecodedText["encoding"];

const SAMPLE_LENGTH = 8192;
/** Windows-1252 differs from Latin-1 in 0x80-0x9f. Some Node releases decode it as Latin-1, hence our own table. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** Reads bytes as UTF-8, UTF-16 or Windows-1252 (Latin-1). Gives `undefined` for binary data. */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const marked = encodingByMark(buffer);
  const encoding = marked ?? guessEncoding(buffer);
  const text = decodeAs(encoding, buffer);
  if (looksBinary(text)) return undefined;
  return { text: normalizeText(text), encoding, guessed: !marked && (encoding !== "utf-8" || !isUtf8(buffer)) };
}

/** Drops a byte order mark and turns CRLF and CR into `\n`. */
export function normalizeText(text: string): string {
  const unmarked = text.replace(/^\ufeff+/, "");
  return unmarked.includes("\r") ? unmarked.replace(/\r\n?/g, "\n") : unmarked;
}

function encodingByMark(bytes: Buffer): Encoding | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? "utf-8" : undefined;
}

function guessEncoding(bytes: Buffer): Encoding {
  return guessUtf16(bytes.subarray(0, SAMPLE_LENGTH)) ?? (isMostlyUtf8(bytes) ? "utf-8" : "windows-1252");
}

/** Source code is largely ASCII, so in UTF-16 one byte of most pairs is zero, always on the same side. */
function guessUtf16(sample: Buffer): Encoding | undefined {
  if (sample.length % 2 === 1 || !sample.includes(0)) return undefined;
  let even = 0;
  let odd = 0;
  for (let at = 0; at < sample.length; at += 2) {
    if (sample[at] === 0) even += 1;
    if (sample[at + 1] === 0) odd += 1;
  }
  const asciiShare = (2 * Math.max(even, odd)) / sample.length;
  const hasLines = sample.includes(odd > even ? "\n\0" : "\0\n");
  if (asciiShare < (hasLines ? 0.3 : 0.8) || Math.min(even, odd) * 10 > Math.max(even, odd)) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

/** One stray byte should not garble every other accent in a UTF-8 file. */
function isMostlyUtf8(bytes: Buffer): boolean {
  if (isUtf8(bytes)) return true;
  const text = bytes.toString("utf8");
  let balance = 0;
  for (let at = 0; at < text.length; at += 1) {
    const code = text.charCodeAt(at);
    if (code > 0x7f) balance += code === 0xfffd ? -1 : 1;
  }
  return balance > 0;
}

function decodeAs(encoding: Encoding, bytes: Buffer): string {
  if (encoding === "utf-8") return bytes.toString("utf8");
  if (encoding !== "windows-1252") return new TextDecoder(encoding).decode(bytes);
  return bytes.toString("latin1").replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
}

/** Text may hold a rare NUL or control character, as in a string literal. Binary data is full of them. */
function looksBinary(text: string): boolean {
  const length = Math.min(text.length, SAMPLE_LENGTH);
  let suspicion = 0;
  for (let at = 0; at < length; at += 1) {
    const code = text.charCodeAt(at);
    if (code === 0) suspicion += 10;
    else if (code < 7 || (code > 13 && code < 32 && code !== 26 && code !== 27)) suspicion += 1;
  }
  return suspicion > 2 && suspicion > length / 20;
}
