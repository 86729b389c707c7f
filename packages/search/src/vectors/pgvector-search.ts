import { notify } from "@x/common";
import type { Database } from "@x/storage/sql";
import { sql } from "kysely";
import { coverageIn } from "./coverage";
import { ordinalsByKey } from "./key-table";
import { alterAlone, tableNameOf, toHalfvec } from "./pgvector-store";
import { acceptedShare, bestFirst } from "./scan";
import type { SpaceSearch } from "./search";
import type { Space } from "./spaces";
import type { NearestOptions, Neighbour, VectorSearchOptions } from "./types";

/** With `auto`, the index is built from this many chunks. */
const hnswPaysFrom = 10_000;
/** pgvector indexes no wider `halfvec`. */
const widestIndexed = 4000;
/** When a filter leaves so little that the index would have to yield more rows than this, those left are scored. */
const mostRowsFromIndex = 2000;

const leastCandidates = 500;

interface Scored {
  key: number;
  similarity: number;
}

const distanceTo = (query: Float32Array) => sql`(embedding <#> ${toHalfvec(query)}::halfvec)`;

async function scoreKeys({ kysely }: Database, space: Space, query: Float32Array, keys: number[], limit: number) {
  // Ordering by the negated distance keeps the planner away from the HNSW index.
  const { rows } = await sql<Scored>`
    select key, -${distanceTo(query)} as similarity from ${sql.table(tableNameOf(space))}
    where key = any(${keys}) order by similarity desc, key limit ${limit}`.execute(kysely);
  return rows;
}

/** The nearest rows of the whole table, from the HNSW index if there is one and it is allowed. */
function nearestRows({ kysely }: Database, space: Space, query: Float32Array, limit: number, exact: boolean) {
  const read = async (transaction: Database["kysely"]) => {
    // Without an iterative scan, pgvector returns at most `ef_search` rows.
    await sql`select set_config('hnsw.iterative_scan', 'relaxed_order', true),
      set_config('hnsw.scan_mem_multiplier', '4', true),
      set_config('hnsw.ef_search', ${String(Math.min(1000, Math.max(leastCandidates, limit)))}, true)`.execute(
      transaction,
    );
    const { rows } = await sql<Scored>`
      select key, -${distanceTo(query)} as similarity from ${sql.table(tableNameOf(space))}
      order by ${exact ? sql`similarity desc` : distanceTo(query)} limit ${limit}`.execute(transaction);
    return rows;
  };
  return kysely.isTransaction ? read(kysely) : kysely.transaction().execute(read);
}

/**
 * A graph that outgrows `maintenance_work_mem` is built many times more slowly, so a low setting is raised, up to
 * 1 GB. A parallel build would take that from shared memory, of which containers have little.
 */
function roomToBuild(vectors: number, { width }: Space): string {
  const megabytes = Math.min(1024, Math.ceil((vectors * (width * 2 + 1200)) / 2 ** 20));
  return `select set_config('maintenance_work_mem', '${megabytes}MB', true),
      set_config('max_parallel_maintenance_workers', '0', true)
    where pg_size_bytes(current_setting('maintenance_work_mem')) < pg_size_bytes('${megabytes}MB')`;
}

/** Searches in the database, so that a query server holds no vectors. */
export function searchWithPgvector({ method = "auto", onEvent }: VectorSearchOptions): SpaceSearch {
  const lookups = new WeakMap<Float64Array, (key: number) => number[]>();

  async function nearest(
    database: Database,
    space: Space,
    keys: Float64Array,
    query: Float32Array,
    options: NearestOptions,
  ) {
    const { limit, accept = () => true } = options;
    const ordinalsOf = lookups.get(keys) ?? ordinalsByKey(keys);
    lookups.set(keys, ordinalsOf);
    const toNeighbours = (rows: Scored[]): Neighbour[] =>
      rows
        .flatMap(({ key, similarity }) => ordinalsOf(key).map((ordinal) => ({ ordinal, similarity })))
        .filter(({ ordinal }) => accept(ordinal))
        .sort(bestFirst)
        .slice(0, limit);

    // The table also holds texts that this generation lacks, so ask for more than is needed.
    const share = acceptedShare(keys, accept);
    for (let wanted = Math.ceil((limit * 1.5) / share) + 16; wanted <= mostRowsFromIndex; wanted *= 3) {
      const found = toNeighbours(await nearestRows(database, space, query, wanted, method === "exact"));
      if (found.length === limit) return found;
      if (wanted >= keys.length) break;
    }
    const accepted = Array.from(keys.filter((key, ordinal) => key !== 0 && accept(ordinal)));
    return toNeighbours(await scoreKeys(database, space, query, accepted, Math.min(limit, accepted.length)));
  }

  return {
    async view(database, space, chunks) {
      const { keys } = chunks;
      const keysOf = (ordinals: readonly number[]) => ordinals.map((ordinal) => keys[ordinal] ?? 0);
      return {
        embedded: (await coverageIn(database, space, chunks)).embedded,
        nearest: (query, options) => nearest(database, space, keys, query, options),
        async similarities(query, ordinals) {
          const wanted = keysOf(ordinals);
          const rows = await scoreKeys(database, space, query, wanted, wanted.length);
          const byKey = new Map(rows.map(({ key, similarity }) => [key, similarity]));
          return Float32Array.from(wanted, (key) => byKey.get(key) ?? Number.NaN);
        },
        async vectors(ordinals) {
          const wanted = keysOf(ordinals);
          const { rows } = await sql<{ key: number; embedding: string }>`
            select key, embedding::text from ${sql.table(tableNameOf(space))}
            where key = any(${wanted})`.execute(database.kysely);
          const byKey = new Map(rows.map(({ key, embedding }) => [key, Float32Array.from(JSON.parse(embedding))]));
          return wanted.map((key) => byKey.get(key));
        },
      };
    },
    async prepare(database, space, keys, task) {
      if (method === "exact" || (method === "auto" && keys.length < hnswPaysFrom)) return;
      if (space.width > widestIndexed) {
        const message = `pgvector indexes at most ${widestIndexed} dimensions, so vectors of ${space.width} are scanned.`;
        notify({ onEvent: task.onEvent ?? onEvent }, { code: "hnsw_unavailable", message });
        return;
      }
      const table = tableNameOf(space);
      const { rows } = await sql`select 1 where to_regclass(${`${table}_hnsw`}) is not null`.execute(database.kysely);
      if (rows.length > 0) return;
      task.onEvent?.({ type: "progress", code: "building_hnsw", step: "Building the HNSW index" });
      // Building over rows that are already there is several times faster than indexing each as it comes.
      await alterAlone(database, `${table}_hnsw`, [
        roomToBuild(keys.length, space),
        `create index if not exists ${table}_hnsw on ${table} using hnsw (embedding halfvec_ip_ops)
           with (m = 24, ef_construction = 128)`,
        `analyze ${table}`,
      ]);
    },
    close: async () => {},
  };
}
