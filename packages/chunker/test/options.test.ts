import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { CairnError, chunkFile, decodeText } from "../src/index";
import { cuts, samples } from "./helpers";

const warnings = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
const countWords = (text) => text.match(/\S+/g)?.length ?? 0;
const oven = `class Oven:
    def heat(self):
        self.on = True
        return self.on

    def cool(self):
        self.on = False
        return self.on
`;

describe("maxTokens", () => {
  test("a class that is over it splits into its methods", async () => {
    expect(await cuts("a.py", oven, { maxTokens: 16, countTokens: countWords })).toEqual(["1-8 class Oven"]);
    expect(await cuts("a.py", oven, { maxTokens: 15, countTokens: countWords })).toEqual([
      "1-1 class Oven",
      "2-4 method Oven.heat",
      "6-8 method Oven.cool",
    ]);
  });

  test("a long line is cut between words, and is not counted whole for each piece", async () => {
    const text = "word ".repeat(2000).trim();
    const countTokens = vi.fn(countWords);
    const { chunks } = await chunkFile({ path: "a.txt", text, maxTokens: 20, countTokens });
    expect(chunks.map((chunk) => chunk.text.trim())).toEqual(Array(100).fill("word ".repeat(20).trim()));
    expect(countTokens.mock.calls.join("").length).toBeLessThan(text.length * 20);
  });

  test("holds with no counter, by an estimate", async () => {
    expect(await cuts("a.py", oven, { maxTokens: 30 })).toHaveLength(3);
  });

  test("holds for any text and counter, and loses nothing", async () => {
    const counters = [countWords, (text) => [...text].length, (text) => ([...text].length >> 2) + (text.length % 2)];
    const files = fc.constantFrom(
      ...Object.entries(samples).slice(0, 4),
      ["a.md", "# A\n\nb c\n"],
      ["a.sql", "SELECT 1;\n"],
    );
    const noise = fc.array(fc.constantFrom("😀", "a", " ", "\n", "漢字", "}", "f(x);"), { maxLength: 80 });
    const holds = async ([path, start], rest, countTokens, maxTokens) => {
      const { text, chunks } = await chunkFile({ path, text: start + rest.join(""), maxTokens, countTokens });
      const uncovered = text.split("");
      for (const chunk of chunks) {
        expect(countTokens(chunk.text)).toBeLessThanOrEqual(maxTokens);
        expect(chunk.text.isWellFormed()).toBe(true);
        expect(
          text
            .split("\n")
            .slice(chunk.startLine - 1, chunk.endLine)
            .join("\n"),
        ).toContain(chunk.text.trimEnd());
        uncovered.fill("", chunk.startOffset, chunk.endOffset);
      }
      expect(uncovered.join("").trim()).toBe("");
    };
    const property = fc.asyncProperty(
      files,
      noise,
      fc.constantFrom(...counters),
      fc.integer({ min: 1, max: 40 }),
      holds,
    );
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test("a character that is over it by itself is kept, and reported", async () => {
    const { chunks, diagnostics } = await chunkFile({
      path: "a",
      text: "a😀",
      maxTokens: 1,
      countTokens: Buffer.byteLength,
    });
    expect(chunks.map(({ text }) => text)).toEqual(["a", "😀"]);
    expect(diagnostics).toEqual([{ startLine: 1, endLine: 1, message: "one character is over maxTokens by itself" }]);
  });
});

test.each([
  ["python", "a.py", "python"],
  ["Python", "a.py", "python"],
  [".py", "a.py", "python"],
  ["tsx", "a.tsx", "typescript"],
  ["typescriptreact", "a.tsx", "typescript"],
])("the language %s overrides the path", async (language, sample, expected) => {
  const file = await chunkFile({ path: "snippet.go", text: samples[sample], language });
  expect([file.language, file.diagnostics, file.notices]).toEqual([expected, [], undefined]);
  expect(file.chunks.flatMap(({ definitions }) => definitions)).toContain("bake");
});

test("a chunk's hash is that of its text, wherever the text stands", async () => {
  const { chunks } = await chunkFile({ path: "b.py", text: `\ufeffimport os\n\n${oven}`.replaceAll("\n", "\r\n") });
  expect(chunks[1].hash).toBe(createHash("sha256").update(oven.trimEnd()).digest("hex"));
});

test.each([
  [{ max_tokens: 5 }, "unknown_option", 'Did you mean "maxTokens"?'],
  [{ mtime: 5 }, "unknown_option", 'no option "mtime"'],
  [{ language: "klingon" }, "unknown_language", '"klingon"'],
  [{ countTokens: countWords }, "unused_option", "without maxTokens"],
])("%o changes no chunk, is a notice each time, and a warning once", async (extra, code, words) => {
  const input = { path: "a.py", text: oven };
  warnings.mockClear();
  const notices = [{ code, message: expect.stringContaining(words) }];
  for (const _ of [1, 2])
    expect(await chunkFile({ ...input, ...extra })).toEqual({ ...(await chunkFile(input)), notices });
  expect(warnings).toHaveBeenCalledOnce();
});

test.each([
  [{ path: undefined }, "path must be a string, but it is undefined."],
  [{ text: Buffer.from("a") }, "decodeText"],
  [{ maxTokens: 0 }, "maxTokens must be"],
  [{ maxTokens: 5, countTokens: async () => 1 }, "but it is a Promise"],
  [{ maxTokens: 5, countTokens: () => [1] }, "but it is an Array"],
  [{ grammars: [{ language: "x" }] }, "grammars[0].wasm"],
  [{ extensions: null }, "extensions must be"],
  [{ wasm: new Uint8Array() }, "wasm must be"],
])("%o is refused with a code", async (wrong, words) => {
  const error = await chunkFile({ path: "a.py", text: oven, ...wrong }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "invalid_input", message: expect.stringContaining(words) });
});

test("so are a missing argument, and a counter that fails", async () => {
  await expect(chunkFile()).rejects.toBeInstanceOf(CairnError);
  expect(() => decodeText("text")).toThrow(CairnError);
  const failing = chunkFile({ path: "a", text: "a", maxTokens: 1, countTokens: () => JSON.parse("{") });
  await expect(failing).rejects.toMatchObject({ code: "invalid_input", cause: expect.any(SyntaxError) });
});

test("WASM that cannot be loaded is named, and a later call can still load it", async () => {
  const input = { path: "a.lua", text: samples["a.lua"] };
  const missing = { code: "missing_dependency", message: expect.stringContaining(".wasm.gz") };
  await expect(chunkFile({ ...input, wasm: "no/such/folder" })).rejects.toMatchObject({
    ...missing,
    cause: { code: "ENOENT" },
  });
  await expect(chunkFile({ ...input, wasm: () => Buffer.from("<!doctype html>") })).rejects.toMatchObject(missing);
  expect((await chunkFile({ ...input, wasm: new URL("../grammars", import.meta.url) })).diagnostics).toEqual([]);
});
