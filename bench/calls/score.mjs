// Scores the call edges of a repository against labels from label.mjs or JavaLabels.java.
// Usage: node bench/calls/score.mjs EVAL_FOLDER REPOSITORY LABELS [--misses]
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const [evalFolder, root, labels, flag] = process.argv.slice(2);
if (!labels) throw new Error("Usage: node bench/calls/score.mjs EVAL_FOLDER REPOSITORY LABELS [--misses]");
const { callAccuracy } = await import(pathToFileURL(resolve(evalFolder, "metrics.mjs")));
const cairn = fileURLToPath(new URL("../../apps/cli/bin/cairn.js", import.meta.url));
const rowsOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const options = { encoding: "utf8", maxBuffer: 2 ** 29, env: { ...process.env, CAIRN_EMBEDDING_PROVIDER: "none" } };
const edges = rowsOf(execFileSync(process.execPath, [cairn, "-C", root, "export", "edges"], options));
const gold = rowsOf(readFileSync(labels, "utf8"));
const { misses, ...scores } = callAccuracy(edges, gold);
if (flag === "--misses") for (const miss of misses) console.error(JSON.stringify(miss));
console.log(`${gold.length} sites`, ...Object.entries(scores).map(([name, value]) => `${name} ${value.toFixed(3)}`));
