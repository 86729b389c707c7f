/**
 * Finds the nearest chunks while reading the packs, and keeps no vector. A command that searches once would spend more
 * on filling a matrix and its table of keys than on the search. The result is exactly that of `scan`.
 */
import type { Database } from "@x/storage/sql";
import { blockRows, Kernel } from "./kernel";
import { KeyTable } from "./key-table";
import { listPacks, readPacks, totalOf } from "./pack-store";
import { bestFirst } from "./scan";
import type { Space } from "./spaces";
import type { NearestOptions, Neighbour } from "./types";

/** Every stored vector's key, and its cosine with the query. */
interface Scored {
  keys: Float64Array;
  cosines: Float32Array;
}

/** One in this many cosines is sorted, to estimate how high the best ones are. */
const sampleStep = 64;

async function scoreStored(database: Database, space: Space, query: Float32Array): Promise<Scored> {
  const entries = await listPacks(database, space);
  const [keys, cosines] = [new Float64Array(totalOf(entries)), new Float32Array(totalOf(entries))];
  const kernel = new Kernel(space.width);
  const queryScale = kernel.setQuery(query);
  const rows = new Int32Array(blockRows).map((_, row) => row);
  let count = 0;
  for await (const pack of readPacks(database, space, entries)) {
    kernel.reserve(pack.keys.length);
    kernel.write(0, pack.values);
    keys.set(pack.keys, count);
    toCosines(kernel.dots(rows.subarray(0, pack.keys.length)), queryScale, pack.scales, cosines.subarray(count));
    count += pack.keys.length;
  }
  return { keys, cosines };
}

function toCosines(dots: Int32Array, queryScale: number, scales: Float32Array, out: Float32Array): void {
  for (let at = 0; at < dots.length; at++) out[at] = (dots[at] ?? 0) * queryScale * (scales[at] ?? 0);
}

/** The place in `scored` of each vector whose cosine reaches the floor, by its key. */
function placesFrom(floor: number, { keys, cosines }: Scored): KeyTable {
  const places = new KeyTable(8192);
  for (let at = 0; at < cosines.length; at++) if ((cosines[at] ?? 0) >= floor) places.set(keys[at] ?? 0, at);
  return places;
}

function chunksAmong(places: KeyTable, { cosines }: Scored, chunkKeys: Float64Array): Neighbour[] {
  const found: Neighbour[] = [];
  for (let ordinal = 0; ordinal < chunkKeys.length; ordinal++) {
    const place = places.get(chunkKeys[ordinal] ?? 0);
    if (place >= 0) found.push({ ordinal, similarity: cosines[place] ?? 0 });
  }
  return found;
}

export async function streamedScan(
  database: Database,
  space: Space,
  chunkKeys: Float64Array,
  query: Float32Array,
  { limit, accept }: NearestOptions,
): Promise<Neighbour[]> {
  const scored = await scoreStored(database, space, query);
  const sample = new Float32Array(Math.floor(scored.cosines.length / sampleStep))
    .map((_, at) => scored.cosines[at * sampleStep] ?? 0)
    .sort();
  // Some of the best vectors belong to no chunk, or to one that the filter refuses. The floor drops until enough are left.
  for (let wanted = limit * 4; ; wanted *= 8) {
    const floor = sample.at(-Math.ceil(wanted / sampleStep)) ?? -Infinity;
    const near = chunksAmong(placesFrom(floor, scored), scored, chunkKeys);
    const found = accept ? near.filter(({ ordinal }) => accept(ordinal)) : near;
    if (found.length >= limit || floor === -Infinity) return found.sort(bestFirst).slice(0, limit);
  }
}
