import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText } from "../src/index";
import { nodesOf } from "./helpers";

const text = "class Till {\n  // café\n}\n";

test.each([
  ["utf-8", false, Buffer.from(text)],
  ["utf-8", false, Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
  ["utf-16le", false, Buffer.from(`\ufeff${text}`, "utf16le")],
  ["utf-16be", false, Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ["utf-16le", true, Buffer.from(text, "utf16le")],
  ["utf-16be", true, Buffer.from(text, "utf16le").swap16()],
  ["windows-1252", true, Buffer.from(text.replaceAll("\n", "\r"), "latin1")],
])("reads %s (guessed: %s)", (encoding, guessed, bytes) => {
  expect(decodeText(bytes)).toEqual({ text, encoding, guessed });
});

test("reads Windows punctuation, an empty file, and UTF-8 with one stray byte", () => {
  expect(decodeText(Uint8Array.of(0x93, 0x80, 0x94)).text).toBe("“€”");
  expect(decodeText(new Uint8Array()).text).toBe("");
  expect(decodeText(Buffer.concat([Buffer.from("窯の温度"), Uint8Array.of(0xff)])).text).toBe("窯の温度\ufffd");
});

test("tells binary data from text with a rare NUL", () => {
  expect(decodeText(Buffer.alloc(8000, Buffer.from([0x47, 0, 0xff, 0x10])))).toBeUndefined();
  expect(decodeText(Buffer.alloc(100))).toBeUndefined();
  expect(decodeText(Buffer.from(`${text.repeat(20)}"\0"`))).toBeDefined();
});

test("any bytes give well-formed text with \\n line ends, or nothing", () => {
  const property = fc.property(fc.uint8Array(), (bytes) => {
    const decoded = decodeText(bytes)?.text ?? "";
    return decoded.isWellFormed() && !decoded.includes("\r");
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

const shiftJis = (hex) =>
  Buffer.concat([Buffer.from("void run() {\n  // "), Buffer.from(hex, "hex"), Buffer.from("\n  save();\n}\n")]);
/** "ファイルを読み込む機能" and "表". The last byte of each is that of a backslash. */
const [sentence, oneCharacter] = ["837483408343838b82f093c782dd8d9e82de8b40945c", "955c"].map(shiftJis);

test("reads Shift-JIS, and names it", () => {
  expect(decodeText(sentence)).toMatchObject({
    text: "void run() {\n  // ファイルを読み込む機能\n  save();\n}\n",
    codePage: "shift_jis",
    guessed: true,
  });
});

test.each(["a.c", "a.cc"])("in %s, a Shift-JIS comment does not swallow the next line, however short", async (path) => {
  for (const bytes of [sentence, oneCharacter]) {
    const calls = (await nodesOf(path, decodeText(bytes).text)).filter(({ type }) => type === "call_expression");
    expect(calls.map(({ text, startLine }) => [text, startLine])).toEqual([["save()", 3]]);
  }
});
