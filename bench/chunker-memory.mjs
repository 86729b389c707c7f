// Whether memory levels off when one small file is chunked again and again. Exits with 1 if it does not.
// Usage: node --expose-gc bench/chunker-memory.mjs [TIMES]
import { readFileSync } from "node:fs";
import { chunkFile } from "@x/chunker";

const times = Number(process.argv[2] ?? 20_000);
const text = readFileSync(new URL(import.meta.url), "utf8");
const megabytes = (bytes) => Math.round(bytes / 1e5) / 10;

const rows = [];
for (let done = 1; done <= times; done += 1) {
  await chunkFile({ path: "sample.js", text });
  if (done % Math.ceil(times / 5) !== 0) continue;
  globalThis.gc?.();
  const { rss, heapUsed, external } = process.memoryUsage();
  rows.push({ done, "resident MB": megabytes(rss), "heap MB": megabytes(heapUsed), "WASM MB": megabytes(external) });
}
console.table(rows);

const growth = rows.at(-1)["resident MB"] / rows[0]["resident MB"];
if (growth > 1.25) process.exitCode = 1;
