import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { CairnError, messageOf } from "@x/common";
import { type Database, hasColumn } from "@x/storage/sql";
import { sql } from "kysely";
import { isLostConnection } from "./errors";

export const shortHash = (text: string, length = 8) => createHash("sha256").update(text).digest("hex").slice(0, length);

/** Each repository has a schema of its own. A name that would not do as an identifier is made one, with a hash. */
export function schemaOf(repository: string): string {
  if (!/^[^\0]{1,200}$/.test(repository)) {
    const message = "A repository's name has 1 to 200 characters. Set database.repository.";
    throw new CairnError("invalid_config", message, { value: repository });
  }
  const plain = repository
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_")
    .slice(0, 40);
  return plain === repository ? `cairn_${plain}` : `cairn_${plain}__${shortHash(repository)}`;
}

const publisherIn = (kysely: Database["kysely"], schema: string) =>
  kysely.withTables<{ publisher: { repository: string; checkout: string } }>().withSchema(schema);

export const checkoutOf = (root: string) => shortHash(`${hostname()}\n${root}`, 32);

/** Runs DDL that several machines may ask for at once. `if not exists` alone can fail in that race. */
export function withSchemaLock({ kysely }: Database, alter: (transaction: Database["kysely"]) => Promise<void>) {
  return kysely.transaction().execute(async (transaction) => {
    await sql`select pg_advisory_xact_lock(hashtextextended('cairn ddl', 0))`.execute(transaction);
    await alter(transaction);
  });
}

async function requirePgvector(kysely: Database["kysely"]): Promise<void> {
  const fail = (problem: string) =>
    new CairnError("missing_dependency", `Cairn needs pgvector 0.8 or later in this database, but ${problem}`);
  try {
    await sql`create extension if not exists vector with schema public`.execute(kysely);
  } catch (error) {
    if (isLostConnection(error)) throw error;
    throw fail(
      `could not add it. Install pgvector, and have an administrator run CREATE EXTENSION vector. ${messageOf(error)}`,
    );
  }
  const { rows } = await sql<{ version: string }>`
    select extversion as version from pg_extension where extname = 'vector'`.execute(kysely);
  const version = rows[0]?.version ?? "";
  if (/^0\.[0-7]\./.test(version)) throw fail(`found ${version}. Upgrade it, and run ALTER EXTENSION vector UPDATE.`);
}

/** Creates the repository if need be, and records the checkout that publishes it. */
export async function claimRepository(database: Database, repository: string, checkout: string): Promise<void> {
  if ((await publisherOf(database, repository)) === checkout) return;
  const schema = schemaOf(repository);
  const table = sql.table(`${schema}.publisher`);
  await withSchemaLock(database, async (transaction) => {
    await requirePgvector(transaction);
    const { rows } = await sql`select 1 from pg_namespace where nspname = ${schema}`.execute(transaction);
    // An administrator may have made the schema for a role that cannot make any.
    if (rows.length === 0) await sql`create schema ${sql.id(schema)}`.execute(transaction);
    await sql`create table if not exists ${table} (repository text primary key, checkout text not null)`.execute(
      transaction,
    );
    await publisherIn(transaction, schema)
      .insertInto("publisher")
      .values({ repository, checkout })
      .onConflict((conflict) => conflict.column("repository").doUpdateSet({ checkout }))
      .execute();
  });
}

/** The checkout that last ran `cairn index`, or undefined for a repository that does not exist. */
export async function publisherOf(database: Database, repository: string): Promise<string | undefined> {
  const schema = schemaOf(repository);
  if (!(await hasColumn(database, `${schema}.publisher`, "checkout"))) return undefined;
  return (await publisherIn(database.kysely, schema).selectFrom("publisher").select("checkout").executeTakeFirst())
    ?.checkout;
}

/** The error for a query of a repository with no generation. It lists those that the role can read. */
export async function notIndexed(database: Database, repository: string): Promise<CairnError> {
  const { kysely } = database;
  // This fails, naming the schema, when it exists and the role may not read it.
  await publisherOf(database, repository);
  const { rows: schemas } = await sql<{ schema: string }>`
    select table_schema as schema from information_schema.tables
    where table_name = 'publisher' and table_schema like 'cairn\\_%' and has_schema_privilege(table_schema, 'usage')
    order by 1 limit 20`.execute(kysely);
  const names: string[] = [];
  for (const { schema } of schemas) {
    const rows = await publisherIn(kysely, schema).selectFrom("publisher").select("repository").execute();
    names.push(...rows.map((row) => row.repository));
  }
  const others = names.filter((name) => name !== repository);
  const hint = others.length > 0 ? ` It has others, which database.repository can name: ${others.join(", ")}.` : "";
  const message = `The database has no index of "${repository}" yet.${hint}`;
  const advice = { purpose: "build it from its checkout", operation: "index" };
  return new CairnError("not_found", message, { value: repository, advice });
}

/** Gives the planner statistics after a bulk load, which autovacuum would do only minutes later. */
export async function analyseRepository({ kysely }: Database): Promise<void> {
  const { rows } = await sql<{ name: string }>`
    select tablename as name from pg_tables where schemaname = current_schema()`.execute(kysely);
  await sql`analyze ${sql.join(rows.map(({ name }) => sql.id(name)))}`.execute(kysely);
}
