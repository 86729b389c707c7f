import { readdirSync } from "node:fs";
import { CairnError } from "@x/common";
import type { Backend, Lock } from "../generations/backend";
import type { IndexOptions } from "../model/options";
import { Connection, databaseOver, pooledDatabase } from "./connection";
import { isLostConnection } from "./errors";
import { shareEmbedding, shareParsing } from "./jobs/sharing";
import { Pool } from "./pool";
import { analyseRepository, checkoutOf, claimRepository, notIndexed, publisherOf, schemaOf } from "./repository";
import { withSnapshot } from "./snapshot";

/** The writer's statements run in the session that holds its lock, so a writer that loses the lock cannot write. */
async function tryAdvisoryLock(pool: Pool, key: string): Promise<Lock | undefined> {
  const connection = new Connection(pool, true);
  const call = (name: string) =>
    connection.query<{ done: boolean }>(`select ${name}(hashtextextended($1, 0)) as done`, [key]);
  let locked = false;
  try {
    locked = (await call("pg_try_advisory_lock")).rows[0]?.done === true;
  } finally {
    if (!locked) await connection.release();
  }
  if (!locked) return undefined;
  return {
    database: databaseOver(() => connection),
    async release() {
      // A session that is gone holds no lock.
      await call("pg_advisory_unlock").catch(() => {});
      await connection.release();
    },
  };
}

/**
 * A repository in a shared database. Only the checkout that last ran `cairn index` updates it when queried; from
 * anywhere else it is read as published, so that a teammate's branch or an empty folder never replaces it.
 */
export async function openPostgresBackend(
  root: string,
  { url, repository, readOnly: neverWrite = false }: NonNullable<IndexOptions["database"]>,
): Promise<Backend> {
  const [schema, checkout] = [schemaOf(repository), checkoutOf(root)];
  const pool = await Pool.open({ url, schema });
  const database = pooledDatabase(pool);
  const isPublishedElsewhere = async () => ((await publisherOf(database, repository)) ?? checkout) !== checkout;
  let readOnly: boolean;
  try {
    // An empty folder is no checkout, so a query from there does not create a repository.
    const hasFiles = readdirSync(root).some((name) => !name.startsWith("."));
    const publisher = neverWrite ? undefined : await publisherOf(database, repository);
    readOnly = neverWrite || (publisher === undefined ? !hasFiles : publisher !== checkout);
  } catch (error) {
    await pool.close();
    throw error;
  }
  let claimed = false;
  let bulkLoaded = false;

  async function confirmPublisher(): Promise<void> {
    if (claimed || !(await isPublishedElsewhere())) return claimRepository(database, repository, checkout);
    readOnly = true;
    throw new CairnError("index_busy", `Another checkout now publishes "${repository}".`);
  }

  return {
    get readOnly() {
      return readOnly;
    },
    database: async () => database,
    snapshot: (use) =>
      withSnapshot(pool, async (snapshot, head) => {
        if (readOnly && !head) throw await notIndexed(snapshot, repository);
        return use(snapshot);
      }),
    async claim() {
      if (neverWrite) return;
      await claimRepository(database, repository, checkout);
      [claimed, readOnly] = [true, false];
    },
    async tryLock() {
      const lock = await tryAdvisoryLock(pool, schema);
      try {
        if (lock) await confirmPublisher();
        return lock;
      } catch (error) {
        await lock?.release();
        throw error;
      }
    },
    tryLockVectors: async () => (await tryAdvisoryLock(pool, `${schema} vectors`))?.release,
    sharedPreparer: (task) => shareParsing(pool, task),
    sharedEmbedder: (embedder, task) => shareEmbedding(pool, embedder, task),
    async initialise() {
      bulkLoaded = true;
    },
    async compact() {
      if (bulkLoaded) await analyseRepository(database);
      bulkLoaded = false;
    },
    isTransient: isLostConnection,
    explain: (error) => error,
    close: () => pool.close(),
  };
}
