import { checkArgument, normalizeText } from "@x/common";
import { analyse } from "chardet";
import { isUtf8 } from "./platform/node";

/** The text of a file, and how it was read. */
export interface DecodedText {
  /** Without a byte order mark, and with `\n` line ends. */
  text: string;
  /** `windows-1252` stands for any encoding outside Unicode. When the file has another one, `codePage` names it. */
  encoding: "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";
  /** The name of an encoding that `encoding` has no value for, as `TextDecoder` spells it: `shift_jis`, `koi8-r`. */
  codePage?: string;
  /** No byte order mark named the encoding, and the bytes were not valid UTF-8. */
  guessed: boolean;
}

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

const SAMPLE_LENGTH = 8192;
/** chardet gives this confidence to every multi-byte encoding that the bytes merely do not rule out. */
const NO_EVIDENCE = 10;
/** chardet knows these, but `TextDecoder` cannot read them. */
const UNREADABLE = /^(UTF-32|ISO-2022-(KR|CN))/;

/** Reads bytes as UTF-8, UTF-16 or a code page such as Windows-1252 or Shift-JIS. Gives `undefined` for binary data. */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  checkArgument(ArrayBuffer.isView(bytes), "The argument of decodeText", "a Uint8Array", bytes);
  const buffer = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const marked = encodingByMark(buffer);
  const unicode = marked ?? unmarkedUtf16(buffer) ?? (isMostlyUtf8(buffer) ? "utf-8" : undefined);
  if (looksBinary(decodeAs(unicode ?? "latin1", buffer.subarray(0, SAMPLE_LENGTH * 4)))) return undefined;
  const name = unicode ?? guessCodePage(buffer);
  const encoding = unicode ?? "windows-1252";
  return {
    text: normalizeText(decodeAs(name, buffer)),
    encoding,
    ...(name !== encoding && { codePage: name }),
    guessed: !marked && (encoding !== "utf-8" || !isUtf8(buffer)),
  };
}

function guessCodePage(bytes: Uint8Array): string {
  const best = analyse(bytes).find(({ name, confidence }) => confidence > NO_EVIDENCE && !UNREADABLE.test(name));
  return new TextDecoder(best?.name ?? "windows-1252").encoding;
}

function decodeAs(encoding: string, bytes: Uint8Array): string {
  if (encoding === "utf-8") return utf8.decode(bytes);
  const decoder = new TextDecoder(encoding);
  // Unless it is streaming, Node 20 decodes Windows-1252 as Latin-1, which loses curly quotes and the euro sign.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

function encodingByMark(bytes: Uint8Array): DecodedText["encoding"] | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? "utf-8" : undefined;
}

/**
 * Source code is largely ASCII, so in UTF-16 one byte of most pairs is zero, always on the same side. chardet knows
 * UTF-16 only by its byte order mark, and misread 100 of 100 source files that were saved without one.
 */
function unmarkedUtf16(bytes: Uint8Array): DecodedText["encoding"] | undefined {
  const sample = bytes.subarray(0, SAMPLE_LENGTH);
  if (sample.length % 2 === 1 || !sample.includes(0)) return undefined;
  const zerosAt = (side: number) => sample.filter((byte, at) => byte === 0 && at % 2 === side).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  const asciiShare = (2 * Math.max(even, odd)) / sample.length;
  const hasLines = decodeAs("latin1", sample).includes(odd > even ? "\n\0" : "\0\n");
  if (asciiShare < (hasLines ? 0.3 : 0.8) || Math.min(even, odd) * 10 > Math.max(even, odd)) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

/**
 * One stray byte should not garble the rest of a UTF-8 file. chardet misread 100 of 100 source files that had one such
 * byte and a few other characters outside ASCII.
 */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  if (isUtf8(bytes)) return true;
  const beyondAscii = utf8.decode(bytes).replace(/[^\x80-\uffff]+/g, "");
  return beyondAscii.replaceAll("\ufffd", "").length * 2 > beyondAscii.length;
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
