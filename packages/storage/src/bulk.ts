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
