import { inBatches } from "@x/common";
import type { Database } from "@x/storage/sql";
import { sql } from "kysely";
import { atUnitLength } from "./quantise";
import type { Space } from "./spaces";
import type { VectorStore } from "./store";

const keysPerRead = 200_000;

/** Each space has a table of its own, since a pgvector column has one width. The 1 is the format's version. */
export const tableNameOf = ({ id }: Space) => `vectors_1_${id}`;

/** pgvector's text form, at unit length, with about as many digits as a `halfvec` holds. */
export const toHalfvec = (vector: Float32Array) =>
  `[${Array.from(atUnitLength(vector), (value) => Math.round(value * 1e5) / 1e5).join(",")}]`;

/** Runs DDL that several machines may ask for at once. `if not exists` alone can fail in that race. */
export async function alterAlone({ kysely }: Database, name: string, statements: string[]): Promise<void> {
  await kysely.transaction().execute(async (transaction) => {
    await sql`select pg_advisory_xact_lock(hashtextextended(current_schema() || ${name}, 0))`.execute(transaction);
    for (const statement of statements) await sql.raw(statement).execute(transaction);
  });
}

/** Keeps vectors in PostgreSQL as `halfvec`, one to a row. */
export function pgvectorStore(database: Database, space: Space): VectorStore {
  const { kysely } = database;
  const name = tableNameOf(space);
  const table = sql.table(name);

  async function keys(): Promise<Float64Array> {
    const pages: number[][] = [];
    for (let after: number | undefined = 0; after !== undefined; after = pages.at(-1)?.[keysPerRead - 1]) {
      const { rows } = await sql<{ keys: string | null }>`
        select json_agg(key order by key)::text as keys
        from (select key from ${table} where key > ${after} order by key limit ${keysPerRead}) page`.execute(kysely);
      pages.push(JSON.parse(rows[0]?.keys ?? "[]"));
    }
    return new Float64Array(pages.flat());
  }

  return {
    keys,
    create: () =>
      alterAlone(database, name, [
        `create table if not exists ${name} (key bigint primary key, embedding halfvec(${space.width}) not null,
           written timestamptz not null default now())`,
      ]),
    async size() {
      const { rows } = await sql<{ size: number }>`select count(*) as size from ${table}`.execute(kysely);
      return rows[0]?.size ?? 0;
    },
    async add(added, vectors) {
      // Writers that insert in one order cannot deadlock.
      await sql`insert into ${table} (key, embedding)
        select key, embedding::halfvec
        from unnest(${added}::bigint[], ${vectors.map(toHalfvec)}::text[]) as added (key, embedding)
        order by key on conflict do nothing`.execute(kysely);
    },
    async trim(count, inUse) {
      const { rows } = await sql<{ key: number }>`select key from ${table} order by written`.execute(kysely);
      const unused = rows.map(({ key }) => key).filter((key) => !inUse.has(key));
      for (const batch of inBatches(unused.slice(0, count), 10_000)) {
        await sql`delete from ${table} where key = any(${batch})`.execute(kysely);
      }
    },
    tidy: async () => {},
    drop: () => alterAlone(database, name, [`drop table if exists ${name}`]),
  };
}
