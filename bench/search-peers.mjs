// Cairn beside Semble, on the same repositories and model: quality, and the CPU time of indexing and of a warm query.
// Usage: node bench/search-peers.mjs EVAL_FOLDER MODEL_FOLDER PYTHON [--whole]   (PYTHON has `semble` and `tokenizers<1`)
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createEmbedder } from "@x/providers";
import { ask, cpuMs, loadSuite, mean, openFreshIndex, percentile } from "./search/suite.mjs";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { whole: { type: "boolean" } } });
const [evalFolder, modelFolder, python] = positionals;
const model = resolve(modelFolder);
const embedder = await createEmbedder({ model });

async function cairn(root, queries) {
  const before = cpuMs();
  const index = await openFreshIndex(root, { embedder: async () => embedder });
  await index.update();
  const indexMs = cpuMs() - before;
  const asked = await index.read(({ search }) => ask(search, queries), { vectors: true });
  await index.close();
  return { ...asked, indexMs };
}

/** In a scratch home, so that it finds no cached index and leaves nothing behind. */
function semble(root, queries) {
  const home = mkdtempSync(join(tmpdir(), "semble-"));
  const env = { PATH: process.env.PATH, HOME: home, HF_HUB_OFFLINE: "1", HF_HUB_DISABLE_TELEMETRY: "1" };
  const script = fileURLToPath(new URL("search/run_semble.py", import.meta.url));
  try {
    return JSON.parse(execFileSync(python, [script], { env, input: JSON.stringify({ root, model, queries }) }));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

const rows = {};
for (const { name, root, queries, score } of await loadSuite(evalFolder, values)) {
  rows[name] = {};
  for (const engine of [cairn, semble]) {
    const { answers, indexMs, queryMs } = await engine(root(), queries);
    rows[name][`${engine.name} ndcg`] = score(answers);
    rows[name][`${engine.name} index s`] = indexMs / 1000;
    rows[name][`${engine.name} query ms`] = percentile(queryMs, 0.5);
  }
}
const measured = Object.values(rows);
rows.mean = Object.fromEntries(Object.keys(measured[0]).map((key) => [key, mean(measured.map((row) => row[key]))]));
for (const row of Object.values(rows)) for (const key of Object.keys(row)) row[key] = Number(row[key].toFixed(3));
console.table(rows);
