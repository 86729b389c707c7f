// Asks the questions of a monorepo's members of the whole monorepo: quality, and the CPU time of warm queries.
// Usage: node bench/search-scale.mjs EVAL_FOLDER MODEL_FOLDER MONOREPO   (made by the folder's monorepo.mjs)
import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { openIndex } from "@x/indexer";
import { createEmbedder } from "@x/providers";
import { ask, cpuMs, loadSuite, mean, percentile } from "./search/suite.mjs";

const [evalFolder, modelFolder, root] = process.argv.slice(2);
const embedder = await createEmbedder({ model: resolve(modelFolder) });
const members = (await loadSuite(evalFolder, { whole: true })).filter(({ name }) => existsSync(join(root, name)));
const patterns = [
  "MissedTickBehavior",
  "\\bJoinSet\\b",
  "(?i)curl_easy_\\w+",
  "fn (poll|spawn)_local",
  "return",
  "\\d{9}",
];

async function measureSearch(search, options) {
  const [scores, times] = [[], []];
  for (const { name, queries, score } of members) {
    const { answers, queryMs } = await ask(search, queries, options(name));
    scores.push(score(answers.map((hits) => hits.map((hit) => ({ ...hit, path: posix.relative(name, hit.path) })))));
    times.push(...queryMs);
  }
  const ms = (share) => Math.round(percentile(times, share));
  return { ndcg: Number(mean(scores).toFixed(3)), "median ms": ms(0.5), "p95 ms": ms(0.95) };
}

async function measureRegex(search, pattern) {
  const before = cpuMs();
  const { total } = await search.regex(pattern);
  return { pattern, lines: total, ms: Math.round(cpuMs() - before) };
}

async function measure({ search }) {
  await search.search("warm up");
  await search.regex("warm+ up");
  console.table({
    hybrid: await measureSearch(search, () => ({})),
    lexical: await measureSearch(search, () => ({ mode: "lexical" })),
    "hybrid, in the member's folder": await measureSearch(search, (name) => ({ paths: [name] })),
    "multi-hop": await measureSearch(search, () => ({ multiHop: true })),
  });
  const rows = [];
  for (const pattern of patterns) rows.push(await measureRegex(search, pattern));
  console.table(rows);
}

const index = await openIndex({ root, embedder: async () => embedder });
const { files, chunks } = await index.update();
console.log(`${files} files, ${chunks} chunks`);
await index.read(measure, { vectors: true });
await index.close();
