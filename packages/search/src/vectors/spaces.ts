import { createHash, randomUUID } from "node:crypto";
import { CairnError } from "@x/common";
import { addColumn, type Database } from "@x/storage/sql";
import { sql } from "kysely";

/** Vectors that may be compared with each other: one model at one width. */
export interface Space {
  /** Safe in a table name or a file name. */
  id: string;
  model: string;
  width: number;
}

export interface StoredSpace extends Space {
  /** Higher for the space that was written to later. A model's latest space is the one in use. */
  turn: number;
  /** Changes whenever vectors are added or removed. */
  revision: string;
  /** The most chunks that a recent generation had, and the day on which it had them. */
  peak: number;
  peak_day: number;
  /** JSON, which `coverage.ts` explains. An index from version 0.1.0 lacks the column. */
  tally?: string | null;
}

const tables = ({ kysely }: Database) => kysely.withTables<{ vector_spaces: StoredSpace }>();

export async function createSpacesTable(database: Database): Promise<void> {
  await sql`create table if not exists vector_spaces (
    id text primary key, model text not null, width integer not null, turn integer not null,
    revision text not null, peak integer not null, peak_day integer not null)`.execute(database.kysely);
  await addColumn(database, "vector_spaces", "tally", "text");
}

export function spaceOf(model: string, width: number): Space {
  return { id: createHash("sha256").update(`${width} ${model}`).digest("hex").slice(0, 16), model, width };
}

/** Latest first. */
export function listSpaces(database: Database): Promise<StoredSpace[]> {
  return tables(database).selectFrom("vector_spaces").selectAll().orderBy("turn", "desc").orderBy("id").execute();
}

export async function currentSpace(database: Database, model: string): Promise<StoredSpace | undefined> {
  return (await listSpaces(database)).find((space) => space.model === model);
}

/** Makes this the space that its model uses. */
export async function enterSpace(database: Database, { id, model, width }: Space): Promise<void> {
  const turn = sql<number>`(select coalesce(max(turn), 0) + 1 from vector_spaces)`;
  await tables(database)
    .insertInto("vector_spaces")
    .values({ id, model, width, turn, revision: randomUUID(), peak: 0, peak_day: 0 })
    .onConflict((conflict) => conflict.column("id").doUpdateSet({ turn }))
    .execute();
}

export async function updateSpace(database: Database, { id }: Space, changes: Partial<StoredSpace>): Promise<void> {
  await tables(database).updateTable("vector_spaces").set(changes).where("id", "=", id).execute();
}

export const markChanged = (database: Database, space: Space) =>
  updateSpace(database, space, { revision: randomUUID() });

export async function forgetSpace(database: Database, { id }: Space): Promise<void> {
  await tables(database).deleteFrom("vector_spaces").where("id", "=", id).execute();
}

export function checkQueryWidth({ model, width }: Space, query: Float32Array): void {
  if (query.length === width) return;
  throw new CairnError(
    "provider_failed",
    `${model} now gives vectors of ${query.length} dimensions, but the stored ones have ${width}.`,
    { value: model, advice: { purpose: "embed again", operation: "index", option: "force", value: true } },
  );
}
