// Recall and speed of vector search, on the chunks of a real folder and the queries of the search suite.
// node bench/vectors.mjs EVAL_FOLDER SOURCE_FOLDER [--model FOLDER] [--sizes 10000,50000] [--methods exact,hnsw]
//   [--cache FILE] [--database URL]
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createEmbedder } from "@x/providers";
import { countEmbedded, createVectorTables, embedMissing, openVectorSearch, textKey } from "@x/search/internal";
import { sql } from "kysely";
import { chunkVectors, suiteQueries } from "./vectors/corpus.mjs";
import { openLibsql, Pool, pooledDatabase } from "./vectors/internals.mjs";

const names = ["model", "sizes", "methods", "cache", "database"];
const options = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [evalFolder, sourceFolder] = positionals;
const scratch = mkdtempSync(join(tmpdir(), "cairn-bench-"));
const embedder = await createEmbedder({ provider: "model2vec", model: values.model });
const real = await chunkVectors(sourceFolder, embedder, values.cache ?? join(scratch, "vectors.f32"));
const queries = await embedder.embed(suiteQueries(evalFolder), { kind: "query" });

/** Folders are runs of ordinals; languages are scattered. */
const filtersFor = (size) => ({
  none: undefined,
  "scattered 50%": (ordinal) => ordinal % 2 === 0,
  "run of 20%": (ordinal) => ordinal >= size * 0.4 && ordinal < size * 0.6,
  "run of 1%": (ordinal) => ordinal >= size * 0.7 && ordinal < size * 0.71,
});

/** CPU time for libSQL, which other work on the machine disturbs less; elapsed time for a server. */
async function timed(work) {
  const [cpu, start] = [process.cpuUsage(), performance.now()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpu);
  return [Number((values.database ? performance.now() - start : (user + system) / 1000).toFixed(1)), result];
}

/** An even sample, or past the real count, copies rotated by one dimension for each round. */
const vectorsFor = (size) =>
  Array.from({ length: size }, (_, at) => {
    if (size <= real.length) return real[Math.floor((at * real.length) / size)];
    const [vector, round] = [real[at % real.length], Math.floor(at / real.length)];
    return vector.map((_, part) => vector[(part + round) % vector.length]);
  });

function dot(a, b) {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** For each query and filter, float32's tenth-best cosine. A hit that reaches it is one of the ten, ties included. */
function tenthBest(vectors, filters) {
  return queries.map((query) => {
    const cosines = Float32Array.from(vectors, (vector) => dot(query, vector));
    const tenth = (accept = () => true) =>
      cosines
        .filter((_, at) => accept(at))
        .sort()
        .at(-10);
    return Object.fromEntries(Object.entries(filters).map(([name, accept]) => [name, tenth(accept)]));
  });
}

async function openStore(size) {
  if (!values.database) {
    const file = join(scratch, `${size}.db`);
    const database = openLibsql(file);
    return { database, bytes: async () => statSync(file).size, close: () => database.kysely.destroy() };
  }
  const pool = await Pool.open({ url: values.database, schema: "cairnbench" });
  const database = pooledDatabase(pool);
  const run = (text) => sql.raw(text).execute(database.kysely);
  await run("create extension if not exists vector schema public; create schema cairnbench");
  const total = "select sum(pg_total_relation_size(relid)) from pg_stat_user_tables where schemaname = 'cairnbench'";
  return {
    database,
    bytes: async () => (await run(total)).rows[0].sum,
    close: () => run("drop schema cairnbench cascade").then(() => pool.close()),
  };
}

async function measureQueries(view, vectors, floors, [name, accept]) {
  let found = 0;
  for (const [at, query] of queries.entries()) {
    const hits = await view.nearest(query, { limit: 10, accept });
    found += hits.filter(({ ordinal }) => Math.fround(dot(query, vectors[ordinal])) >= floors[at][name]).length;
  }
  // Search asks for 200 neighbours.
  const [total] = await timed(async () => {
    for (const query of queries) await view.nearest(query, { limit: 200, accept });
  });
  return `${(found / queries.length / 10).toFixed(3)}, ${(total / queries.length).toFixed(1)} ms`;
}

async function measureSize(size) {
  const [vectors, filters] = [vectorsFor(size), filtersFor(size)];
  const floors = tenthBest(vectors, filters);
  const scope = { model: embedder.id, keys: Float64Array.from(vectors, (_, at) => textKey(String(at))) };
  const { database, bytes, close } = await openStore(size);
  await createVectorTables(database);
  const replay = { ...embedder, embed: async (texts) => texts.map((text) => vectors[text]) };
  const texts = async (ordinals) => ordinals.map(String);
  const [storeMs] = await timed(() => embedMissing(database, { embedder: replay, keys: scope.keys, texts }));
  const [countMs] = await timed(() => countEmbedded(database, scope));
  for (const method of (values.methods ?? "exact,hnsw").split(",")) {
    const cacheFolder = mkdtempSync(join(scratch, method));
    const search = openVectorSearch({ method, cacheFolder });
    const [loadMs, view] = await timed(() => search.view(database, scope));
    const [buildMs] = await timed(() =>
      search.prepare(database, scope, { onEvent: ({ message }) => message && console.error(message) }),
    );
    const cached = readdirSync(cacheFolder).reduce((sum, file) => sum + statSync(join(cacheFolder, file)).size, 0);
    const row = { size, method, MB: Math.round(((await bytes()) + cached) / 1e6), storeMs, countMs, loadMs, buildMs };
    for (const filter of Object.entries(filters)) row[filter[0]] = await measureQueries(view, vectors, floors, filter);
    console.log(JSON.stringify(row));
    await search.close();
  }
  await close();
}

try {
  console.log(`${real.length} vectors of ${real[0].length} dimensions, ${queries.length} queries: recall@10, time`);
  for (const size of values.sizes?.split(",").map(Number) ?? [10_000, real.length]) await measureSize(size);
} finally {
  rmSync(scratch, { recursive: true });
}
