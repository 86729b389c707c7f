// Measures the graph as a library: CPU time to build, update, save and load that of a folder, in memory.
// It also checks that the updated and the loaded graph have the edges of a fresh build.
// Usage: node bench/graph-alone.mjs FOLDER
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "@x/chunker";
import { buildGraph, loadGraph } from "@x/graph";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Usage: node bench/graph-alone.mjs FOLDER");

const paths = readdirSync(folder, { recursive: true }).filter((path) => !/(^|\/)(\.|node_modules\/)/.test(path));
const sources = paths.flatMap((path) => {
  const stats = lstatSync(join(folder, path));
  const decoded = stats.isFile() && stats.size < 300_000 && decodeText(readFileSync(join(folder, path)));
  return decoded ? { path, text: decoded.text } : [];
});

async function timed(label, work) {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  console.log(`${label}: ${Math.round((user + system) / 1000)} ms`);
  return result;
}

async function digestOf(graph) {
  const digest = createHash("sha256");
  for await (const edge of graph.edges()) digest.update(JSON.stringify(edge));
  return digest.digest("hex");
}

const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
console.log(`${sources.length} files, ${megabytes(sources.reduce((sum, { text }) => sum + text.length, 0))}`);
const built = await timed("build", () => buildGraph(sources));
const fresh = await digestOf(built);
const saved = await timed("save", () => built.save());
console.log(`saved: ${megabytes(saved.length)}`);
const graph = await timed("load", () => loadGraph(saved));
assert.equal(await digestOf(graph), fresh);

const [[busiest]] = [...(await graph.fileUsage())].sort((a, b) => b[1] - a[1]);
const file = sources.find(({ path }) => path === busiest);
const changes = {
  "move its lines": { add: [{ ...file, text: file.text.replace("\n", "\n\n") }] },
  "remove it": { remove: [file.path] },
  "restore it": { add: sources },
};
console.log(`the most used file: ${file.path}`);
for (const [label, change] of Object.entries(changes)) {
  const { resolved } = await timed(label, () => graph.update(change));
  await timed(`  ${resolved} resolved; the first query`, () => graph.outline(file.path));
}
assert.equal(await digestOf(graph), fresh);
console.log("The loaded and the updated graph equal a fresh build.");
