import { randomUUID } from "node:crypto";
import { CairnError } from "@x/common";
import { type Database, hasColumn } from "@x/storage/sql";
import { sql } from "kysely";

/** The layout of the tables. A later version must migrate every earlier one. */
export const schemaVersion = 2;

/** The one row that says which generation is published. */
export interface Head {
  schema: number;
  /** Tells this index from an earlier one in the same place, whose generations had the same numbers. */
  identity: string;
  generation: number;
  /** A random mark for this generation and for each of the last few, newest first. Absent in version 0.1.0. */
  lineage?: string[];
  /** How many rows the generation had in each table when it was published. Absent in version 0.1.0. */
  rows?: Record<string, number>;
  /** Of the grammars, extractors and options that built it. */
  fingerprint: string;
  commit?: string;
  files: number;
  lines: number;
  bytes: number;
  /** Text files that could not be searched, which every answer mentions. */
  gaps: { count: number; first: string[] };
  /** The generation was copied from another worktree. It can be built on, but is never served. */
  borrowed?: boolean;
  /** The embedder that was last used. */
  embedder?: string;
  /** Identifies a state of the disk that is known to equal this generation. See `recordListing`. */
  listing?: string;
}

const lineageLength = 32;

export const nextLineage = (previous: Head | undefined): string[] =>
  [randomUUID().slice(0, 8), ...(previous?.lineage ?? [])].slice(0, lineageLength);

/** Tells one generation from any other. Its number does not, because a restored backup gives numbers out again. */
export const versionOf = (head: Head | undefined): string =>
  `${head?.identity} ${head?.generation} ${head?.lineage?.[0]}`;

/** Whether `later` is `earlier`, or is known to have been built on it. */
export function descendsFrom(later: Head, earlier: Head): boolean {
  const distance = later.generation - earlier.generation;
  if (later.identity !== earlier.identity || distance < 0) return false;
  return !earlier.lineage || later.lineage?.[distance] === earlier.lineage[0];
}

/** Whether a query that cannot wait for an update may be answered from this generation. */
export const canBeServed = (head: Head | undefined, fingerprint: string): boolean =>
  head?.fingerprint === fingerprint && !head.borrowed;

const tablesOf = ({ kysely }: Database) => kysely.withTables<{ index_state: { name: string; value: string } }>();

export async function createStateTable({ kysely }: Database): Promise<void> {
  await sql`create table if not exists index_state (name text primary key, value text not null)`.execute(kysely);
}

/** Undefined until a first generation is published. */
export async function readHead(database: Database): Promise<Head | undefined> {
  if (!(await hasColumn(database, "index_state", "value"))) return undefined;
  const rows = await tablesOf(database).selectFrom("index_state").selectAll().execute();
  const stored = (name: string) => rows.find((row) => row.name === name)?.value;
  const json = stored("head");
  if (json === undefined) return undefined;
  const head: Head = { ...JSON.parse(json), embedder: stored("embedder"), listing: stored("listing") };
  if (head.schema <= schemaVersion) return head;
  const message = `This index was written by a newer Cairn (format ${head.schema}; this version reads up to ${schemaVersion}). It was left as it is. Upgrade Cairn, or remove the index to build it again.`;
  throw new CairnError("index_too_new", message, { value: head.schema });
}

async function writeState(database: Database, name: string, value: string): Promise<void> {
  await tablesOf(database)
    .insertInto("index_state")
    .values({ name, value })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ value }))
    .execute();
}

/** Publishes with one statement: readers see the whole old generation or the whole new one. */
export const publish = (database: Database, head: Head) =>
  writeState(database, "head", JSON.stringify({ ...head, embedder: undefined, listing: undefined }));

/** Vectors are made outside the writer's lock, so this is a row of its own. */
export const recordEmbedder = (database: Database, id: string) => writeState(database, "embedder", id);

/** Records that a disk with this digest equals the generation. The row names the generation, so no other believes it. */
export const recordListing = (database: Database, head: Head, digest: string) =>
  writeState(database, "listing", `${versionOf(head)} ${digest}`);

/** The digest that was recorded for this very generation, if there is one. */
export function recordedDigest(head: Head): string | undefined {
  const prefix = `${versionOf(head)} `;
  return head.listing?.startsWith(prefix) ? head.listing.slice(prefix.length) : undefined;
}
