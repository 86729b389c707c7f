import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "tsup";

const at = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const outDir = at("node_modules/.cache/cairn-bench");

// The packages do not export their database drivers, so those are built from source.
await build({
  config: false,
  silent: true,
  format: "esm",
  removeNodeProtocol: false,
  outDir,
  outExtension: () => ({ js: ".mjs" }),
  external: ["pg", "kysely", /^@libsql/],
  entry: {
    libsql: at("packages/storage/src/libsql.ts"),
    pool: at("packages/indexer/src/postgres/pool.ts"),
    connection: at("packages/indexer/src/postgres/connection.ts"),
  },
});

const load = (name) => import(pathToFileURL(`${outDir}/${name}.mjs`));
export const { openLibsql } = await load("libsql");
export const { Pool } = await load("pool");
export const { pooledDatabase } = await load("connection");
