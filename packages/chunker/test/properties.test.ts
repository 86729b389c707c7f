import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { chunkFile } from "../src/index";
import { parseFile } from "../src/internal";
import { copyByCursor } from "../src/parse/copy-by-cursor";
import { copyFromMemory } from "../src/parse/copy-from-memory";
import { descendants, samples } from "./helpers";

vi.mock("../src/parse/copy-from-memory", { spy: true });

const sources = {
  ...samples,
  "a.md": readFileSync(new URL("../README.md", import.meta.url), "utf8").slice(0, 600),
  "a.rst": "Oven\n====\n\nText.\n\n---\nUse\n---\n",
  Makefile: "all:\n\tcc a.c\n\n\tcc b.c\n",
};
const noise = [
  "{",
  "}",
  "(",
  ")",
  '"',
  "/*",
  "\n",
  "\n\n",
  "\r\n",
  " ",
  "🔥",
  "\n#if A\n",
  "\n#else\n",
  "\n#endif\n",
  " API_X ",
  "cfg_x! {",
  "x".repeat(300),
];

/** Copies of a sound file, with random damage. */
const damaged = (source) =>
  fc
    .tuple(
      fc.integer({ min: 1, max: 4 }),
      fc.array(fc.tuple(fc.nat(), fc.nat(8), fc.constantFrom(...noise)), { maxLength: 6 }),
    )
    .map(([copies, edits]) =>
      edits.reduce((text, [place, cut, insert]) => {
        const at = place % text.length;
        return text.slice(0, at) + insert + text.slice(at + cut);
      }, source.repeat(copies)),
    );

const sizes = fc.record(
  {
    maxUnitLines: fc.integer({ min: 1, max: 12 }),
    pieceLines: fc.integer({ min: 1, max: 8 }),
    overlapLines: fc.nat(9),
    mergeLines: fc.nat(5),
    maxChars: fc.integer({ min: 2, max: 400 }),
  },
  { requiredKeys: [] },
);

test.each(Object.keys(sources))("%s: chunks cover the text, keep to the cap and repeat exactly", async (path) => {
  const property = fc.asyncProperty(damaged(sources[path]), sizes, async (source, options) => {
    const file = await chunkFile({ path, text: source, ...options });
    const { text, chunks } = file;
    const lineAt = (offset) => text.slice(0, offset).split("\n").length;
    const uncovered = text.split("");
    for (const { startOffset, endOffset } of chunks) uncovered.fill(" ", startOffset, endOffset);
    expect(uncovered.join("").trim()).toBe("");
    const isSound = (chunk) =>
      chunk.text === text.slice(chunk.startOffset, chunk.endOffset) &&
      chunk.text.trim() !== "" &&
      chunk.text.length <= (options.maxChars ?? 12_000) &&
      chunk.startLine === lineAt(chunk.startOffset) &&
      chunk.endLine === lineAt(chunk.endOffset);
    expect(chunks.filter((chunk) => !isSound(chunk))).toEqual([]);
    expect(new Set(chunks.map(({ id }) => id)).size).toBe(chunks.length);
    expect(await chunkFile({ path, text: source, ...options })).toEqual(file);
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

test("an edit to one function leaves the identities and text of the others alone", async () => {
  const chunksOf = async (lengths) => {
    const text = lengths.map((lines, at) => `def f${at}():\n${"    step()\n".repeat(lines)}`).join("\n");
    return (await chunkFile({ path: "a.py", text })).chunks;
  };
  const length = fc.integer({ min: 2, max: 150 });
  const property = fc.asyncProperty(
    fc.array(length, { minLength: 2, maxLength: 5 }),
    length,
    async (lengths, edited) => {
      const others = (chunks) => chunks.filter(({ symbol }) => symbol !== "f0").map(({ id, text }) => [id, text]);
      expect(others(await chunksOf(lengths.with(0, edited)))).toEqual(others(await chunksOf(lengths)));
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 30 });
});

test.each(Object.keys(samples))(
  "%s: the tree read from memory equals the one read through the cursor",
  async (path) => {
    // Some mangled text sends a grammar past the limit on steps, and leaves no tree to compare.
    const nodesIn = ({ root }) => (root ? descendants(root) : []);
    const flatten = async (text) =>
      nodesIn(await parseFile({ path, text })).map((node) =>
        [
          node.type,
          node.field,
          node.isNamed,
          node.isError,
          node.hasError,
          node.startOffset,
          node.endOffset,
          node.children.length,
        ].join(),
      );
    const property = fc.asyncProperty(damaged(samples[path]), async (text) => {
      vi.mocked(copyFromMemory).mockClear();
      const fast = await flatten(text);
      fc.pre(fast.length > 0);
      expect(copyFromMemory).toHaveBeenCalled();
      await vi.mocked(copyFromMemory).withImplementation(
        (tree, _memory, _tables, lines, maxDepth) => copyByCursor(tree, lines, maxDepth),
        async () => expect(fast).toEqual(await flatten(text)),
      );
    });
    await fc.assert(property, { seed: 4, numRuns: 60 });
  },
);
