/**
 * The tables that queries read. Each version of a file has a number, its slot, and only its row in `graph_files` says
 * which generations show it. Every other row belongs to a slot:
 *
 *     graph_symbols    a symbol                         found by id or by name
 *     graph_edges      a resolved edge                  found by source or by target: these are what a walk reads
 *     graph_doubts     the unsettled sites of one name  found through `graph_index`, for the proof of coverage
 *     graph_contents   the whole file, compressed       for an outline, or the edges of some lines in every state
 *
 * The id of a row in the first three is its slot followed by its position in the file. So a file's rows are written at
 * the end of the table, lie together, and are deleted as one range.
 */
import { inBatches } from "@x/common";
import { bulkInsertInto, selectTuples } from "@x/storage/bulk";
import { collectTables, createGenerationalTable, type Generational, rollBackTables } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { sql } from "kysely";
import { unpackOccurrences } from "../facts/occurrences/model";
import { keyBits, keysOf, keysOfOccurrences } from "./keys";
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
  graph_symbols: { id: number; symbol: number; name: string; details: string };
  /** The names in a file that no site accounts for. These rows have slots and an index of their own. */
  graph_occurrence_files: { slot: number; path: string } & Generational;
  /** Kept apart, so that finding the thousands of files that hold a common name reads few pages. */
  graph_occurrence_contents: { slot: number; packed: Uint8Array };
  graph_occurrence_index: { entry: number };
};

export const tablesOf = ({ kysely }: Database) => kysely.withTables<Tables>();
export const insertRows = bulkInsertInto<Tables>();

export const filesWithSummaries = (database: Database) =>
  tablesOf(database).selectFrom("graph_files").innerJoin("graph_summaries", "graph_summaries.slot", "graph_files.slot");

/** An entry of `graph_index` is one number, a key followed by a slot, so the files that hold a key are a range of entries. */
export const slotCount = 2 ** (53 - keyBits);
export const entryOf = (key: number, slot: number) => key * slotCount + slot;
export const slotOfEntry = sql.raw<number>(`(entry % ${slotCount})`);

export const rowsPerSlot = 2 ** keyBits;
/** SQL for the slot of a row. */
export const slotOf = (id: string) => `${id} / ${rowsPerSlot}`;

/** The columns after `id`, with their types. `rows.ts` says what they hold. */
export const rowTables = {
  graph_symbols: { symbol: "bigint", name: "text", details: "text" },
  graph_edges: { source: "bigint", target: "bigint", kind: "smallint", site: "text" },
  graph_doubts: { name: "text", doubts: "text" },
};

/** PostgreSQL refuses a long entry in an index, so a name is indexed by its start. */
const indexedCharacters = 200;
export const nameStart = `substr(name, 1, ${indexedCharacters})`;
export const startOfName = (name: string): string => [...name].slice(0, indexedCharacters).join("");

/** The indexes are built after the first rows are written, which is many times quicker than keeping them up. */
const rowIndexes = [
  ["graph_symbols", "symbol"],
  ["graph_symbols", "name", nameStart],
  ["graph_edges", "source"],
  ["graph_edges", "target"],
];

export async function createRowIndexes({ kysely }: Database): Promise<void> {
  for (const [table, column, indexed = column] of rowIndexes) {
    await sql.raw(`create index if not exists ${table}_${column} on ${table} (${indexed})`).execute(kysely);
  }
}

/** If the writer is killed before it builds them again, queries are slow but right until the next update does so. */
export async function dropRowIndexes({ kysely }: Database): Promise<void> {
  for (const [table, column] of rowIndexes) await sql.raw(`drop index if exists ${table}_${column}`).execute(kysely);
}

export const generationalTables = ["graph_files", "graph_usage", "graph_occurrence_files"];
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
  await createGenerationalTable(database, "graph_occurrence_files", "slot integer primary key, path text not null");
  const statements = [
    "index if not exists graph_occurrence_files_path on graph_occurrence_files (path)",
    `table if not exists graph_occurrence_contents (slot integer primary key, packed ${blobType} not null)`,
    `table if not exists graph_occurrence_index (entry ${wideKeyType} primary key)`,
    "index if not exists graph_files_path on graph_files (path)",
    "index if not exists graph_usage_path on graph_usage (path)",
    `table if not exists graph_contents (slot integer primary key, packed ${blobType} not null)`,
    "table if not exists graph_summaries (slot integer primary key, links text not null, names text not null)",
    `table if not exists graph_index (entry ${wideKeyType} primary key)`,
    ...Object.entries(rowTables).map(([table, types]) => {
      const columns = Object.entries(types).map(([column, type]) => `${column} ${type} not null`);
      return `table if not exists ${table} (id ${wideKeyType} primary key, ${columns.join(", ")})`;
    }),
  ];
  for (const statement of statements) await sql.raw(`create ${statement}`).execute(database.kysely);
}

