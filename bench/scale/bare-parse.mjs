// Parses every file of the eight graph languages on all cores and does nothing else: the floor for any indexer.
// Usage: node bench/scale/bare-parse.mjs ROOT
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import { gunzipSync } from "node:zlib";
import { languageOf } from "@x/chunker/internal";
import { Language, Parser } from "web-tree-sitter";

const languages = new Set(["rust", "python", "javascript", "typescript", "c", "cpp", "go", "java"]);

async function parseShare({ files, next }) {
  await Parser.init();
  const parsers = new Map();
  for (let at = Atomics.add(next, 0, 1); at < files.length; at = Atomics.add(next, 0, 1)) {
    const text = readFileSync(files[at], "utf8");
    const grammar = files[at].endsWith(".tsx") ? "tsx" : languageOf(files[at], text);
    if (!parsers.has(grammar)) {
      const wasm = new URL(`../../packages/chunker/grammars/tree-sitter-${grammar}.wasm.gz`, import.meta.url);
      parsers.set(grammar, new Parser().setLanguage(await Language.load(gunzipSync(readFileSync(wasm)))));
    }
    parsers.get(grammar).parse(text).delete();
  }
}

if (isMainThread) {
  const files = readdirSync(process.argv[2], { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && languages.has(languageOf(entry.name)))
    .map((entry) => join(entry.parentPath, entry.name));
  const next = new Int32Array(new SharedArrayBuffer(4));
  for (let n = 0; n < availableParallelism(); n += 1)
    new Worker(new URL(import.meta.url), { workerData: { files, next } });
} else await parseShare(workerData);
