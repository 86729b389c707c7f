/**
 * Which chunks have a vector. Comparing every chunk's key with every stored key takes longer than a search, so the space
 * keeps a tally of the segments whose chunks all had one. A segment never gains a chunk, so that stays true until the
 * stored vectors change, and the tally counts only while their revision and number are as it says. After an edit, only
 * the one new segment is compared.
 */
import type { Database } from "@x/storage/sql";
import { KeyTable } from "./key-table";
import { currentSpace, type StoredSpace, updateSpace } from "./spaces";
import { storeOf } from "./store";
import type { ChunkKeys, VectorScope } from "./types";

export interface Coverage {
  /** How many chunks have a vector. */
  embedded: number;
  /** For each text that has none, the first chunk with that text. Ascending. */
  missing: readonly number[];
  /** The tokens of the segments that lack none. */
  complete: readonly string[];
  /** How many vectors the space holds, in use or not. */
  stored: number;
}

type Tally = Pick<Coverage, "complete" | "stored"> & { revision: string };

const known = new WeakMap<Float64Array, { revision: string | undefined; coverage: Coverage }>();

function talliedSegments(space: StoredSpace | undefined, stored: number): Set<string> {
  const tally: Tally | undefined = space?.tally ? JSON.parse(space.tally) : undefined;
  return new Set(tally?.revision === space?.revision && tally?.stored === stored ? tally.complete : []);
}

function countChunks(keys: Float64Array): number {
  let chunks = 0;
  for (let ordinal = 0; ordinal < keys.length; ordinal++) if (keys[ordinal] !== 0) chunks++;
  return chunks;
}

/** Marks the wanted keys: 1 when stored, and otherwise 0. They are usually few, so the table is made of them. */
function markStored(wanted: readonly Float64Array[], stored: Float64Array): KeyTable {
  const marks = new KeyTable(wanted.reduce((sum, { length }) => sum + length, 0));
  for (const keys of wanted) for (let at = 0; at < keys.length; at++) marks.set(keys[at] ?? 0, 0);
  for (let at = 0; at < stored.length; at++) if (marks.has(stored[at] ?? 0)) marks.set(stored[at] ?? 0, 1);
  return marks;
}

async function measure(database: Database, space: StoredSpace | undefined, chunks: ChunkKeys): Promise<Coverage> {
  const { keys, segments = [{ token: "", start: 0, end: keys.length }] } = chunks;
  const store = space && storeOf(database, space);
  const stored = (await store?.size()) ?? 0;
  const tallied = talliedSegments(space, stored);
  const unchecked = segments.filter(({ token }) => !tallied.has(token));
  const marks = markStored(
    unchecked.map(({ start, end }) => keys.subarray(start, end)),
    store && unchecked.length > 0 ? await store.keys() : new Float64Array(),
  );
  const missing: number[] = [];
  const listed = new KeyTable();
  const incomplete = new Set<string>();
  let lacking = 0;
  for (const { token, start, end } of unchecked) {
    for (let ordinal = start; ordinal < end; ordinal++) {
      const key = keys[ordinal] ?? 0;
      if (marks.get(key) !== 0) continue;
      lacking++;
      incomplete.add(token);
      if (!listed.has(key)) missing.push(ordinal);
      listed.set(key, ordinal);
    }
  }
  const complete = chunks.segments?.map(({ token }) => token).filter((token) => !incomplete.has(token)) ?? [];
  return { embedded: countChunks(keys) - lacking, missing, complete, stored };
}

/** Reads keys at most, and only when the space has changed since the last call. */
export async function coverageIn(database: Database, space: StoredSpace | undefined, chunks: ChunkKeys) {
  const last = known.get(chunks.keys);
  if (last && last.revision === space?.revision) return last.coverage;
  const coverage = await measure(database, space, chunks);
  known.set(chunks.keys, { revision: space?.revision, coverage });
  return coverage;
}

/** A tally only saves time, so a query that cannot write it, as on a full disk, goes on without. */
export async function saveTally(database: Database, space: StoredSpace, { complete, stored }: Omit<Tally, "revision">) {
  const tally = JSON.stringify({ revision: space.revision, stored, complete } satisfies Tally);
  if (complete.length > 0 && tally !== space.tally) await updateSpace(database, space, { tally }).catch(() => {});
}

/** How many chunks have a vector. Loads no vectors. */
export async function countEmbedded(database: Database, scope: VectorScope): Promise<number> {
  return (await coverageIn(database, await currentSpace(database, scope.model), scope)).embedded;
}
