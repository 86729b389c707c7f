import { compareText } from "@x/common";
import { bulkInsertInto, selectTuples, type Tuple } from "@x/storage/bulk";
import {
  collectTables,
  createGenerationalTable,
  type Generational,
  retireAll,
  rollBackTables,
  type StagedStore,
  visibleAt,
} from "@x/storage/generations";
import { addColumn, type Database } from "@x/storage/sql";
import { type NotNull, type SqlBool, sql } from "kysely";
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

/** A skipped file has `skip`, and no language, lines or `generated`. */
interface FileRow extends Generational {
  path: string;
  stamp: string;
  modified: number;
  hash: string;
  bytes: number;
  language: string | null;
  lines: number | null;
  generated: number | null;
  skip: string | null;
  note: string | null;
  /** The code of the skip, or those of the notes with spaces between. An index from version 0.1.0 lacks the column. */
  codes?: string | null;
}

type Tables = { index_files: FileRow };
const tablesOf = ({ kysely }: Database) => kysely.withTables<Tables>();
const insertRows = bulkInsertInto<Tables>();
const filesAt = (database: Database, generation: number) =>
  tablesOf(database).selectFrom("index_files").where(visibleAt(generation));

const table = "index_files";
const definition = `path text not null, stamp text not null, modified bigint not null, hash text, bytes bigint,
  language text, lines integer, generated integer, skip text, note text`;
/** Few files have one, so an index of them spares every status a scan of the table. */
const hasRemark = sql<SqlBool>`(skip is not null or note is not null)`;
const stampColumns = ["path", "added", "stamp", "modified"] as const;
const columns = [...stampColumns, "hash", "bytes", "language", "lines", "generated", "skip", "note", "codes"] as const;

/** A file whose failure may have been the machine's fault has this and a time for its hash, which no content matches. */
const failedAt = "failed at ";

function toRow(
  { reading, file }: { reading: Reading; file: PreparedFile },
  generation: number,
): Tuple<FileRow, typeof columns> {
  const { path, stamp, modifiedMs, size } = reading;
  const hash = file.skip && file.transient ? `${failedAt}${Date.now()}` : reading.hash;
  const onDisk = [path, generation, stamp, modifiedMs, hash, size] as const;
  if (file.skip) return [...onDisk, null, null, null, file.skip.reason, null, file.skip.code];
  const note = file.notes.map(({ text }) => text).join("; ") || null;
  const codes = file.notes.map(({ code }) => code).join(" ") || null;
  return [...onDisk, file.language, file.lines, Number(file.generated), null, note, codes];
}

/** The list of files, skipped ones too, with what tells whether they have changed. */
export const fileStore: StagedStore<{ reading: Reading; file: PreparedFile }> = {
  fingerprint: "files 3",
  async createTables(database) {
    await createGenerationalTable(database, table, definition);
    await addColumn(database, table, "codes", "text");
    await sql`create unique index if not exists index_files_path on index_files (path, added)`.execute(database.kysely);
    await sql`create index if not exists index_files_remarks on index_files (added) where ${hasRemark}`.execute(
      database.kysely,
    );
  },
  async stage(database, { generation, fromScratch }) {
    const remove = async (paths: readonly string[]) => {
      if (fromScratch) return;
      const retire = tablesOf(database).updateTable(table).set({ retired: generation }).where("retired", "is", null);
      await retire.where(({ ref }) => database.dialect.isAmong(ref("path"), paths)).execute();
    };
    if (fromScratch) await retireAll(database, [table], generation);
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

/** Drops the file's bytes, so that they can be freed. */
export const stampOnly = ({ path, stamp, modifiedMs }: Reading): Stamped => ({ path, stamp, modifiedMs });

/** Records the new stamps of files whose content is as stored. That needs no new generation. */
export function restamp(database: Database, readings: readonly Stamped[], stored: ReadonlyMap<string, StoredFile>) {
  const rows = readings.map(
    ({ path, stamp, modifiedMs }) => [path, stored.get(path)?.added ?? 0, stamp, modifiedMs] as const,
  );
  const update = "on conflict (path, added) do update set stamp = excluded.stamp, modified = excluded.modified";
  return insertRows(database, table, stampColumns, rows, update);
}

/** Whether the file could not be processed, and is to be tried again some time although it has not changed. */
export const awaitsRetry = ({ hash }: Pick<StoredFile, "hash">): boolean => hash.startsWith(failedAt);

/** A file that failed before `retryBefore` is given no stamp, so that it is read again. `paths` narrows the list. */
export async function storedFiles(
  database: Database,
  generation: number,
  { retryBefore = 0, paths }: { retryBefore?: number; paths?: readonly string[] },
): Promise<Map<string, StoredFile>> {
  const all = filesAt(database, generation).selectAll();
  const query = paths ? all.where(({ ref }) => database.dialect.isAmong(ref("path"), paths)) : all;
  const rows = await selectTuples(database, query, ["path", "stamp", "hash", "added"]);
  const isDue = (hash: string) => awaitsRetry({ hash }) && Number(hash.slice(failedAt.length)) < retryBefore;
  return new Map(rows.map(([path, stamp, hash, added]) => [path, { stamp: isDue(hash) ? "" : stamp, hash, added }]));
}

const byPath = (a: { path: string }, b: { path: string }) => compareText(a.path, b.path);

export async function indexedFiles(
  database: Database,
  generation: number,
  paths?: readonly string[],
): Promise<IndexedFile[]> {
  const indexed = filesAt(database, generation)
    .selectAll()
    .$if(paths !== undefined, (query) => query.where(({ ref }) => database.dialect.isAmong(ref("path"), paths ?? [])))
    .where("skip", "is", null)
    .$narrowType<{ language: NotNull; lines: NotNull }>();
  const rows = await selectTuples(database, indexed, [
    "path",
    "language",
    "lines",
    "bytes",
    "hash",
    "modified",
    "generated",
  ]);
  const files = rows.map(([path, language, lines, bytes, hash, modifiedMs, generated]) => {
    return { path, language, lines, bytes, hash, modifiedMs, generated: generated === 1 };
  });
  return files.sort(byPath);
}

export async function skipsAndNotes(
  database: Database,
  generation: number,
): Promise<Pick<IndexStatus, "skipped" | "notes">> {
  // A shared index that an older version built has no `codes` column, so the columns are not named.
  const rows = await filesAt(database, generation).selectAll().where(hasRemark).execute();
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
  const sums = await filesAt(database, generation)
    .select(({ fn }) => [
      fn.countAll<number>().as("files"),
      fn.sum<number | null>("lines").as("lines"),
      fn.sum<number | null>("bytes").as("bytes"),
    ])
    .where("skip", "is", null)
    .executeTakeFirstOrThrow();
  const { skipped } = await skipsAndNotes(database, generation);
  const gaps = skipped.filter(({ code }) => isGap(code));
  const first = gaps.slice(0, 3).map(({ path, reason }) => `${path} (${reason})`);
  return { files: sums.files, lines: sums.lines ?? 0, bytes: sums.bytes ?? 0, gaps: { count: gaps.length, first } };
}
