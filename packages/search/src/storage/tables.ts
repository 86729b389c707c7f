import { bulkInsertInto } from "@x/storage/bulk";
import { createGenerationalTable, type Generational } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { sql } from "kysely";

/**
 * The immutable index of a range of document ids. Removing a document replaces this row and leaves the segment's
 * blocks alone.
 */
export interface SegmentRow {
  id: number;
  /** Random, since ids start again when an index is rebuilt. Caches are keyed by it. */
  token: string;
  first_document: number;
  last_document: number;
  buckets: number;
  size: number;
  /** The ids of the documents that are gone, as JSON, and their size. */
  removed: string;
  removed_size: number;
}

interface DocumentRow {
  id: number;
  path: string;
  language: string;
  role: string;
  size: number;
  outline: Uint8Array;
  text: Uint8Array;
}

type Tables = {
  search_documents: DocumentRow & Generational;
  search_segments: SegmentRow & Generational;
  search_blocks: { id: number; data: Uint8Array };
};

export const generationalTables = ["search_documents", "search_segments"];
export const tablesOf = ({ kysely }: Database) => kysely.withTables<Tables>();
export const insertRows = bulkInsertInto<Tables>();

/** A segment's blocks, by slot. Its buckets of postings come last. */
export const slots = { catalog: 0, lengths: 1, keys: 2, filters: 3, firstBucket: 4 } as const;
export const blockId = (segment: number, slot: number): number => segment * 2 ** 20 + slot;

export async function createSearchTables(database: Database): Promise<void> {
  const blob = `${database.dialect.blobType} not null`;
  const key = `id ${database.dialect.wideKeyType} primary key`;
  await createGenerationalTable(
    database,
    "search_documents",
    `${key}, path text not null, language text not null, role text not null, size integer not null,
     outline ${blob}, text ${blob}`,
  );
  await createGenerationalTable(
    database,
    "search_segments",
    `id integer not null, token text not null, first_document integer not null, last_document integer not null,
     buckets integer not null, size integer not null, removed text not null, removed_size integer not null`,
  );
  await sql`create index if not exists search_documents_path on search_documents (path)`.execute(database.kysely);
  await sql.raw(`create table if not exists search_blocks (${key}, data ${blob})`).execute(database.kysely);
}
