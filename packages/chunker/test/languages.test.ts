import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { chunkFile } from "../src/index";
import { chunkerFingerprint, languageOf } from "../src/internal";
import { cuts, samples } from "./helpers";

test.each([
  ["a.rs", "rust", "kiln::fire", "Oven", "pub fn bake(heat: u8) -> u8", ["heat: u8"]],
  ["a.py", "python", "kiln.fire", "Oven", "def bake(heat)", ["heat"]],
  ["a.js", "javascript", "kiln", "Oven", "Oven.prototype.bake = function (heat)", ["heat"]],
  ["a.ts", "typescript", "kiln", "Oven", "bake(heat: number)", ["heat: number"]],
  ["a.tsx", "typescript", "kiln", undefined, "export const bake = (heat: number)", ["heat: number"]],
  ["a.c", "c", "kiln.h", undefined, "static char *bake(int heat)", ["int heat"]],
  ["a.cpp", "cpp", "kiln", "Oven", "template <class T> T& Oven<T>::bake(int heat)", ["int heat"]],
  ["a.go", "go", "kiln", "Oven", "func (o *Oven[T]) bake(heat int)", ["heat int"]],
  ["a.java", "java", "kiln.Fire", "Oven", "void bake(int heat)", ["int heat"]],
  ["a.cs", "csharp", "kiln.Fire", "Oven", "void bake(int heat)", ["int heat"]],
  ["a.rb", "ruby", "kiln", "Oven", "def bake(heat)", ["heat"]],
  ["a.php", "php", "kiln\\Fire", "Oven", "public function bake($heat)", ["$heat"]],
  ["a.kt", "kotlin", "kiln.fire", "Oven", "fun bake(heat: Int)", ["heat: Int"]],
  ["a.sh", "bash", "kiln.sh", undefined, "bake()", []],
  ["a.swift", "swift", "Kiln", "Oven", "func bake(heat: Int)", ["heat: Int"]],
  ["a.scala", "scala", "kiln.Fire", "Oven", "def bake(heat: Int)", ["heat: Int"]],
  ["a.dart", "dart", "kiln.dart", "Oven", "void bake(int heat)", ["int heat"]],
  ["a.lua", "lua", "kiln", "Oven", "function Oven:bake(heat)", ["heat"]],
  ["a.m", "objc", "Kiln.h", "Oven", "- (void)bake:(int)heat", [":(int)heat"]],
  ["a.zig", "zig", "kiln", "Oven", "pub fn bake(heat: u8) void", ["heat: u8"]],
])(
  "%s: a function carries its scope, signature, parameters and doc",
  async (path, language, module, scope, signature, parameters) => {
    const file = await chunkFile({ path, text: samples[path], maxUnitLines: 3 });
    expect(file).toMatchObject({ language, imports: [module], diagnostics: [] });
    const chunk = file.chunks.find(({ symbol }) => symbol === "bake");
    expect(chunk).toMatchObject({ signature, parameters, doc: "Bakes it.", definitions: ["bake"] });
    expect(chunk.scope).toBe(scope);
    expect(chunk.kind).toBe(scope ? "method" : "function");
    expect(chunk.text).toContain("Bakes it");
  },
);

test.each([
  ["oven.h", "struct oven { int heat; }; /* see Oven::bake */", "c"],
  ["oven.h", "struct KILN_PUBLIC Oven : Heater { void bake(); };", "cpp"],
  ["oven.h", "#include <vector>\n", "cpp"],
  ["bin/deploy", "#!/usr/bin/env python3\n", "python"],
  ["src\\Makefile", "", "make"],
  ["oven.h", "@interface Oven : NSObject\n@end\n", "objc"],
  ["fit.m", "function y = fit(x)\n", "text"],
  ["A.YML", "", "yaml"],
  ["constructor", "", "text"],
])("%s with %j is %s", (path, text, language) => expect(languageOf(path, text)).toBe(language));

const wasm = fileURLToPath(new URL("../grammars/tree-sitter-python.wasm.gz", import.meta.url));
const starlark = { language: "starlark", wasm, extensions: [".bzl"], units: { function_definition: "function" } };
const rule = "def rule():\n    a()\n    b()\n";

test("a host registers a grammar and maps extensions with plain data", async () => {
  const options = structuredClone({ grammars: [starlark], extensions: { BUILD: "starlark", ".cgi": "python" } });
  for (const path of ["a.bzl", "x/BUILD", "a.cgi"])
    expect(await cuts(path, rule, options)).toEqual(["1-3 function rule"]);
  expect(await cuts("a.bzl", rule)).toEqual(["1-3 text"]);
});

test("a grammar that is missing or is not a grammar is refused by name", async () => {
  for (const bad of ["missing.wasm", fileURLToPath(import.meta.url)]) {
    const attempt = cuts("a.bzl", rule, { grammars: [{ ...starlark, wasm: bad }] });
    await expect(attempt).rejects.toMatchObject({ code: "invalid_config", value: bad });
  }
});

test("the fingerprint follows the options", () => {
  expect(chunkerFingerprint({ maxUnitLines: 100 })).toBe(chunkerFingerprint());
  const variants = [{}, { pieceLines: 30 }, { grammars: [starlark] }, { extensions: { ".x": "c" } }];
  expect(new Set(variants.map(chunkerFingerprint)).size).toBe(4);
});

test("in Elixir, a call of def is a definition", async () => {
  const { chunks, imports } = await chunkFile({ path: "a.ex", text: samples["a.ex"], maxUnitLines: 3 });
  expect(imports).toEqual(["Kiln.Fire"]);
  expect(chunks.find(({ symbol }) => symbol === "bake")).toMatchObject({
    scope: "Oven",
    startLine: 4,
    doc: "Bakes it.",
  });
});
