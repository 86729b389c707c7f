import { compareText } from "@x/common";
import {
  addColumn,
  collectTables,
  createGenerationalTable,
  type Database,
  insertRows,
  isAmong,
  rollBackTables,
  type StagedStore,
  visibleAt,
} from "@x/storage/sql";
import { type RawBuilder, sql } from "kysely";
import { isGap } from "../model/skips";
import type { IndexedFile, IndexStatus } from "../model/types";
import type { PreparedFile } from "../prepare/preparer";
import type { Reading } from "../prepare/read-source";
import type { Head } from "./head";

/** What is known of a file without reading it again. */
export interface StoredFile {
  stamp: string;
  hash: string;
  added: number;
}

const table = "index_files";
const definition = `path text not null, stamp text not null, modified bigint not null, hash text, bytes bigint,
  language text, lines integer, generated integer, skip text, note text`;
const columns = [
  "path",
  "added",
  "stamp",
  "modified",
  "hash",
  "bytes",
  "language",
  "lines",
  "generated",
  "skip",
  "note",
  "codes",
];

function toRow({ reading, file }: { reading: Reading; file: PreparedFile }, generation: number) {
  const { path, stamp, modifiedMs, hash, size } = reading;
  const details =
    file.skip === undefined
      ? [
          file.language,
          file.lines,
          Number(file.generated),
          null,
          file.notes.map(({ text }) => text).join("; ") || null,
          file.notes.map(({ code }) => code).join(" ") || null,
        ]
      : [null, null, null, file.skip.reason, null, file.skip.code];
  return [path, generation, stamp, modifiedMs, hash, size, ...details];
}

/** The list of files, skipped ones too, with what tells whether they have changed. */
export const fileStore: StagedStore<{ reading: Reading; file: PreparedFile }> = {
  fingerprint: "files 2",
  async createTables(database) {
    await createGenerationalTable(database, table, definition);
    await addColumn(database, table, "codes", "text");
    await sql`create unique index if not exists index_files_path on index_files (path, added)`.execute(database.kysely);
  },
  async stage(database, { generation, fromScratch }) {
    const retire = async (which: RawBuilder<unknown>) => {
      await sql`update index_files set retired = ${generation} where retired is null and ${which}`.execute(
        database.kysely,
      );
    };
    const remove = async (paths: readonly string[]) => {
      if (!fromScratch) await retire(isAmong(database, "path", paths));
    };
    if (fromScratch) await retire(sql`true`);
    return {
      remove,
      async add(files) {
        await remove(files.map(({ reading }) => reading.path));
        const rows = files.map((file) => toRow(file, generation));
        await insertRows(database, table, columns, rows);
      },
      finish: async () => {},
    };
  },
  rollBack: (database, published) => rollBackTables(database, [table], published),
  collect: (database, published) => collectTables(database, [table], published),
};

export type Stamped = Pick<Reading, "path" | "stamp" | "modifiedMs">;

/** Lets go of the bytes. */
export const stampOnly = ({ path, stamp, modifiedMs }: Reading): Stamped => ({ path, stamp, modifiedMs });

/** Records the new stamps of files whose content is as stored. That needs no new generation. */
export function restamp(database: Database, readings: readonly Stamped[], stored: ReadonlyMap<string, StoredFile>) {
  const rows = readings.map(({ path, stamp, modifiedMs }) => [path, stored.get(path)?.added ?? 0, stamp, modifiedMs]);
  const update = "on conflict (path, added) do update set stamp = excluded.stamp, modified = excluded.modified";
  return insertRows(database, table, columns.slice(0, 4), rows, update);
}

/** Many rows come back several times faster as one JSON value. */
async function select<Row>({ kysely, dialect }: Database, fields: string, where: RawBuilder<unknown>): Promise<Row[]> {
  const all =
    dialect === "postgres" ? `json_agg(json_build_array(${fields}))::text` : `json_group_array(json_array(${fields}))`;
  const query = sql<{ json: string | null }>`select ${sql.raw(all)} as json from index_files where ${where}`;
  return JSON.parse((await query.execute(kysely)).rows[0]?.json ?? "[]");
}

export async function storedFiles(database: Database, generation: number): Promise<Map<string, StoredFile>> {
  const rows = await select<[string, string, string, number]>(
    database,
    "path, stamp, hash, added",
    visibleAt(generation),
  );
  return new Map(rows.map(([path, stamp, hash, added]) => [path, { stamp, hash, added }]));
}

const byPath = (a: { path: string }, b: { path: string }) => compareText(a.path, b.path);

export async function indexedFiles(database: Database, generation: number): Promise<IndexedFile[]> {
  const rows = await select<[string, string, number, number, string, number, number]>(
    database,
    "path, language, lines, bytes, hash, modified, generated",
    sql`${visibleAt(generation)} and skip is null`,
  );
  const files = rows.map(([path, language, lines, bytes, hash, modifiedMs, generated]) => {
    return { path, language, lines, bytes, hash, modifiedMs, generated: generated === 1 };
  });
  return files.sort(byPath);
}

export async function caveats(database: Database, generation: number): Promise<Pick<IndexStatus, "skipped" | "notes">> {
  // A shared index that an older version built has no `codes` column, so the columns are not named.
  const rows = await database.kysely
    .withTables<{ index_files: { path: string; skip: string | null; note: string | null; codes?: string | null } }>()
    .selectFrom("index_files")
    .selectAll()
    .where(visibleAt(generation))
    .where(({ or, eb }) => or([eb("skip", "is not", null), eb("note", "is not", null)]))
    .execute();
  rows.sort(byPath);
  return {
    skipped: rows.flatMap(({ path, skip, codes }) => (skip ? [{ path, reason: skip, code: codes ?? undefined }] : [])),
    notes: rows.flatMap(({ path, note, codes }) => (note ? [{ path, note, codes: codes?.split(" ") }] : [])),
  };
}

export async function totals(
  database: Database,
  generation: number,
): Promise<Pick<Head, "files" | "lines" | "bytes" | "gaps">> {
  const { rows } = await sql<Record<string, number | string | null>>`
    select count(*) as files, sum(lines) as lines, sum(bytes) as bytes
    from index_files where ${visibleAt(generation)} and skip is null`.execute(database.kysely);
  const total = (column: string) => Number(rows[0]?.[column] ?? 0);
  const { skipped } = await caveats(database, generation);
  const gaps = skipped.filter(({ code }) => isGap(code));
  const first = gaps.slice(0, 3).map(({ path, reason }) => `${path} (${reason})`);
  return { files: total("files"), lines: total("lines"), bytes: total("bytes"), gaps: { count: gaps.length, first } };
}
