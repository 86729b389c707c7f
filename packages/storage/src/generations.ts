/**
 * How the index changes without a reader ever seeing half of an update.
 *
 * Each version of the index is a numbered generation. A row is never overwritten. It records the generation that
 * `added` it and, once it is replaced, the one that `retired` it, and it is visible in the generations between:
 *
 *     path   added   retired     visible in 1   visible in 2
 *     a.ts   1       2           yes            no
 *     a.ts   2                   no             yes
 *     b.ts   1                   yes            yes
 *
 * The one writer stages generation 2 while readers go on asking for 1. It then publishes 2 by changing one row, and
 * collects the rows that 2 no longer shows. If it is killed before publishing, the next writer rolls its rows back.
 * The price is that both versions of a changed file are on disk until collection.
 */
import type { TaskOptions } from "@x/common";
import { type RawBuilder, type SqlBool, sql } from "kysely";
import type { Dialect } from "./dialect";
import type { Database } from "./sql";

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
  /** The generational tables whose rows are counted to check a generation. The first has one row for each file. */
  countedTables?: readonly string[];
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

/** Calls come one at a time. Files come in no fixed order, each at most once. */
export interface Stage<Prepared> {
  /** Adds the files, each replacing any earlier version of its path. */
  add(files: readonly Prepared[]): Promise<void>;
  remove(paths: readonly string[]): Promise<void>;
  finish(): Promise<void>;
}

export function visibleAt(generation: number | RawBuilder<number>, table?: string): RawBuilder<SqlBool> {
  const column = (name: string) => sql.ref(table ? `${table}.${name}` : name);
  const [added, retired] = [column("added"), column("retired")];
  return sql`(${added} <= ${generation} and (${retired} is null or ${retired} > ${generation}))`;
}

/** The number of the published generation, for a view. It is in the row that the indexer changes to publish. */
export const publishedGeneration = ({ asJson }: Dialect): RawBuilder<number> =>
  sql`(select cast(${asJson(sql.ref("value"))} ->> 'generation' as integer) from index_state where name = 'head')`;

/** Creates a table with the `added` and `retired` columns, indexed so that recovery and collection scan nothing. */
export async function createGenerationalTable({ kysely }: Database, table: string, columns: string): Promise<void> {
  const statements = [
    `create table if not exists ${table} (${columns}, added integer not null, retired integer)`,
    `create index if not exists ${table}_added on ${table} (added)`,
    `create index if not exists ${table}_retired on ${table} (retired) where retired is not null`,
  ];
  for (const statement of statements) await sql.raw(statement).execute(kysely);
}

/** Retires every row, for a generation that keeps nothing of the last. */
export async function retireAll({ kysely }: Database, tables: readonly string[], generation: number) {
  for (const table of tables) {
    await sql`update ${sql.table(table)} set retired = ${generation} where retired is null`.execute(kysely);
  }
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

/**
 * How many rows of each table a generation shows. Every query asks this, so it subtracts the few hidden rows from a count
 * of all, which SQLite takes from an index's pages without visiting their entries.
 */
export async function countVisible({ kysely }: Database, tables: readonly string[], generation: number) {
  const counts = tables.map((table) => {
    const count = sql`select count(*) from ${sql.table(table)}`;
    const [staged, retired] = [sql`added > ${generation}`, sql`retired <= ${generation}`];
    return sql`(${count}) - (${count} where ${staged}) - (${count} where ${retired}) as ${sql.id(table)}`;
  });
  const { rows } = await sql<Record<string, number>>`select ${sql.join(counts)}`.execute(kysely);
  return rows[0] ?? {};
}
