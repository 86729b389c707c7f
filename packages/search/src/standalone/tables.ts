// What a standalone index stores beside the tables of search: which generation is published, and the host's metadata.
import { CairnError, inBatches, type TaskOptions } from "@x/common";
import { bulkInsertInto, selectTuples } from "@x/storage/bulk";
import {
  collectTables,
  createGenerationalTable,
  type Generational,
  rollBackTables,
  visibleAt,
} from "@x/storage/generations";
import { type Database, hasColumn } from "@x/storage/sql";
import { sql } from "kysely";
import { readDocuments } from "../storage/documents";
import { prepareDocument } from "../storage/prepare";
import { searchStore } from "../storage/store";
import { tablesOf as searchTablesOf } from "../storage/tables";
import type { CompleteDocument, Metadata } from "./documents";

/**
 * The file is a host's only copy of its documents, so every later version must open it. Raise this, and convert the
 * older file, when the tables below or the columns of `search_documents` change.
 */
const formatVersion = 1;
const documentsPerBatch = 100;

export interface Head {
  format: number;
  generation: number;
  /** That of the code which wrote the postings. */
  fingerprint: string;
}

type Tables = {
  document_index: Head;
  document_details: { path: string; digest: string; metadata: string } & Generational;
};

const details = ["document_details"];
const tablesOf = ({ kysely }: Database) => kysely.withTables<Tables>();
const insertRows = bulkInsertInto<Tables>();

/** Undefined for a database with nothing in it. */
export async function readHead(database: Database): Promise<Head | undefined> {
  if (!(await hasColumn(database, "document_index", "format"))) {
    if ((await sql`select 1 from sqlite_master`.execute(database.kysely)).rows.length === 0) return undefined;
    throw new CairnError("invalid_input", "The file is a database, but not a search index. Name another file.");
  }
  const head = await tablesOf(database).selectFrom("document_index").selectAll().executeTakeFirst();
  if (!head || head.format <= formatVersion) return head;
  const message = `This index was written by a newer @x/search (format ${head.format}; this version reads up to ${formatVersion}). It was left as it is. Upgrade the package.`;
  throw new CairnError("index_too_new", message, { value: head.format });
}

export const isCurrent = (head: Head | undefined): head is Head => head?.fingerprint === searchStore.fingerprint;

/** Makes the tables of a new index. In one that another version wrote, indexes the stored texts again. Vectors stay. */
export async function bringUpToDate(database: Database): Promise<Head> {
  const found = await readHead(database);
  const generation = (found?.generation ?? 0) + 1;
  if (isCurrent(found)) return found;
  await sql`create table if not exists document_index (format integer, generation integer, fingerprint text)`.execute(
    database.kysely,
  );
  await createGenerationalTable(
    database,
    "document_details",
    "path text not null, digest text not null, metadata text not null",
  );
  await sql`create index if not exists document_details_path on document_details (path)`.execute(database.kysely);
  await searchStore.createTables(database);

  const stored = await searchTablesOf(database)
    .selectFrom("search_documents")
    .select("id")
    .where("retired", "is", null)
    .execute();
  const stage = await searchStore.stage(database, { generation, fromScratch: true });
  for (const batch of inBatches(
    stored.map(({ id }) => id),
    documentsPerBatch,
  )) {
    await stage.add([...(await readDocuments(database, batch)).values()].map(prepareDocument));
  }
  await stage.finish();
  const head = { format: formatVersion, generation, fingerprint: searchStore.fingerprint };
  await tablesOf(database).deleteFrom("document_index").execute();
  await tablesOf(database).insertInto("document_index").values(head).execute();
  return head;
}

/** One column for each of the paths that has a document, or for every document. */
async function readDetails(
  database: Database,
  generation: number,
  column: "digest" | "metadata",
  paths?: readonly string[],
) {
  const all = tablesOf(database)
    .selectFrom("document_details")
    .select(["path", "digest", "metadata"])
    .where(visibleAt(generation));
  const query = paths ? all.where(({ ref }) => database.dialect.isAmong(ref("path"), paths)) : all;
  return new Map(await selectTuples(database, query, ["path", column]));
}

export const readDigests = (database: Database, generation: number, paths: readonly string[]) =>
  readDetails(database, generation, "digest", paths);

export async function readMetadata(database: Database, generation: number, paths?: readonly string[]) {
  const rows = await readDetails(database, generation, "metadata", paths);
  return new Map([...rows].map(([path, json]): [string, Metadata] => [path, JSON.parse(json)]));
}

/** Stages the generation after `head`, and publishes it. */
export async function publishChange(
  database: Database,
  head: Head,
  { add = [], remove = [] }: { add?: readonly CompleteDocument[]; remove?: readonly string[] },
  { signal, onEvent }: TaskOptions,
): Promise<void> {
  if (add.length + remove.length === 0) return;
  // In memory there is no transaction, so a change that was cancelled has left its rows behind.
  await searchStore.rollBack(database, head.generation);
  await rollBackTables(database, details, head.generation);

  const generation = head.generation + 1;
  const stage = await searchStore.stage(database, { generation, fromScratch: false, signal, onEvent });
  await stage.remove(remove);
  await tablesOf(database)
    .updateTable("document_details")
    .set({ retired: generation })
    .where(({ ref }) => database.dialect.isAmong(ref("path"), [...remove, ...add.map(({ path }) => path)]))
    .where("retired", "is", null)
    .execute();
  for (const batch of inBatches(add, documentsPerBatch)) {
    signal?.throwIfAborted();
    await stage.add(batch.map(prepareDocument));
    const rows = batch.map(({ path, digest, metadata }) => [path, digest, metadata, generation] as const);
    await insertRows(database, "document_details", ["path", "digest", "metadata", "added"], rows);
  }
  await stage.finish();
  signal?.throwIfAborted();
  await tablesOf(database).updateTable("document_index").set({ generation }).execute();
}

/** Deletes the rows that the generation no longer shows. */
export async function collect(database: Database, generation: number): Promise<void> {
  await searchStore.collect(database, generation);
  await collectTables(database, details, generation);
}
