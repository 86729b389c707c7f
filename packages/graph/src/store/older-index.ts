/**
 * Reads a generation that version 0.1.0 wrote, which has packed files and no rows of symbols or edges. The next update
 * replaces it, but a query server that may not write has to answer from it until then.
 */
import { visibleAt } from "@x/storage/generations";
import { type Database, hasColumn } from "@x/storage/sql";
import { sql } from "kysely";
import { rowsPerSlot } from "./tables";
import type { GraphStore } from "./types";

/** Every file has a symbol of its own, so one file without it shows that the generation has no rows. */
async function hasRows(database: Database, generation: number): Promise<boolean> {
  if (!(await hasColumn(database, "graph_symbols", "id"))) return false;
  const { rows } = await sql<{ id: number | null }>`
    select (select id from graph_symbols where id = slot * cast(${sql.lit(rowsPerSlot)} as bigint)) as id
    from graph_files where ${visibleAt(generation)} limit 1`.execute(database.kysely);
  return rows[0]?.id !== null;
}

/** What is known of one generation's format. `inMemory` is its whole graph, if it has no rows. */
export interface FormatCache {
  format?: { inMemory?: GraphStore };
}

/** `store`, or for a generation with no rows, a store in memory that is filled from its packed files. */
export function orOlderIndex(
  store: GraphStore,
  database: Database,
  generation: number,
  cache: FormatCache,
): GraphStore {
  async function readFormat() {
    if (await hasRows(database, generation)) return {};
    const { memoryStore } = await import("./memory-store");
    return { inMemory: memoryStore(await store.read(await store.paths())) };
  }
  let reading: ReturnType<typeof readFormat> | undefined;
  async function chosen(): Promise<GraphStore> {
    if (!cache.format) {
      reading ??= readFormat();
      cache.format = await reading;
    }
    return cache.format.inMemory ?? store;
  }
  return {
    ...store,
    edges: async (queries) => (await chosen()).edges(queries),
    symbolsWithIds: async (ids) => (await chosen()).symbolsWithIds(ids),
    symbolsNamed: async (names) => (await chosen()).symbolsNamed(names),
    countUsers: async (ids) => (await chosen()).countUsers(ids),
    doubts: async (paths, names) => (await chosen()).doubts(paths, names),
    pathsWithOccurrences: async (keys) => (await chosen()).pathsWithOccurrences(keys),
    readOccurrences: async (paths, names) => (await chosen()).readOccurrences(paths, names),
  };
}
