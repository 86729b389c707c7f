// CPU time of the static embedder: a cold query, and many chunks of real code.
//   node bench/embed.mjs MODEL_FOLDER CODE_FOLDER [CHUNKS]
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CHUNK_LENGTH = 660;
const SOURCE_FILE = /\.(ts|tsx|js|py|go|rs|java|c|h|cc|cpp|md)$/;
const COLD_RUNS = 15;

const [model, codeFolder, count = 300_000] = process.argv.slice(2);

async function cpuMs(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function load() {
  const { createEmbedder } = await import("@x/providers");
  return createEmbedder({ model });
}

function readChunks() {
  const chunks = [];
  for (const entry of readdirSync(codeFolder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile() || !SOURCE_FILE.test(entry.name) || chunks.length >= count) continue;
    const bytes = readFileSync(join(entry.parentPath, entry.name));
    for (let end = CHUNK_LENGTH; end <= bytes.length && chunks.length < count; end += CHUNK_LENGTH) {
      chunks.push(bytes.toString("utf8", end - CHUNK_LENGTH, end));
    }
  }
  return chunks;
}

if (!codeFolder) {
  console.log(await cpuMs(async () => (await load()).embed(["how are failed requests retried"], { kind: "query" })));
} else {
  const coldRun = () => Number(execFileSync(process.execPath, [fileURLToPath(import.meta.url), model]));
  const cold = Array.from({ length: COLD_RUNS }, coldRun).sort((a, b) => a - b);
  console.log(`Import, load and one query: ${cold[COLD_RUNS >> 1].toFixed(0)} ms CPU (median of ${COLD_RUNS})`);

  const chunks = readChunks();
  const bulk = await cpuMs(async () => {
    const { embed, limits } = await load();
    for (let start = 0; start < chunks.length; start += limits.inputsPerBatch) {
      await embed(chunks.slice(start, start + limits.inputsPerBatch), { kind: "document" });
    }
  });
  const megabytes = Math.round((chunks.length * CHUNK_LENGTH) / 1e6);
  console.log(`${chunks.length} chunks, ${megabytes} MB: ${(bulk / 1000).toFixed(1)} s CPU`);
}
