import { bulkInsertInto } from "@x/storage/bulk";
import { createGenerationalTable, type Generational } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { sql } from "kysely";

interface FactsRow extends Generational {
  /** The hash of the path, by which postings name the file. */
  file: number;
  path: string;
  outline: Uint8Array;
  body: Uint8Array | null;
}

/** Only the writer reads these tables, so every query here is about the rows of the generation being staged. */
type Tables = {
  /** A file's packed facts. */
  graph_facts: FactsRow;
  /** The hashed keys that a file's resolution looked up, or that form a group. */
  graph_lookups: { path: string; hashes: Uint8Array } & Generational;
  /** For each hashed key, the files that publish it and the files that looked it up. */
  graph_postings: { bucket: number; pairs: Uint8Array } & Generational;
};

export const ownTables: (keyof Tables)[] = ["graph_facts", "graph_lookups", "graph_postings"];
export const insertRows = bulkInsertInto<Tables>();
const tablesOf = ({ kysely }: Database) => kysely.withTables<Tables>();

export async function createOwnTables(database: Database): Promise<void> {
  const blob = database.dialect.blobType;
  const layouts = [
    ["graph_facts", "file", `file integer not null, path text not null, outline ${blob} not null, body ${blob}`],
    ["graph_lookups", "path", `path text not null, hashes ${blob} not null`],
    ["graph_postings", "bucket", `bucket integer not null, pairs ${blob} not null`],
  ] as const;
  for (const [table, key, columns] of layouts) {
    await createGenerationalTable(database, table, columns);
    await sql.raw(`create index if not exists ${table}_${key} on ${table} (${key})`).execute(database.kysely);
  }
}

/** The facts of the files with these hashed paths, or of all files. */
export async function selectFacts<Column extends keyof FactsRow>(
  database: Database,
  columns: readonly Column[],
  files?: readonly number[],
) {
  if (files?.length === 0) return [];
  const all = tablesOf(database).selectFrom("graph_facts").where("retired", "is", null);
  const wanted = files ? all.where(({ ref }) => database.dialect.isAmong(ref("file"), files)) : all;
  return wanted.select(columns).execute();
}

export async function selectLookups(database: Database, paths: readonly string[]) {
  if (paths.length === 0) return [];
  const current = tablesOf(database)
    .selectFrom("graph_lookups")
    .select(["path", "hashes"])
    .where("retired", "is", null);
  return current.where(({ ref }) => database.dialect.isAmong(ref("path"), paths)).execute();
}

export async function selectBuckets(database: Database, buckets: readonly number[]) {
  if (buckets.length === 0) return [];
  const current = tablesOf(database)
    .selectFrom("graph_postings")
    .select(["bucket", "pairs"])
    .where("retired", "is", null);
  return current.where(({ ref }) => database.dialect.isAmong(ref("bucket"), buckets)).execute();
}

/** The hashes let the table's index find the rows, and the paths tell apart files whose hashes collide. */
export async function retireFacts(
  database: Database,
  generation: number,
  files: readonly number[],
  paths: readonly string[],
) {
  if (paths.length === 0) return;
  const { isAmong } = database.dialect;
  const update = tablesOf(database)
    .updateTable("graph_facts")
    .set({ retired: generation })
    .where("retired", "is", null);
  await update.where(({ and, ref }) => and([isAmong(ref("file"), files), isAmong(ref("path"), paths)])).execute();
}

export async function retireLookups(database: Database, generation: number, paths: readonly string[]) {
  if (paths.length === 0) return;
  const update = tablesOf(database)
    .updateTable("graph_lookups")
    .set({ retired: generation })
    .where("retired", "is", null);
  await update.where(({ ref }) => database.dialect.isAmong(ref("path"), paths)).execute();
}

export async function retireBuckets(database: Database, generation: number, buckets: readonly number[]) {
  const update = tablesOf(database)
    .updateTable("graph_postings")
    .set({ retired: generation })
    .where("retired", "is", null);
  await update.where(({ ref }) => database.dialect.isAmong(ref("bucket"), buckets)).execute();
}

// A copy, because a driver's bytes need not be aligned.
export const toWords = (bytes: Uint8Array): Int32Array => new Int32Array(new Uint8Array(bytes).buffer);

export const toBytes = (words: Int32Array): Uint8Array =>
  new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
