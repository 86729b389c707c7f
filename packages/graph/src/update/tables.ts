import { blobType, createGenerationalTable, type Database, isAmong } from "@x/storage/sql";
import { sql } from "kysely";

/** A file's packed facts. `file` is the hash of its path, by which postings name it. */
export const factsTable = "graph_facts";
/** The hashed keys that a file's resolution looked up. */
export const lookupsTable = "graph_lookups";
/** For each hashed key, the files that publish it and the files that looked it up. */
export const postingsTable = "graph_postings";

export const ownTables = [factsTable, lookupsTable, postingsTable];

export async function createOwnTables(database: Database): Promise<void> {
  const blob = blobType(database);
  const layouts = [
    [factsTable, "file", `file integer not null, path text not null, outline ${blob} not null, body ${blob}`],
    [lookupsTable, "path", `path text not null, hashes ${blob} not null`],
    [postingsTable, "bucket", `bucket integer not null, pairs ${blob} not null`],
  ] as const;
  for (const [table, key, columns] of layouts) {
    await createGenerationalTable(database, table, columns);
    await sql.raw(`create index if not exists ${table}_${key} on ${table} (${key})`).execute(database.kysely);
  }
}

type Filter = readonly [column: string, values: readonly string[] | readonly number[]];

const current = (database: Database, filters: readonly Filter[]) =>
  sql.join([sql`retired is null`, ...filters.map((filter) => isAmong(database, ...filter))], sql` and `);

/** The rows of the generation being staged. Only the writer reads these tables, so it needs no other. */
export async function selectCurrent<Row>(database: Database, table: string, columns: string, filter?: Filter) {
  if (filter?.[1].length === 0) return [];
  const query = sql<Row>`select ${sql.raw(columns)} from ${sql.table(table)} where ${current(database, filter ? [filter] : [])}`;
  return (await query.execute(database.kysely)).rows;
}

export async function retire(
  database: Database,
  table: string,
  generation: number,
  ...filters: Filter[]
): Promise<void> {
  if (filters.some(([, values]) => values.length === 0)) return;
  const update = sql`update ${sql.table(table)} set retired = ${generation} where ${current(database, filters)}`;
  await update.execute(database.kysely);
}

// A copy, because a driver's bytes need not be aligned.
export const toWords = (bytes: Uint8Array): Int32Array => new Int32Array(new Uint8Array(bytes).buffer);

export const toBytes = (words: Int32Array): Uint8Array =>
  new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