/** Entries are written in order, so that a new index only grows at its end, which is fastest. */
export async function writeEntries(
  database: Database,
  table: "graph_index" | "graph_occurrence_index",
  entries: readonly number[],
): Promise<void> {
  const sorted = Float64Array.from(entries).sort();
  for (let start = 0; start < sorted.length; start += 100_000) {
    const numbers = database.dialect.numbersTable([...sorted.subarray(start, start + 100_000)]);
    await tablesOf(database)
      .insertInto(table)
      .columns(["entry"])
      // Without `where`, SQLite reads the `on conflict` as part of a join.
      .expression(({ selectFrom }) => selectFrom(numbers).select("value").where(sql.lit(true)))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

async function entriesOfSlots(database: Database, slots: readonly number[]): Promise<number[]> {
  const rows = await tablesOf(database)
    .selectFrom("graph_contents")
    .selectAll()
    .where(({ ref }) => database.dialect.isAmong(ref("slot"), slots))
    .execute();
  return rows.flatMap(({ slot, packed }) => [...keysOf(unpack(packed))].map((key) => entryOf(key, slot)));
}

async function deleteRows({ kysely, dialect }: Database, slots: readonly number[]): Promise<void> {
  const firstIds = dialect.numbersTable(slots.map((slot) => slot * rowsPerSlot));
  for (const table of Object.keys(rowTables).map((name) => sql.table(name))) {
    await sql`delete from ${table} where id in (
      select owned.id from ${firstIds} cross join ${table} as owned
      where owned.id between numbers.value and numbers.value + ${sql.lit(rowsPerSlot - 1)})`.execute(kysely);
  }
}

const allSlots = (database: Database) => tablesOf(database).selectFrom("graph_files").select("slot");

/**
 * Deletes all that belongs to some slots. The caller deletes their rows of `graph_files`
 * afterwards, so a run that is killed can be repeated.
 */
async function emptySlots(database: Database, chosen: ReturnType<typeof allSlots>): Promise<void> {
  const [tables, { isAmong }] = [tablesOf(database), database.dialect];
  const slots = (await selectTuples(database, chosen, ["slot"])).flat();
  if (slots.length === 0) return;
  const { files = 0 } =
    (await tables
      .selectFrom("graph_files")
      .select(({ fn }) => fn.countAll<number>().as("files"))
      .executeTakeFirst()) ?? {};
  // This also holds when another version's generation is dropped, whose entries cannot be worked out from today's keys.
  const isLargeShare = slots.length > files / 5;
  const rebuildsIndexes = database.dialect.rebuildsIndexes && isLargeShare && slots.length > scanAboveFiles;
  if (rebuildsIndexes) await dropRowIndexes(database);
  await deleteRows(database, slots);
  if (rebuildsIndexes) await createRowIndexes(database);
  if (isLargeShare || slots.length > scanAboveFiles) {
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

const occurrenceSlots = (database: Database) =>
  tablesOf(database).selectFrom("graph_occurrence_files").select("graph_occurrence_files.slot");

/** Deletes the index entries and the contents of some rows of `graph_occurrence_files`, which the caller deletes afterwards. */
async function emptyOccurrenceSlots(database: Database, chosen: ReturnType<typeof occurrenceSlots>): Promise<void> {
  const index = tablesOf(database).deleteFrom("graph_occurrence_index");
  const rows = await chosen
    .innerJoin("graph_occurrence_contents", "graph_occurrence_contents.slot", "graph_occurrence_files.slot")
    .select(["path", "packed"])
    .limit(scanAboveFiles + 1)
    .execute();
  if (rows.length > scanAboveFiles) {
    await index.where(slotOfEntry, "in", chosen).execute();
  } else if (rows.length > 0) {
    const entries = rows.flatMap(({ slot, path, packed }) =>
      [...keysOfOccurrences(unpackOccurrences(path, packed))].map((key) => entryOf(key, slot)),
    );
    await index.where(({ ref }) => database.dialect.isAmong(ref("entry"), entries)).execute();
  }
  if (rows.length > 0)
    await tablesOf(database).deleteFrom("graph_occurrence_contents").where("slot", "in", chosen).execute();
}

export async function rollBack(database: Database, published: number): Promise<void> {
  await emptySlots(database, allSlots(database).where("added", ">", published));
  await emptyOccurrenceSlots(database, occurrenceSlots(database).where("added", ">", published));
  await rollBackTables(database, generationalTables, published);
}

export async function collect(database: Database, published: number): Promise<void> {
  await emptySlots(database, allSlots(database).where("retired", "<=", published));
  await emptyOccurrenceSlots(database, occurrenceSlots(database).where("retired", "<=", published));
  await collectTables(database, generationalTables, published);
}
