import { expect, test } from "vitest";
import { chunkFile } from "../src/index";
import { cuts } from "./helpers";

const python = (name, lines, indent = "") => `${indent}def ${name}():\n${`${indent}    step()\n`.repeat(lines - 1)}`;

test("100 lines stay whole with their comment and decorator, and 101 split into named, overlapping pieces", async () => {
  expect(await cuts("a.py", `A = 4\n# Why.\n@cached\n${python("whole", 100)}${python("long", 101)}long()\n`)).toEqual([
    "1-1 block A",
    "2-103 function whole",
    "104-143 function long",
    "139-178 function long",
    "174-204 function long",
    "205-205 block",
  ]);
});

test("a short class stays whole and a long one splits into its members", async () => {
  const oven = (lines) => `class Oven:\n    heat = 1\n${python("bake", lines, "    ")}${python("cool", lines, "    ")}`;
  const { chunks } = await chunkFile({ path: "a.py", text: oven(5) });
  expect(chunks).toMatchObject([{ symbol: "Oven", definitions: ["Oven", "heat", "bake", "cool"] }]);
  expect(await cuts("a.py", oven(60))).toEqual(["1-2 class Oven", "3-62 method Oven.bake", "63-122 method Oven.cool"]);
});

test("small neighbours merge and keep their names", async () => {
  const text = python("a", 2) + python("b", 2) + python("c", 3);
  expect(await cuts("a.py", text)).toEqual(["1-4 block", "5-7 function c"]);
  expect((await chunkFile({ path: "a.py", text })).chunks[0].definitions).toEqual(["a", "b"]);
  expect(await cuts("a.py", text, { mergeLines: 0 })).toHaveLength(3);
});

test("functions are found inside a long closure, an object and a wrapping call", async () => {
  const body = "{\n  a();\n  b();\n}";
  const text = `(function () {\nexports.up = function () ${body};\nconst api = {\ndown() ${body},\nleft: () => ${body},\n};\nconst View = memo(() => ${body});\n})();\n`;
  expect(await cuts("a.js", text, { maxUnitLines: 6 })).toEqual([
    "1-1 block",
    "2-5 function up",
    "6-6 block api",
    "7-10 method api.down",
    "11-15 function api.left",
    "16-20 function View",
  ]);
});

test("offsets count UTF-16 units, and every line end gives the same lines", async () => {
  for (const end of ["\n", "\r\n", "\r"]) {
    const { chunks } = await chunkFile({
      path: "a.py",
      text: `# 窯🔥${end}${end}def fire(): pass${end}`,
      mergeLines: 0,
    });
    expect(chunks[1]).toMatchObject({ symbol: "fire", startLine: 3, startOffset: 7, text: "def fire(): pass" });
  }
});

test("a line over the cap is cut, and nothing is lost", async () => {
  const text = `BLOB = "${"🔥".repeat(10_000)}"`;
  const { chunks } = await chunkFile({ path: "a.py", text, maxChars: 1001 });
  expect(chunks.map((chunk) => chunk.text).join("")).toBe(text);
  for (const chunk of chunks) expect(chunk.text.length <= 1001 && chunk.text.isWellFormed()).toBe(true);
});

test("broken source keeps its sound functions and reports the damage", async () => {
  const file = await chunkFile({ path: "a.py", text: `${python("good", 3)}\nx = ) 1\n` });
  expect(file.chunks[0].symbol).toBe("good");
  expect(file.diagnostics).toEqual([{ startLine: 5, endLine: 5, message: "syntax error" }]);
});

test("past a limit a file gets plain chunks and says why, and the next file parses", async () => {
  const deep = await chunkFile({ path: "a.js", text: `x = ${"[".repeat(20_000)}${"]".repeat(20_000)}` });
  expect(deep.diagnostics[0].message).toMatch(/nests deeper than 1000/);
  const slow = await chunkFile({ path: "a.js", text: "a;".repeat(50_000), maxParseStepsPerChar: 1 });
  expect(slow.diagnostics[0].message).toMatch(/steps/);
  expect(slow.chunks[0].kind).toBe("text");
  expect(await cuts("a.js", "function f() {}")).toEqual(["1-1 function f"]);
});

test("text that makes the lexer rescan is given up, but a long block of comments is not", async () => {
  const rescanned = await chunkFile({ path: "a.rs", text: 'r#"'.repeat(30_000) });
  expect(rescanned.diagnostics[0].message).toMatch(/steps/);
  const commented = `def f():\n${"    # an old line of code that someone could not part with\n".repeat(500)}    pass\n`;
  expect((await chunkFile({ path: "a.py", text: commented })).diagnostics).toEqual([]);
});

test("nesting just inside the limit does not overflow the stack", async () => {
  const text = `${"function f() {\n".repeat(490)}${"}\n".repeat(490)}`;
  expect((await chunkFile({ path: "a.js", text })).diagnostics).toEqual([]);
});

test("a size that makes no sense is refused", async () => {
  await expect(cuts("a.txt", "a", { pieceLines: 0 })).rejects.toThrow(/pieceLines is 0/);
});

test("Markdown splits by heading, but not in front matter or code", async () => {
  const text = "---\n# no\n---\n# Oven\n```sh\n# no\n```\n## Use ##\nText.\n\nCare\n----\n# Kiln\n";
  expect(await cuts("a.md", text)).toEqual([
    "1-3 text",
    "4-7 section Oven",
    "8-9 section Oven.Use",
    "11-12 section Oven.Care",
    "13-13 section Kiln",
  ]);
});

test("reStructuredText splits by heading", async () => {
  expect(await cuts("a.rst", "====\nOven\n====\n\nUse\n===\nText.\n")).toEqual([
    "1-3 section Oven",
    "5-7 section Oven.Use",
  ]);
});

const notebook = {
  cells: [
    { outputs: [{ data: { "image/png": "iVBOR", source: "leak" } }], source: ["%time\n", 'def loss(): "é"'] },
    { source: "# Notes" },
  ],
};

test("a notebook's cells keep the file's line numbers, without outputs", async () => {
  const text = JSON.stringify(notebook, null, 1);
  const file = await chunkFile({ path: "fit.ipynb", text });
  expect(file.chunks.map((chunk) => chunk.text)).toEqual(['%time\ndef loss(): "é"', "# Notes"]);
  expect(text.split("\n")[file.chunks[0].endLine - 1]).toContain("def loss");
  expect(file.text).not.toMatch(/iVBOR|leak/);
});

test("a notebook on one line is cited on that line, and a broken one is plain text", async () => {
  const { chunks } = await chunkFile({ path: "fit.ipynb", text: JSON.stringify(notebook) });
  expect(chunks).toMatchObject([{ startLine: 1, endLine: 1, text: '%time def loss(): "é" # Notes' }]);
  expect((await chunkFile({ path: "fit.ipynb", text: '{"cells": [' })).diagnostics[0].message).toMatch(
    /not a valid notebook/,
  );
});
