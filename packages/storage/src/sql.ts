import { inBatches, type TaskOptions } from "@x/common";
import { CompiledQuery, type Kysely, type RawBuilder, type SqlBool, sql } from "kysely";

/** A database, or a read-only snapshot of one. Blobs arrive as `Uint8Array` and integers as numbers. */
export interface Database {
  /** Each package names its own tables with `kysely.withTables<Tables>()`. */
  kysely: Kysely<Record<never, never>>;
  dialect: "sqlite" | "postgres";
}

/** The columns of a row that belongs to a span of generations. */
export interface Generational {
  added: number;
  retired: number | null;
}

/**
 * One package's share of the index. The indexer is the only writer, and staged rows stay invisible until it
 * publishes, so a store needs no transactions: every statement commits by itself.
 */
export interface StagedStore<Prepared> {
  /** Changes when the same file would be prepared differently. Every file is then staged again. */
  fingerprint: string;
  /** Idempotent. */
  createTables(database: Database): Promise<void>;
  stage(database: Database, options: StageOptions): Promise<Stage<Prepared>>;
  /** Undoes every generation after `published`, wherever its writer was killed. */
  rollBack(database: Database, published: number): Promise<void>;
  /** Deletes what `published` no longer shows. Readers hold database snapshots, so they lose nothing. */
  collect(database: Database, published: number): Promise<void>;
}

export interface StageOptions extends TaskOptions {
  generation: number;
  /** The new generation keeps nothing of the last: the store retires it all, and every file is added. */
  fromScratch: boolean;
}

/** Calls come one at a time, but for `getAhead`. Files come in no fixed order, each at most once. */
export interface Stage<Prepared> {
  /** Adds the files, each replacing any earlier version of its path. */
  add(files: readonly Prepared[]): Promise<void>;
  remove(paths: readonly string[]): Promise<void>;
  /** Does what it can of `finish` while the caller goes on adding. `outstanding` has the language of each path to come. */
  getAhead?(outstanding: ReadonlyMap<string, string>): Promise<void>;
  finish(): Promise<void>;
}

export function visibleAt(generation: number, table?: string): RawBuilder<SqlBool> {
  const column = (name: string) => sql.ref(table ? `${table}.${name}` : name);
  const [added, retired] = [column("added"), column("retired")];
  return sql`(${added} <= ${generation} and (${retired} is null or ${retired} > ${generation}))`;
}

/** `column in (values)` as one parameter, however many values there are. */
export function isAmong(
  { dialect }: Database,
  column: string,
  values: readonly string[] | readonly number[],
): RawBuilder<SqlBool> {
  return dialect === "postgres"
    ? sql`${sql.ref(column)} = any(${values})`
    : sql`${sql.ref(column)} in (select value from json_each(${JSON.stringify(values)}))`;
}

export const blobType = ({ dialect }: Database) => (dialect === "postgres" ? "bytea" : "blob");

/** Creates a table with the `added` and `retired` columns, indexed so that recovery and collection scan nothing. */
export async function createGenerationalTable({ kysely }: Database, table: string, columns: string): Promise<void> {
  const statements = [
    `create table if not exists ${table} (${columns}, added integer not null, retired integer)`,
    `create index if not exists ${table}_added on ${table} (added)`,
    `create index if not exists ${table}_retired on ${table} (retired) where retired is not null`,
  ];
  for (const statement of statements) await sql.raw(statement).execute(kysely);
}

export async function rollBackTables({ kysely }: Database, tables: readonly string[], published: number) {
  for (const table of tables) {
    await sql`delete from ${sql.table(table)} where added > ${published}`.execute(kysely);
    await sql`update ${sql.table(table)} set retired = null where retired > ${published}`.execute(kysely);
  }
}

export async function collectTables({ kysely }: Database, tables: readonly string[], published: number) {
  for (const table of tables) await sql`delete from ${sql.table(table)} where retired <= ${published}`.execute(kysely);
}

type Value = string | number | null | Uint8Array;
const parametersPerStatement = 8000;

/** Bulk insert, several times faster than the query builder. `suffix` is SQL such as `on conflict do nothing`. */
export async function insertRows(
  { kysely, dialect }: Database,
  table: string,
  columns: readonly string[],
  rows: readonly (readonly Value[])[],
  suffix = "",
): Promise<void> {
  const head = `insert into ${table} (${columns.join(", ")})`;
  if (dialect === "sqlite" && !rows.some((row) => row.some((value) => value instanceof Uint8Array))) {
    const values = columns.map((_, at) => `value ->> ${at}`).join(", ");
    // Without `where`, SQLite reads a following `on conflict` as part of a join.
    const statement = `${head} select ${values} from json_each(?) where true ${suffix}`;
    for (const batch of inBatches(rows, 20_000)) {
      await kysely.executeQuery(CompiledQuery.raw(statement, [JSON.stringify(batch)]));
    }
    return;
  }
  for (const batch of inBatches(rows, Math.floor(parametersPerStatement / columns.length))) {
    let position = 0;
    const placeholder = () => (dialect === "postgres" ? `$${++position}` : "?");
    const tuples = batch.map(() => `(${columns.map(placeholder).join(",")})`);
    await kysely.executeQuery(CompiledQuery.raw(`${head} values ${tuples.join(",")} ${suffix}`, batch.flat()));
  }
}

/** Adds a column that may be null, unless the table has it. Altering a table makes readers wait, so it is checked first. */
export async function addColumn({ kysely, dialect }: Database, table: string, column: string, type: string) {
  const probe =
    dialect === "postgres"
      ? sql`select 1 from pg_attribute where attrelid = to_regclass(${table}) and attname = ${column}`
      : sql`select 1 from pragma_table_info(${table}) where name = ${column}`;
  if ((await probe.execute(kysely)).rows.length > 0) return;
  await kysely.schema.alterTable(table).addColumn(column, sql.raw(type)).execute();
}
