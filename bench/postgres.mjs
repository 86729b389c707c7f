// Indexes a folder into PostgreSQL, then times searches from concurrent MCP clients on query servers with no checkout.
// node bench/postgres.mjs EVAL_FOLDER SOURCE_FOLDER --database URL [--workers 0] [--servers 1] [--clients 1,16]
//   [--compare]  also builds the folder's embedded index, and checks that both export the same graph
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import pg from "pg";
import { suiteQueries } from "./vectors/corpus.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    database: { type: "string" },
    workers: { type: "string", default: "0" },
    servers: { type: "string", default: "1" },
    clients: { type: "string", default: "1,16" },
    compare: { type: "boolean" },
  },
});
const [evalFolder, source] = positionals;
const executable = fileURLToPath(new URL("../apps/cli/bin/cairn.js", import.meta.url));
const shared = { CAIRN_DATABASE_URL: values.database, CAIRN_DATABASE_REPOSITORY: "bench" };
const empty = mkdtempSync(join(tmpdir(), "cairn-bench-"));
const children = [];

function start(root, args, env = shared) {
  const child = spawn(process.execPath, [executable, "-C", root, ...args], { env: { ...process.env, ...env } });
  children.push(child);
  return child;
}

/** Runs a command to its end, and gives the seconds that it took and a digest of its output. */
async function run(root, args, env) {
  const [began, child, digest] = [performance.now(), start(root, args, env), createHash("sha256")];
  child.stdout.on("data", (data) => digest.update(data));
  child.stderr.pipe(process.stderr);
  const [status] = await once(child, "close");
  if (status !== 0) throw new Error(`cairn ${args.join(" ")} exited with ${status}`);
  return { seconds: ((performance.now() - began) / 1000).toFixed(1), digest: digest.digest("hex") };
}

const announced = (child, pattern) =>
  new Promise((resolve, reject) => {
    child.stderr.on("data", (text) => pattern.test(text) && resolve(pattern.exec(text)[0]));
    child.on("exit", () => reject(new Error(`${child.spawnargs.join(" ")} ended early`)));
  });

async function measureIndexing() {
  const workers = Array.from({ length: Number(values.workers) }, () => start(empty, ["worker"]));
  await Promise.all(workers.map((worker) => announced(worker, /waiting for parsing/)));
  console.log("text and graph:", (await run(source, ["index", "--no-embeddings"])).seconds, "s");
  console.log("vectors and their index:", (await run(source, ["index"])).seconds, "s");
  console.log("nothing changed:", (await run(source, ["index"])).seconds, "s");
  for (const worker of workers) worker.kill();
}

async function showSizes() {
  const client = new pg.Client(values.database);
  await client.connect();
  const { rows } = await client.query(`select relname, n_live_tup as rows,
      pg_size_pretty(pg_table_size(relid)) as data, pg_size_pretty(pg_indexes_size(relid)) as indexes
    from pg_stat_user_tables where schemaname = 'cairn_bench' order by pg_total_relation_size(relid) desc`);
  console.table(rows);
  await client.end();
}

/** Each client asks its next question as soon as it has an answer. */
async function measureQueries(urls, count, mode) {
  const [queries, times] = [suiteQueries(evalFolder).values(), []];
  const began = performance.now();
  const askAll = async (_, at) => {
    const client = new Client({ name: "bench", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(new URL(urls[at % urls.length])));
    for (const query of queries) {
      const asked = performance.now();
      const { isError, content } = await client.callTool({ name: "search", arguments: { query, mode } });
      if (isError) throw new Error(content[0].text);
      times.push(performance.now() - asked);
    }
    await client.close();
  };
  await Promise.all(Array.from({ length: count }, askAll));
  const percentile = (share) => Math.round(times.toSorted((a, b) => a - b)[Math.floor(times.length * share)]);
  const perSecond = Math.round(times.length / ((performance.now() - began) / 1000));
  return { mode, clients: count, p50: percentile(0.5), p95: percentile(0.95), perSecond };
}

try {
  await measureIndexing();
  await showSizes();
  const serve = () => announced(start(empty, ["mcp", "--http", "--port", "0"]), /http:\S+mcp/);
  const urls = await Promise.all(Array.from({ length: Number(values.servers) }, serve));
  console.log("warming up:", await measureQueries(urls, urls.length, "hybrid"));
  for (const count of values.clients.split(",")) console.log(await measureQueries(urls, Number(count), "hybrid"));
  if (values.compare) {
    const [there, here] = [await run(empty, ["export", "edges"]), await run(source, ["export", "edges"], {})];
    console.log(there.digest === here.digest ? "The graphs are identical." : "THE GRAPHS DIFFER.");
    process.exitCode = Number(there.digest !== here.digest);
  }
} finally {
  for (const child of children) child.kill();
  rmSync(empty, { recursive: true });
}
