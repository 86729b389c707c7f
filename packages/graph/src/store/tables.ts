import { inBatches } from "@x/common";
import {
  blobType,
  collectTables,
  createGenerationalTable,
  type Database,
  isAmong,
  rollBackTables,
} from "@x/storage/sql";
import { type RawBuilder, sql } from "kysely";
import { keyBits, keyOf, keysOf } from "./keys";
import { unpack } from "./packing";

/**
 * Each version of a file has a slot, and only its row in `graph_files` says which generations show it. An entry of
 * `graph_index` is one number, a key followed by a slot, so the files that hold a key are a range of entries.
 */
export const slotCount = 2 ** (53 - keyBits);
export const entryOf = (key: number, slot: number) => key * slotCount + slot;
export const slotOfEntry = sql.raw(`(entry % ${slotCount})`);

const generational = ["graph_files", "graph_usage"];
/** With more files than this to drop, one scan of the index is quicker than working out their entries. */
const scanAboveFiles = 300;

export const rowsOf = async <Row>({ kysely }: Database, query: RawBuilder<Row>): Promise<Row[]> =>
  (await query.execute(kysely)).rows;

/** Reads many short rows as one value, since the drivers' cost is by the row. */
export async function tuplesOf<Tuple extends unknown[]>(
  database: Database,
  columns: string,
  from: RawBuilder<unknown>,
): Promise<Tuple[]> {
  const all =
    database.dialect === "postgres"
      ? `json_agg(json_build_array(${columns}))::text`
      : `json_group_array(json_array(${columns}))`;
  const [row] = await rowsOf(database, sql<{ tuples: string | null }>`select ${sql.raw(all)} as tuples from ${from}`);
  return JSON.parse(row?.tuples ?? "[]");
}

/** The numbers as a table with the column `value`. */
export const numbersTable = ({ dialect }: Database, numbers: readonly number[]) =>
  dialect === "postgres"
    ? sql`unnest(${numbers}::bigint[]) as numbers (value)`
    : sql`json_each(${JSON.stringify(numbers)}) as numbers`;

export async function createTables(database: Database): Promise<void> {
  const counts = ["symbols", "damaged", "resolved", "ambiguous", "pending", "outside"];
  await createGenerationalTable(
    database,
    "graph_files",
    `slot integer primary key, path text not null, language text not null, stamp text not null,
     ${counts.map((column) => `${column} integer not null`).join(", ")}`,
  );
  await createGenerationalTable(database, "graph_usage", "path text not null, users integer not null");
  // In SQLite only `integer` makes the key the row's own id, and it is 64 bits wide.
  const wide = database.dialect === "postgres" ? "bigint" : "integer";
  const statements = [
    "index if not exists graph_files_path on graph_files (path)",
    "index if not exists graph_usage_path on graph_usage (path)",
    `table if not exists graph_contents (slot integer primary key, packed ${blobType(database)} not null)`,
    "table if not exists graph_summaries (slot integer primary key, links text not null, names text not null)",
    `table if not exists graph_index (entry ${wide} primary key)`,
  ];
  for (const statement of statements) await rowsOf(database, sql.raw(`create ${statement}`));
}

async function entriesOfSlots(database: Database, slots: readonly number[]): Promise<number[]> {
  const rows = await rowsOf(
    database,
    sql<{ slot: number; packed: Uint8Array; links: string | null }>`
      select slot, packed, links from graph_contents left join graph_summaries using (slot)
      where ${isAmong(database, "slot", slots)}`,
  );
  return rows.flatMap(({ slot, packed, links }) => {
    const paths: string[] = JSON.parse(links ?? "[]");
    return [...keysOf(unpack(packed)), ...paths.map(keyOf.link)].map((key) => entryOf(key, slot));
  });
}

/** Deletes what hangs on some rows of `graph_files`. Those rows go last, so a run that is killed can be repeated. */
async function emptySlots(database: Database, condition: RawBuilder<unknown>): Promise<void> {
  const doomed = sql`graph_files where ${condition}`;
  const slots = (await tuplesOf<[number]>(database, "slot", doomed)).flat();
  if (slots.length === 0) return;
  if (slots.length > scanAboveFiles) {
    await rowsOf(database, sql`delete from graph_index where ${slotOfEntry} in (select slot from ${doomed})`);
  } else {
    const entries = await entriesOfSlots(database, slots);
    await rowsOf(database, sql`delete from graph_index where ${isAmong(database, "entry", entries)}`);
  }
  for (const batch of inBatches(slots, 2000)) {
    for (const table of ["graph_contents", "graph_summaries"]) {
      await rowsOf(database, sql`delete from ${sql.table(table)} where ${isAmong(database, "slot", batch)}`);
    }
  }
}

export async function rollBack(database: Database, published: number): Promise<void> {
  await emptySlots(database, sql`added > ${published}`);
  await rollBackTables(database, generational, published);
}

export async function collect(database: Database, published: number): Promise<void> {
  await emptySlots(database, sql`retired <= ${published}`);
  await collectTables(database, generational, published);
}
