import { CairnError } from "@x/common";
import type { Database } from "@x/storage/sql";
import { sql } from "kysely";

/** The layout of the tables. A later version must migrate every earlier one. */
export const schemaVersion = 1;

/** The one row that says which generation is published. */
export interface Head {
  schema: number;
  /** Tells this index from an earlier one in the same place, whose generations had the same numbers. */
  identity: string;
  generation: number;
  /** Of the grammars, extractors and options that built it. */
  fingerprint: string;
  commit?: string;
  files: number;
  lines: number;
  bytes: number;
  /** Text files that could not be searched, which answers must own up to. */
  gaps: { count: number; first: string[] };
  /** The embedder that was last used. */
  embedder?: string;
}

async function hasState({ kysely, dialect }: Database): Promise<boolean> {
  const probe =
    dialect === "postgres"
      ? sql`select 1 where to_regclass('index_state') is not null`
      : sql`select 1 from sqlite_master where name = 'index_state'`;
  return (await probe.execute(kysely)).rows.length > 0;
}

export async function createStateTable({ kysely }: Database): Promise<void> {
  await sql`create table if not exists index_state (name text primary key, value text not null)`.execute(kysely);
}

/** Undefined until a first generation is published. */
export async function readHead(database: Database): Promise<Head | undefined> {
  if (!(await hasState(database))) return undefined;
  const { rows } = await sql<{ name: string; value: string }>`select name, value from index_state`.execute(
    database.kysely,
  );
  const stored = (name: string) => rows.find((row) => row.name === name)?.value;
  const json = stored("head");
  if (json === undefined) return undefined;
  const head: Head = { ...JSON.parse(json), embedder: stored("embedder") };
  if (head.schema <= schemaVersion) return head;
  const message = `This index was written by a newer Cairn (format ${head.schema}; this version reads up to ${schemaVersion}). It was left as it is. Upgrade Cairn, or remove the index to build it again.`;
  throw new CairnError("index_too_new", message, { value: head.schema });
}

async function writeState({ kysely }: Database, name: string, value: string): Promise<void> {
  await sql`insert into index_state (name, value) values (${name}, ${value})
    on conflict (name) do update set value = excluded.value`.execute(kysely);
}

/** Publishes with one statement: readers see the whole old generation or the whole new one. */
export const publish = (database: Database, head: Head) =>
  writeState(database, "head", JSON.stringify({ ...head, embedder: undefined }));

/** Vectors are made outside the writer's lock, so this is a row of its own. */
export const recordEmbedder = (database: Database, id: string) => writeState(database, "embedder", id);
