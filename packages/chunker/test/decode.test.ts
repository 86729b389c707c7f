import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText } from "../src/index";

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
