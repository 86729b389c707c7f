import { inBatches } from "@x/common";
import { bulkInsertInto, selectTuples } from "@x/storage/bulk";
import { collectTables, createGenerationalTable, type Generational, rollBackTables } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { sql } from "kysely";
import { keyBits, keyOf, keysOf } from "./keys";
import { unpack } from "./packing";

/** One version of a file, with counts of its symbols and of its edges in each state. */
export interface FileRow extends Generational {
  slot: number;
  path: string;
  language: string;
  /** A hash of the packed content. */
  stamp: string;
  symbols: number;
  /** 1 when part of the file did not parse. */
  damaged: number;
  resolved: number;
  ambiguous: number;
  pending: number;
  outside: number;
}

type Tables = {
  graph_files: FileRow;
  /** How many files use each file. */
  graph_usage: { path: string; users: number } & Generational;
  graph_contents: { slot: number; packed: Uint8Array };
  /** The paths that a file uses and the names that it defines, as JSON arrays. */
  graph_summaries: { slot: number; links: string; names: string };
  graph_index: { entry: number };
};

export const tablesOf = ({ kysely }: Database) => kysely.withTables<Tables>();
export const insertRows = bulkInsertInto<Tables>();

export const filesWithSummaries = (database: Database) =>
  tablesOf(database).selectFrom("graph_files").innerJoin("graph_summaries", "graph_summaries.slot", "graph_files.slot");

/**
 * Each version of a file has a slot, and only its row in `graph_files` says which generations show it. An entry of
 * `graph_index` is one number, a key followed by a slot, so the files that hold a key are a range of entries.
 */
export const slotCount = 2 ** (53 - keyBits);
export const entryOf = (key: number, slot: number) => key * slotCount + slot;
export const slotOfEntry = sql.raw<number>(`(entry % ${slotCount})`);

export const generationalTables = ["graph_files", "graph_usage"];
/** With more files than this to drop, one scan of the index is quicker than working out their entries. */
const scanAboveFiles = 300;

export async function createTables(database: Database): Promise<void> {
  const counts = ["symbols", "damaged", "resolved", "ambiguous", "pending", "outside"];
  await createGenerationalTable(
    database,
    "graph_files",
    `slot integer primary key, path text not null, language text not null, stamp text not null,
     ${counts.map((column) => `${column} integer not null`).join(", ")}`,
  );
  await createGenerationalTable(database, "graph_usage", "path text not null, users integer not null");
  const { blobType, wideKeyType } = database.dialect;
  const statements = [
    "index if not exists graph_files_path on graph_files (path)",
    "index if not exists graph_usage_path on graph_usage (path)",
    `table if not exists graph_contents (slot integer primary key, packed ${blobType} not null)`,
    "table if not exists graph_summaries (slot integer primary key, links text not null, names text not null)",
    `table if not exists graph_index (entry ${wideKeyType} primary key)`,
  ];
  for (const statement of statements) await sql.raw(`create ${statement}`).execute(database.kysely);
}

async function entriesOfSlots(database: Database, slots: readonly number[]): Promise<number[]> {
  const rows = await tablesOf(database)
    .selectFrom("graph_contents")
    .leftJoin("graph_summaries", "graph_summaries.slot", "graph_contents.slot")
    .select(["graph_contents.slot", "packed", "links"])
    .where(({ ref }) => database.dialect.isAmong(ref("graph_contents.slot"), slots))
    .execute();
  return rows.flatMap(({ slot, packed, links }) => {
    const paths: string[] = JSON.parse(links ?? "[]");
    return [...keysOf(unpack(packed)), ...paths.map(keyOf.link)].map((key) => entryOf(key, slot));
  });
}

const allSlots = (database: Database) => tablesOf(database).selectFrom("graph_files").select("slot");

/**
 * Deletes the contents, summaries and index entries of some slots. The caller deletes their rows of `graph_files`
 * afterwards, so a run that is killed can be repeated.
 */
async function emptySlots(database: Database, chosen: ReturnType<typeof allSlots>): Promise<void> {
  const [tables, { isAmong }] = [tablesOf(database), database.dialect];
  const slots = (await selectTuples(database, chosen, ["slot"])).flat();
  if (slots.length === 0) return;
  if (slots.length > scanAboveFiles) {
    await tables.deleteFrom("graph_index").where(slotOfEntry, "in", chosen).execute();
  } else {
    const entries = await entriesOfSlots(database, slots);
    await tables
      .deleteFrom("graph_index")
      .where(({ ref }) => isAmong(ref("entry"), entries))
      .execute();
  }
  for (const batch of inBatches(slots, 2000)) {
    for (const table of ["graph_contents", "graph_summaries"] as const) {
      await tables
        .deleteFrom(table)
        .where(({ ref }) => isAmong(ref("slot"), batch))
        .execute();
    }
  }
}

export async function rollBack(database: Database, published: number): Promise<void> {
  await emptySlots(database, allSlots(database).where("added", ">", published));
  await rollBackTables(database, generationalTables, published);
}

export async function collect(database: Database, published: number): Promise<void> {
  await emptySlots(database, allSlots(database).where("retired", "<=", published));
  await collectTables(database, generationalTables, published);
}
