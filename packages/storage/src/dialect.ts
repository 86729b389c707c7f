import { type AliasedRawBuilder, type Expression, type RawBuilder, type SqlBool, sql } from "kysely";

/** All that differs between the databases. A dialect has no name on purpose: ask it for what you need. */
export interface Dialect {
  readonly blobType: string;
  /** The type of a 64-bit primary key. */
  readonly wideKeyType: string;
  /** Whether the database can store and search vectors itself. */
  readonly hasVectorType: boolean;
  /** `column in (values)` with one parameter, however many values there are. */
  isAmong<Value extends string | number>(column: Expression<Value>, values: readonly Value[]): RawBuilder<SqlBool>;
  /** The numbers as a table named `numbers`, with one parameter. */
  numbersTable(numbers: readonly number[]): AliasedRawBuilder<{ value: number }, "numbers">;
  /** An aggregate that gives all rows as JSON text: an array with an array for each row. */
  rowsAsJson(columns: readonly Expression<unknown>[]): RawBuilder<string | null>;
  /** A query that gives a row if the table exists and has the column. */
  findColumn(table: string, column: string): RawBuilder<unknown>;
  /** The mark of a statement's parameter, counted from 1. */
  placeholder(position: number): string;
  /** A `select` that reads rows from one JSON parameter. Present where that is faster than a parameter for each value. */
  rowsFromJson?(columnCount: number): string;
}

export const sqliteDialect: Dialect = {
  blobType: "blob",
  // SQLite keeps rows in key order only when the key is spelled `integer`, which there has 64 bits.
  wideKeyType: "integer",
  hasVectorType: false,
  isAmong: (column, values) => sql`${column} in (select value from json_each(${JSON.stringify(values)}))`,
  numbersTable: (numbers) => sql<{ value: number }>`json_each(${JSON.stringify(numbers)})`.as("numbers"),
  rowsAsJson: (columns) => sql`json_group_array(json_array(${sql.join(columns)}))`,
  findColumn: (table, column) => sql`select 1 from pragma_table_info(${table}) where name = ${column}`,
  placeholder: () => "?",
  rowsFromJson(columnCount) {
    const values = Array.from({ length: columnCount }, (_, at) => `value ->> ${at}`);
    // Without `where`, SQLite reads a following `on conflict` as part of a join.
    return `select ${values.join(", ")} from json_each(?) where true`;
  },
};

export const postgresDialect: Dialect = {
  blobType: "bytea",
  wideKeyType: "bigint",
  hasVectorType: true,
  isAmong: (column, values) => sql`${column} = any(${values})`,
  numbersTable: (numbers) => sql<{ value: number }>`unnest(${numbers}::bigint[])`.as<"numbers">(sql`numbers (value)`),
  rowsAsJson: (columns) => sql`json_agg(json_build_array(${sql.join(columns)}))::text`,
  findColumn: (table, column) =>
    sql`select 1 from pg_attribute where attrelid = to_regclass(${table}) and attname = ${column}`,
  placeholder: (position) => `$${position}`,
};
