import { memoize } from "@x/common";
import type { Database } from "@x/storage/sql";
import { coverageIn } from "./coverage";
import { Accelerator } from "./hnsw/accelerator";
import { Matrix } from "./matrix";
import { listPacks, type PackEntry, readPacks, totalOf } from "./pack-store";
import { type Selection, scan, select } from "./scan";
import type { SpaceSearch } from "./search";
import type { StoredSpace } from "./spaces";
import { streamedScan } from "./streamed-scan";
import type { VectorSearchOptions, VectorView } from "./types";

/** Ids start again in a rebuilt database, so the checksum is part of a pack's name. */
const nameOf = ({ id, checksum }: PackEntry) => `${id}:${checksum}`;

/**
 * Searches a libSQL space from a copy in memory. Vectors are named by content, so one copy serves every generation.
 * The first search may be the process's only one, so it does without the copy.
 */
export function searchInMemory(options: VectorSearchOptions, first: StoredSpace): SpaceSearch {
  const accelerator = new Accelerator(first, options);
  const selections = new WeakMap<Float64Array, { matrix: Matrix; size: number; chunks: Selection }>();
  let loaded: { matrix: Matrix; revision: string; packs: Set<string> } | undefined;
  let searches = 0;
  let turn: Promise<unknown> = Promise.resolve();

  async function refresh(database: Database, space: StoredSpace): Promise<Matrix> {
    if (loaded?.revision === space.revision) return loaded.matrix;
    const entries = await listPacks(database, space);
    const stored = totalOf(entries);
    // Collected vectors stay in memory until they outweigh the rest.
    const kept = loaded && loaded.matrix.size <= stored * 2 + 1024 ? loaded : undefined;
    const matrix = kept?.matrix ?? new Matrix(space.width, stored);
    const unread = entries.filter((entry) => !kept?.packs.has(nameOf(entry)));
    for await (const pack of readPacks(database, space, unread)) matrix.add(pack);
    loaded = { matrix, revision: space.revision, packs: new Set(entries.map(nameOf)) };
    return matrix;
  }

  async function load(database: Database, space: StoredSpace, keys: Float64Array) {
    const refreshed = turn.then(() => refresh(database, space));
    turn = refreshed.catch(() => {});
    const matrix = await refreshed;
    let selection = selections.get(keys);
    if (selection?.matrix !== matrix || selection.size !== matrix.size) {
      selection = { matrix, size: matrix.size, chunks: select(matrix, keys) };
      selections.set(keys, selection);
    }
    return { matrix, keys, chunks: selection.chunks };
  }

  return {
    async view(database, space, generation): Promise<VectorView> {
      const { keys } = generation;
      const source = memoize(() => load(database, space, keys));
      return {
        embedded: loaded
          ? (await source()).chunks.rows.length
          : (await coverageIn(database, space, generation)).embedded,
        async nearest(query, nearest) {
          const isFirst = searches++ === 0 && !loaded && options.method !== "hnsw";
          if (isFirst) return streamedScan(database, space, keys, query, nearest);
          const { matrix, chunks } = await source();
          return scan(matrix, query, accelerator.candidates(await source(), query, nearest) ?? chunks, nearest);
        },
        async similarities(query, ordinals) {
          const { matrix } = await source();
          const rows = Int32Array.from(ordinals, (ordinal) => matrix.rowOf(keys[ordinal] ?? 0));
          const similarities = new Float32Array(rows.length);
          const scorable = rows.map((row) => Math.max(row, 0));
          matrix.score(query, scorable, (cosines, start) => similarities.set(cosines, start));
          return similarities.map((similarity, at) => (rows[at] === -1 ? Number.NaN : similarity));
        },
        async vectors(ordinals) {
          const { matrix } = await source();
          return ordinals.map((ordinal) => {
            const row = matrix.rowOf(keys[ordinal] ?? 0);
            return row < 0 ? undefined : matrix.vectorAt(row);
          });
        },
      };
    },
    async prepare(database, space, keys, task) {
      if (accelerator.isWanted(keys.length, task)) await accelerator.build(await load(database, space, keys), task);
    },
    close: () => accelerator.close(),
  };
}
