import { fileURLToPath } from "node:url";
import { parseFile } from "@x/chunker/internal";
import { expect, test } from "vitest";
import { samples } from "../../chunker/test/helpers";
import { buildGraph } from "../src";
import { prepareWith } from "../src/facts/prepare";
import { languages } from "../src/languages";
import { resolvePrepared } from "../src/resolve/resolve-sources";

const graphOf = (files) => buildGraph(Object.entries(files).map(([path, text]) => ({ path, text })));

test.each([
  ["sh", "fire() {\n  :\n}\n", "bake", 5],
  ["swift", "func fire(_ heat: Int) {}\n", "Oven.bake", 6],
  ["scala", "object Kiln { def fire[T](heat: T) = 1 }\n", "Oven.bake", 6],
  ["dart", "void fire(int heat) {}\n", "Oven.bake", 7],
  ["ex", "defmodule Kiln do def fire(heat), do: heat end\n", "Oven.bake", 6],
  ["lua", "function kiln.fire(heat) end\n", "Oven.bake", 5],
  ["m", "@implementation Kiln - (void)fire:(int)heat {} @end\n", "Oven.bake", 6],
  ["zig", "pub fn fire(heat: u8) void {}\n", "Oven.bake", 6],
])("a call in .%s is ambiguous, with the definitions of its name in that language", async (end, kiln, caller, line) => {
  const graph = await graphOf({
    [`a.${end}`]: samples[`a.${end}`],
    [`kiln.${end}`]: kiln,
    "b.py": "def fire(): pass\n",
  });
  expect((await graph.definition("bake")).symbols.map(({ qualifiedName }) => qualifiedName)).toEqual([caller]);
  const calls = [];
  for await (const edge of graph.edges()) if (edge.kind === "calls") calls.push(edge);
  expect(calls.filter(({ state }) => state === "resolved")).toEqual([]);
  expect(calls.filter(({ name }) => name === "fire")).toMatchObject([
    { state: "ambiguous", line, candidates: [{ path: `kiln.${end}`, line: 1 }] },
  ]);
  const { coverage } = await graph.callers(`kiln.${end}:fire`);
  expect(coverage.gaps).toContainEqual(expect.objectContaining({ path: `a.${end}`, line, reason: "ambiguous" }));
});

test("no answer about the uses of such a language is complete, even when the name occurs nowhere else", async () => {
  const graph = await graphOf({
    "View.swift": "class View: Base {\n  override func viewDidLoad() {}\n}\n",
    "a.sh": "stop() { :; }\n",
  });
  for (const name of ["viewDidLoad", "stop"]) {
    for (const query of ["callers", "callees", "references", "impact"]) {
      expect((await graph[query](name)).coverage.complete, `${query} ${name}`).toBe(false);
    }
  }
  expect((await graph.deps("View.swift")).coverage.complete).toBe(false);
});

test("a grammar that a host registers gets symbols and calls with no further data", async () => {
  const wasm = fileURLToPath(new URL("../../chunker/grammars/tree-sitter-python.wasm.gz", import.meta.url));
  const grammars = [{ language: "starlark", wasm, extensions: [".bzl"], units: { function_definition: "function" } }];
  const source = { path: "a.bzl", text: "def rule():\n    native.glob()\ndef glob():\n    pass\n", generated: false };
  const parsed = await parseFile({ ...source, grammars });
  const [{ symbols, edges }] = resolvePrepared(languages, [prepareWith(languages, { ...source, parsed })]);
  expect(symbols.map(({ name }) => name)).toEqual(["a.bzl", "rule", "glob"]);
  expect(edges.filter(({ kind }) => kind === "calls")).toMatchObject([
    { state: "ambiguous", candidates: [symbols[2].id] },
  ]);
});
