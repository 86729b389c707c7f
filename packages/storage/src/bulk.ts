/** Writing and reading many rows at once. The drivers and the query builder both pay by the row, so rows travel as tuples. */
import { inBatches } from "@x/common";
import { CompiledQuery, type SelectQueryBuilder, sql } from "kysely";
import type { Database } from "./sql";

/** The values of some columns of a row, in their order. */
export type Tuple<Row, Columns extends readonly (keyof Row)[]> = { -readonly [At in keyof Columns]: Row[Columns[At]] };

const parametersPerStatement = 8000;
const rowsPerJsonValue = 20_000;

/** `suffix` is SQL such as `on conflict do nothing`. */
type InsertRows<Tables> = <
  Table extends keyof Tables & string,
  const Columns extends readonly (keyof Tables[Table] & string)[],
>(
  database: Database,
  table: Table,
  columns: Columns,
  rows: NoInfer<readonly Readonly<Tuple<Tables[Table], Columns>>[]>,
  suffix?: string,
) => Promise<void>;

async function insertRows(
  { kysely, dialect }: Database,
  table: string,
  columns: readonly string[],
  rows: readonly (readonly unknown[])[],
  suffix = "",
): Promise<void> {
  const head = `insert into ${table} (${columns.join(", ")})`;
  if (dialect.rowsFromJson && !rows.some((row) => row.some((value) => value instanceof Uint8Array))) {
    const statement = `${head} ${dialect.rowsFromJson(columns.length)} ${suffix}`;
    for (const batch of inBatches(rows, rowsPerJsonValue)) {
      await kysely.executeQuery(CompiledQuery.raw(statement, [JSON.stringify(batch)]));
    }
    return;
  }
  for (const batch of inBatches(rows, Math.floor(parametersPerStatement / columns.length))) {
    let position = 0;
    const tuples = batch.map(() => `(${columns.map(() => dialect.placeholder(++position)).join(",")})`);
    await kysely.executeQuery(CompiledQuery.raw(`${head} values ${tuples.join(",")} ${suffix}`, batch.flat()));
  }
}

/** A bulk insert whose tables, columns and values are checked against the same types that Kysely is given. */
export const bulkInsertInto = <Tables>(): InsertRows<Tables> => insertRows;

/**
 * Inserts lists of rows that are JSON text already, so that the writing thread never builds them. A row is an array of the
 * `columns`, which are given with their types. Its `id` counts up from its list's first.
 */
export async function insertJsonRows(
  { kysely, dialect }: Database,
  table: string,
  columns: Readonly<Record<string, string>>,
  lists: readonly (readonly [firstId: number, rows: string])[],
): Promise<void> {
  const values = Object.values(columns).map((type, at) => `cast(item.value ->> ${at} as ${type})`);
  const filled = lists.filter(([, rows]) => rows !== "[]");
  for (const batch of inBatches(filled, parametersPerStatement / 2)) {
    const pairs = batch.map(
      (_, at) => `(cast(${dialect.placeholder(2 * at + 1)} as bigint), ${dialect.placeholder(2 * at + 2)})`,
    );
    const statement = `insert into ${table} (id, ${Object.keys(columns).join(", ")})
      select list.column1 + item.key, ${values.join(", ")}
      from (values ${pairs.join(",")}) as list cross join ${dialect.itemsOf("list.column2")} as item`;
    await kysely.executeQuery(CompiledQuery.raw(statement, batch.flat()));
  }
}

/** Some columns of a query's rows, fetched as one JSON value. They may not be blobs. */
export async function selectTuples<
  Tables,
  From extends keyof Tables,
  Row,
  const Columns extends readonly (keyof Row & string)[],
>(
  { kysely, dialect }: Database,
  query: SelectQueryBuilder<Tables, From, Row>,
  columns: Columns,
): Promise<Tuple<Row, Columns>[]> {
  const all = dialect.rowsAsJson(columns.map((column) => sql.ref(column)));
  const { rows } = await sql<{ tuples: string | null }>`select ${all} as tuples from ${query} as found`.execute(kysely);
  return JSON.parse(rows[0]?.tuples ?? "[]");
}
