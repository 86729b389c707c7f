import { type AliasedRawBuilder, type Expression, type RawBuilder, type SqlBool, sql } from "kysely";

/** All that differs between the databases. A dialect has no name on purpose: ask it for what you need. */
export interface Dialect {
  readonly blobType: string;
  /** The type of a 64-bit primary key. */
  readonly wideKeyType: string;
  /** Whether the database can store and search vectors itself. */
  readonly hasVectorType: boolean;
  /**
   * Whether a large write should drop a table's indexes and build them again afterwards. That is much quicker where
   * each commit writes every page that it touched, and it is possible only where it makes no reader wait.
   */
  readonly rebuildsIndexes: boolean;
  /** `column in (values)` with one parameter, however many values there are. */
  isAmong<Value extends string | number>(column: Expression<Value>, values: readonly Value[]): RawBuilder<SqlBool>;
  /** The numbers as a table named `numbers`, with one parameter. */
  numbersTable(numbers: readonly number[]): AliasedRawBuilder<{ value: number }, "numbers">;
  /** An aggregate that gives all rows as JSON text: an array with an array for each row. */
  rowsAsJson(columns: readonly Expression<unknown>[]): RawBuilder<string | null>;
  /** Text as a value that the operators `->` and `->>` accept. */
  asJson(text: Expression<unknown>): RawBuilder<unknown>;
  /** SQL for the items of a JSON array in a text column, as a table with `value` and `key`, which counts from 0. */
  itemsOf(column: string): string;
  /** Text that sorts by its bytes, whatever the database's locale. */
  inByteOrder(text: Expression<unknown>): RawBuilder<string>;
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
  rebuildsIndexes: true,
  asJson: (text) => sql`${text}`,
  itemsOf: (column) => `json_each(${column})`,
  inByteOrder: (text) => sql`${text}`,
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
  rebuildsIndexes: false,
  asJson: (text) => sql`cast(${text} as json)`,
  itemsOf: (column) =>
    `lateral (select value, ordinality - 1 as key from json_array_elements(${column}::json) with ordinality)`,
  inByteOrder: (text) => sql`${text} collate "C"`,
  isAmong: (column, values) => sql`${column} = any(${values})`,
  numbersTable: (numbers) => sql<{ value: number }>`unnest(${numbers}::bigint[])`.as<"numbers">(sql`numbers (value)`),
  rowsAsJson: (columns) => sql`json_agg(json_build_array(${sql.join(columns)}))::text`,
  findColumn: (table, column) =>
    sql`select 1 from pg_attribute where attrelid = to_regclass(${table}) and attname = ${column}`,
  placeholder: (position) => `$${position}`,
};
