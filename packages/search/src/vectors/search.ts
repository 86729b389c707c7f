import type { TaskOptions } from "@x/common";
import type { Database } from "@x/storage/sql";
import { searchInMemory } from "./local-search";
import { searchWithPgvector } from "./pgvector-search";
import { checkQueryWidth, currentSpace, type StoredSpace } from "./spaces";
import type { ChunkKeys, VectorSearch, VectorSearchOptions, VectorView } from "./types";

/** Search within one space. Its views may assume a query of the right width that is not all zeros. */
export interface SpaceSearch {
  view(database: Database, space: StoredSpace, chunks: ChunkKeys): Promise<VectorView>;
  prepare(database: Database, space: StoredSpace, keys: Float64Array, options: TaskOptions): Promise<void>;
  close(): Promise<void>;
}

const noVectors: VectorView = {
  embedded: 0,
  nearest: async () => [],
  similarities: async (_query, ordinals) => new Float32Array(ordinals.length).fill(Number.NaN),
  vectors: async (ordinals) => ordinals.map(() => undefined),
};

const checked = (space: StoredSpace, view: VectorView): VectorView => ({
  ...view,
  async nearest(query, options) {
    checkQueryWidth(space, query);
    return options.limit > 0 && query.some(Boolean) ? view.nearest(query, options) : [];
  },
  async similarities(query, ordinals) {
    checkQueryWidth(space, query);
    return view.similarities(query, ordinals);
  },
});

/** Nearest-neighbour search over a database's vectors. Nothing is loaded until the first view. */
export function openVectorSearch(options: VectorSearchOptions = {}): VectorSearch {
  let open: { id: string; search: SpaceSearch } | undefined;

  async function searchOf({ dialect }: Database, space: StoredSpace): Promise<SpaceSearch> {
    if (open?.id === space.id) return open.search;
    const previous = open;
    const search = dialect.hasVectorType ? searchWithPgvector(options) : searchInMemory(options, space);
    open = { id: space.id, search };
    await previous?.search.close();
    return search;
  }

  return {
    async view(database, scope) {
      const space = await currentSpace(database, scope.model);
      return space ? checked(space, await (await searchOf(database, space)).view(database, space, scope)) : noVectors;
    },
    async prepare(database, { model, keys }, task = {}) {
      const space = await currentSpace(database, model);
      if (space) await (await searchOf(database, space)).prepare(database, space, keys, task);
    },
    async close() {
      await open?.search.close();
      open = undefined;
    },
  };
}
