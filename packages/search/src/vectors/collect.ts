import type { Database } from "@x/storage/sql";
import { KeyTable } from "./key-table";
import { forgetSpace, listSpaces, markChanged, type StoredSpace, updateSpace } from "./spaces";
import { storeOf } from "./store";

/** Beyond the largest recent generation, this share more is kept, so that undoing an edit or a checkout is free. */
const allowance = { share: 0.4, atLeast: 128 };
const peakLastsDays = 30;
const spacesKept = 3;

async function recentPeak(database: Database, space: StoredSpace, chunks: number): Promise<number> {
  const today = Math.floor(Date.now() / 86_400_000);
  const stands = chunks < space.peak ? today - space.peak_day <= peakLastsDays : false;
  if (stands) return space.peak;
  if (chunks !== space.peak || today !== space.peak_day) {
    await updateSpace(database, space, { peak: chunks, peak_day: today });
  }
  return chunks;
}

async function collectSpace(database: Database, space: StoredSpace, keys: Float64Array): Promise<void> {
  const store = storeOf(database, space);
  let chunks = 0;
  for (let ordinal = 0; ordinal < keys.length; ordinal++) if (keys[ordinal] !== 0) chunks++;
  const peak = await recentPeak(database, space, chunks);
  const spare = Math.max(allowance.atLeast, peak * allowance.share);
  const size = await store.size();
  if (size > peak + spare) {
    // Going well under the allowance keeps the next updates from trimming again.
    await store.trim(Math.ceil(size - peak - spare / 2), KeyTable.of(keys));
    await markChanged(database, space);
  }
  await store.tidy();
}

/** Removes unused vectors and models once they pass their allowance. `keys` are the published generation's. */
export async function collectVectors(database: Database, { keys, model }: { keys: Float64Array; model?: string }) {
  const spaces = await listSpaces(database);
  const current = spaces.find((space) => space.model === model);
  const others = spaces.filter((space) => space !== current);
  for (const space of others.slice(current ? spacesKept - 1 : spacesKept)) {
    await storeOf(database, space).drop();
    await forgetSpace(database, space);
  }
  if (current) await collectSpace(database, current, keys);
}
