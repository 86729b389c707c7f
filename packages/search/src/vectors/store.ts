import type { Database } from "@x/storage/sql";
import type { KeyTable } from "./key-table";
import { createPacksTable, packStore } from "./pack-store";
import { pgvectorStore } from "./pgvector-store";
import { createSpacesTable, type Space } from "./spaces";

/** The vectors of one space. Any number of processes may call these at once, and be killed at any point. */
export interface VectorStore {
  /** Idempotent. */
  create(): Promise<void>;
  /** How many vectors are stored, in use or not. */
  size(): Promise<number>;
  keys(): Promise<Float64Array>;
  add(keys: readonly number[], vectors: readonly Float32Array[]): Promise<void>;
  /** Removes at least `count` vectors that are not `inUse`, if there are that many. */
  trim(count: number, inUse: KeyTable): Promise<void>;
  /** Makes reading faster, and changes no content. */
  tidy(): Promise<void>;
  drop(): Promise<void>;
}

export const storeOf = (database: Database, space: Space): VectorStore =>
  database.dialect.hasVectorType ? pgvectorStore(database, space) : packStore(database, space);

/** Idempotent. */
export async function createVectorTables(database: Database): Promise<void> {
  await createSpacesTable(database);
  if (!database.dialect.hasVectorType) await createPacksTable(database);
}
