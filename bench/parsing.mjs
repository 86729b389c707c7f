// How much of each repository fails to parse, and what chunking costs beside a bare parse.
// Usage: node bench/parsing.mjs REPOSITORY...
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { decodeText } from "@x/chunker";
import { chunkParsed, parseFile } from "@x/chunker/internal";
import { Language, Parser } from "web-tree-sitter";

const SOURCE = /\.(?:c|h|cc|cpp|rs|py|js|ts|go|java)$/;
const parsers = new Map();

async function bareParser(language) {
  const wasm = new URL(`../packages/chunker/grammars/tree-sitter-${language}.wasm.gz`, import.meta.url);
  if (!parsers.has(language))
    parsers.set(language, new Parser().setLanguage(await Language.load(gunzipSync(readFileSync(wasm)))));
  return parsers.get(language);
}

function errorLength(node) {
  if (node.type === "ERROR") return node.text.length;
  return node.hasError ? node.children.reduce((sum, child) => sum + errorLength(child), 0) : 0;
}

async function measure(root) {
  const sum = { length: 0, bareErrors: 0, errors: 0, bareMs: 0, parseMs: 0, chunkMs: 0 };
  const timed = async (key, work) => {
    const before = process.cpuUsage();
    const result = await work();
    const { user, system } = process.cpuUsage(before);
    sum[key] += (user + system) / 1000;
    return result;
  };
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const text = entry.isFile() && SOURCE.test(path) && decodeText(readFileSync(path))?.text;
    if (!text) continue;
    const parsed = await timed("parseMs", () => parseFile({ path, text }));
    await timed("chunkMs", () => chunkParsed(parsed));
    const parser = await bareParser(parsed.language);
    const tree = await timed("bareMs", () => parser.parse(text));
    sum.length += text.length;
    sum.bareErrors += errorLength(tree.rootNode);
    sum.errors += parsed.root ? errorLength(parsed.root) : text.length;
    tree.delete();
  }
  return sum;
}

const rows = {};
for (const root of process.argv.slice(2)) {
  const { length, bareErrors, errors, bareMs, parseMs, chunkMs } = await measure(root);
  const percent = (part) => Number(((100 * part) / length).toFixed(2));
  const perMegabyte = (ms) => Math.round((ms * 1e6) / length);
  rows[basename(root)] = {
    "errors, bare %": percent(bareErrors),
    "errors %": percent(errors),
    "bare ms/MB": perMegabyte(bareMs),
    "parse ms/MB": perMegabyte(parseMs),
    "chunk ms/MB": perMegabyte(chunkMs),
  };
}
console.table(rows);
