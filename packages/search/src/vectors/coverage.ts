import type { Database } from "@x/storage/sql";
import { KeyTable } from "./key-table";
import { currentSpace, type StoredSpace } from "./spaces";
import { storeOf } from "./store";
import type { VectorScope } from "./types";

export interface Coverage {
  /** How many chunks have a vector. */
  embedded: number;
  /** For each text that has none, the first chunk with that text. Ascending. */
  missing: readonly number[];
}

const known = new WeakMap<Float64Array, { revision: string | undefined; coverage: Coverage }>();

function compare(keys: Float64Array, stored: KeyTable): Coverage {
  const missing: number[] = [];
  const listed = new KeyTable();
  let embedded = 0;
  for (let ordinal = 0; ordinal < keys.length; ordinal++) {
    const key = keys[ordinal] ?? 0;
    if (stored.has(key)) embedded++;
    else if (key !== 0 && !listed.has(key)) {
      listed.set(key, ordinal);
      missing.push(ordinal);
    }
  }
  return { embedded, missing };
}

/** Reads keys alone, and only when the space has changed since the last call. */
export async function coverageIn(database: Database, space: StoredSpace | undefined, keys: Float64Array) {
  const last = known.get(keys);
  if (last && last.revision === space?.revision) return last.coverage;
  const coverage = compare(keys, KeyTable.of(space ? await storeOf(database, space).keys() : []));
  known.set(keys, { revision: space?.revision, coverage });
  return coverage;
}

/** How many chunks have a vector. Loads no vectors. */
export async function countEmbedded(database: Database, { model, keys }: VectorScope): Promise<number> {
  return (await coverageIn(database, await currentSpace(database, model), keys)).embedded;
}
