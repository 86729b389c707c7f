/**
 * Rescues vectors from a damaged index. All else can be rebuilt from the source, but vectors may have been paid for.
 *
 * The damaged file is attached to the new one, and its packs are read one at a time, in order of id. A read that meets
 * a bad page fails without saying where the damage ends, so the next read starts a little further on: by one id at
 * first, then by ever longer steps, until a row is read again. If packs 1 to 9 exist and the page of 4 and 5 is bad, the
 * reads from 4 and from 5 fail, and the one from 6 succeeds. A pack is copied only if its checksum holds.
 */
import type { Database } from "@x/storage/sql";
import { sql } from "kysely";
import { checksumOf, fromBlobs, type PackBlobs, packFormat } from "./pack";
import { insertPack, packTable } from "./pack-store";
import { enterSpace, markChanged, spaceOf } from "./spaces";
import { createVectorTables } from "./store";

/** After this many failed reads in a row, the rest of the file is given up. */
const failuresTolerated = 1000;

/** How many ids to skip. It is 1 for the first 69 failures in a row, and then grows by about 1% each time, up to 391. */
const stepAfter = (failures: number) => Math.ceil(1.01 ** Math.min(failures, 600) - 0.99);

function isIntact(row: PackBlobs & { format: number; model: string; width: number; checksum: number }): boolean {
  const { format, model, width, checksum, keys, scales, vectors } = row;
  if (format !== packFormat || typeof model !== "string") return false;
  if (![keys, scales, vectors].every((blob) => blob instanceof Uint8Array)) return false;
  return vectors.length === (keys.length / 8) * width && checksumOf(model, row) === checksum;
}

/** Reads row by row, so that a damaged page costs only its own rows. */
async function* readableRows(database: Database) {
  const rows = packTable(database).withSchema("damaged").selectFrom("vector_packs").selectAll().orderBy("id").limit(1);
  for (let from = 0, failures = 0; failures < failuresTolerated; ) {
    const found = await rows
      .where("id", ">=", from)
      .execute()
      .catch(() => undefined);
    if (found?.length === 0) return;
    const row = found?.[0];
    if (row && row.id >= from) {
      [from, failures] = [row.id + 1, 0];
      yield row;
    } else from += stepAfter(++failures);
  }
}

async function copyIntactRows(fresh: Database): Promise<number> {
  let salvaged = 0;
  for await (const row of readableRows(fresh)) {
    if (!isIntact(row)) continue;
    const [space, pack] = [spaceOf(row.model, row.width), fromBlobs(row.width, row)];
    await enterSpace(fresh, space);
    await insertPack(fresh, row.model, pack);
    await markChanged(fresh, space);
    salvaged += pack.keys.length;
  }
  return salvaged;
}

/** Copies every vector that can still be read from a damaged libSQL file. Returns how many there were. */
export async function salvageVectors(damagedFile: string, fresh: Database): Promise<number> {
  const { kysely } = fresh;
  await createVectorTables(fresh);
  // With this pragma SQLite reads a file that is shorter than its header says.
  await sql`pragma writable_schema = on`.execute(kysely);
  const attaching = sql`attach database ${damagedFile} as damaged`.execute(kysely);
  const attached = await attaching.then(Boolean, () => false);
  try {
    return attached ? await copyIntactRows(fresh) : 0;
  } finally {
    if (attached) await sql`detach database damaged`.execute(kysely);
    await sql`pragma writable_schema = off`.execute(kysely);
  }
}
