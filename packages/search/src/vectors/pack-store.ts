import { inBatches } from "@x/common";
import type { Database } from "@x/storage/sql";
import { type Generated, type SqlBool, sql } from "kysely";
import { KeyTable } from "./key-table";
import {
  checksumOf,
  fromBlobs,
  keysFromBlob,
  mergePacks,
  type Pack,
  type PackBlobs,
  packFormat,
  packVectors,
  toBlobs,
} from "./pack";
import type { Space } from "./spaces";
import type { VectorStore } from "./store";

/** A row describes itself, so that it can be salvaged alone. It is never updated. */
interface PackRow extends PackBlobs {
  id: Generated<number>;
  format: number;
  model: string;
  width: number;
  count: number;
  checksum: number;
}

export interface PackEntry {
  id: number;
  count: number;
  checksum: number;
}

const vectorsPerPack = 1024;
/** Packs under this size are merged once there are `smallPacksTolerated` of them. */
const smallPack = 128;
const smallPacksTolerated = 16;
const bytesPerRead = 2 ** 21;

export const packTable = ({ kysely }: Database) => kysely.withTables<{ vector_packs: PackRow }>();
export const totalOf = (entries: readonly { count: number }[]) => entries.reduce((sum, { count }) => sum + count, 0);

export async function createPacksTable({ kysely }: Database): Promise<void> {
  // The keys come before the vectors, so that reading them alone touches few pages.
  await sql`create table if not exists vector_packs (
    id integer primary key autoincrement, format integer not null, model text not null, width integer not null,
    count integer not null, checksum integer not null,
    keys blob not null, scales blob not null, vectors blob not null)`.execute(kysely);
}

/** A pack of another format, or of the wrong size, counts as absent: its texts are embedded again. */
const readablePacks = (database: Database, { model, width }: Space) =>
  packTable(database)
    .selectFrom("vector_packs")
    .where((row) => row.and({ model, width, format: packFormat }))
    .where(sql<SqlBool>`length(keys) = count * 8 and length(scales) = count * 4 and length(vectors) = count * width`)
    .orderBy("id");

export const listPacks = (database: Database, space: Space): Promise<PackEntry[]> =>
  readablePacks(database, space).select(["id", "count", "checksum"]).execute();

/** Splits packs into runs that hold at most `size` vectors, or one pack. */
function* runsOf(entries: readonly PackEntry[], size: number): Generator<PackEntry[]> {
  let run: PackEntry[] = [];
  let total = 0;
  for (const entry of entries) {
    if (run.length > 0 && total + entry.count > size) {
      yield run;
      [run, total] = [[], 0];
    }
    run.push(entry);
    total += entry.count;
  }
  if (run.length > 0) yield run;
}

const idsOf = (entries: readonly PackEntry[]) => entries.map(({ id }) => id);

export async function* readPacks(database: Database, space: Space, entries: readonly PackEntry[]) {
  for (const run of runsOf(entries, bytesPerRead / space.width)) {
    const rows = await readablePacks(database, space)
      .select(["keys", "scales", "vectors"])
      .where(({ ref }) => database.dialect.isAmong(ref("id"), idsOf(run)))
      .execute();
    for (const row of rows) yield fromBlobs(space.width, row);
  }
}

export async function insertPack(database: Database, model: string, pack: Pack): Promise<void> {
  const blobs = toBlobs(pack);
  const header = { format: packFormat, model, width: pack.width, count: pack.keys.length };
  await packTable(database)
    .insertInto("vector_packs")
    .values({ ...header, checksum: checksumOf(model, blobs), ...blobs })
    .execute();
}

/** Writes before it deletes, so a kill in between leaves only duplicates, which `trim` removes. */
async function rewrite(database: Database, space: Space, entries: PackEntry[], keep: (key: number) => boolean) {
  const packs: Pack[] = [];
  for await (const pack of readPacks(database, space, entries)) packs.push(pack);
  const merged = mergePacks(space.width, packs, keep);
  if (merged.keys.length > 0) await insertPack(database, space.model, merged);
  await packTable(database)
    .deleteFrom("vector_packs")
    .where(({ ref }) => database.dialect.isAmong(ref("id"), idsOf(entries)))
    .execute();
}

async function readKeys(database: Database, space: Space) {
  const rows = await readablePacks(database, space).select(["id", "count", "checksum", "keys"]).execute();
  return rows.map((row) => ({ ...row, keys: keysFromBlob(row.keys) }));
}

/** The packs with the largest share of waste go first: they free most for the least rewriting. */
async function trimPacks(database: Database, space: Space, count: number, inUse: KeyTable): Promise<void> {
  const packs = await readKeys(database, space);
  const homes = new KeyTable(totalOf(packs));
  for (const { id, keys } of packs) for (const key of keys) homes.set(key, id);
  const ranked = packs
    .map((pack) => {
      const keep = (key: number) => inUse.has(key) && homes.get(key) === pack.id;
      return { pack, keep, waste: pack.count - pack.keys.filter(keep).length };
    })
    .sort((a, b) => b.waste / b.pack.count - a.waste / a.pack.count);
  let removed = 0;
  for (const { pack, keep, waste } of ranked) {
    if (removed >= count || waste === 0) return;
    await rewrite(database, space, [pack], keep);
    removed += waste;
  }
}

/** Keeps vectors in libSQL as int8, many to a row. */
export const packStore = (database: Database, space: Space): VectorStore => ({
  create: async () => {},
  size: async () => totalOf(await listPacks(database, space)),
  async keys() {
    const packs = await readKeys(database, space);
    const keys = new Float64Array(totalOf(packs));
    let at = 0;
    for (const pack of packs) {
      keys.set(pack.keys, at);
      at += pack.count;
    }
    return keys;
  },
  async add(keys, vectors) {
    const vectorBatches = [...inBatches(vectors, vectorsPerPack)];
    for (const [at, batch] of [...inBatches(keys, vectorsPerPack)].entries()) {
      await insertPack(database, space.model, packVectors(space.width, batch, vectorBatches[at] ?? []));
    }
  },
  trim: (count, inUse) => trimPacks(database, space, count, inUse),
  async tidy() {
    const small = (await listPacks(database, space)).filter(({ count }) => count < smallPack);
    if (small.length < smallPacksTolerated) return;
    for (const run of runsOf(small, vectorsPerPack)) await rewrite(database, space, run, () => true);
  },
  async drop() {
    const { model, width } = space;
    await packTable(database)
      .deleteFrom("vector_packs")
      .where((row) => row.and({ model, width }))
      .execute();
  },
});
