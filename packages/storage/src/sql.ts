import { type Kysely, sql } from "kysely";
import type { Dialect } from "./dialect";

/** A database, or a read-only snapshot of one. Blobs arrive as `Uint8Array` and integers as numbers. */
export interface Database {
  /** Each package names its own tables with `kysely.withTables<Tables>()`. */
  kysely: Kysely<Record<never, never>>;
  dialect: Dialect;
}

/** False also when the table does not exist. */
export async function hasColumn({ kysely, dialect }: Database, table: string, column: string): Promise<boolean> {
  return (await dialect.findColumn(table, column).execute(kysely)).rows.length > 0;
}

/** Adds a column that may be null, unless the table has it. Altering a table makes readers wait, so it is checked first. */
export async function addColumn(database: Database, table: string, column: string, type: string): Promise<void> {
  if (await hasColumn(database, table, column)) return;
  await database.kysely.schema.alterTable(table).addColumn(column, sql.raw(type)).execute();
}
