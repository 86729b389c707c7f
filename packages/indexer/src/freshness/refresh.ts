import { setTimeout } from "node:timers/promises";
import { CairnError, notify, type TaskOptions } from "@x/common";
import type { Database } from "@x/storage/sql";
import { discover, type Found } from "../discovery/discover";
import type { Backend, Lock } from "../generations/backend";
import { buildGeneration, type Recipe } from "../generations/build";
import { compareWithDisk, type Published, readPublished } from "../generations/changes";
import { restamp, type Stamped, stampOnly } from "../generations/file-table";
import { publish, readHead } from "../generations/head";
import { currentCommit } from "../git/repository";
import type { DiscoveryOptions } from "../model/options";
import { readSource } from "../prepare/read-source";

export interface RefreshOptions extends TaskOptions {
  force?: boolean;
  /** A query that has an older generation to read stops waiting for another writer after this long. */
  patienceMs?: number;
}

export async function waitForLock(backend: Backend, { patienceMs, signal, onEvent }: RefreshOptions): Promise<Lock> {
  const deadline = Date.now() + (patienceMs ?? Number.POSITIVE_INFINITY);
  for (;;) {
    const lock = await backend.tryLock();
    if (lock) return lock;
    if (Date.now() > deadline) throw new CairnError("index_busy", "Another process is updating the index.");
    onEvent?.({ type: "progress", code: "waiting_for_writer", step: "Waiting for another process to finish indexing" });
    await setTimeout(25 + Math.random() * 50, undefined, { signal });
  }
}

/** The new stamps, when every suspect turns out to have its stored content. Undefined at the first real change. */
function onlyTouched(recipe: Recipe, published: Published, disk: ReadonlyMap<string, Found>): Stamped[] | undefined {
  if (published.head?.fingerprint !== recipe.fingerprint) return undefined;
  const { suspects, removed } = compareWithDisk(published.files, disk);
  if (removed.length > 0) return undefined;
  const touched: Stamped[] = [];
  for (const [path, found] of suspects) {
    const stored = published.files.get(path);
    const reading = stored && readSource(recipe.root, path, found, recipe.maxFileBytes);
    if (!reading || reading.hash !== stored.hash) return undefined;
    touched.push(stampOnly(reading));
  }
  return touched;
}

async function isStillPublished(backend: Backend, { head }: Published): Promise<boolean> {
  const now = await readHead(await backend.database());
  return now?.identity === head?.identity && now?.generation === head?.generation;
}

/** Housekeeping that can be left for another time when the lock is taken. */
async function ifUnlocked(backend: Backend, published: Published, work: (database: Database) => Promise<void>) {
  const lock = await backend.tryLock();
  try {
    if (lock && (await isStillPublished(backend, published))) await work(lock.database);
  } finally {
    await lock?.release();
  }
}

/**
 * Makes the published generation equal the disk, and gives what was found there. When they are equal already, this
 * waits for nobody.
 */
export async function refresh(
  backend: Backend,
  recipe: Recipe & DiscoveryOptions,
  options: RefreshOptions,
  attemptsLeft = 3,
): Promise<Map<string, Found>> {
  const { force = false, signal, onEvent } = options;
  const survey = () => Promise.all([discover(recipe.root, recipe), backend.snapshot(readPublished)]);
  let [disk, published] = await survey();
  const touched = force ? undefined : onlyTouched(recipe, published, disk);
  if (touched?.length) {
    await ifUnlocked(backend, published, (database) => restamp(database, touched, published.files));
  }
  if (touched) return disk;

  const immediate = await backend.tryLock();
  const canServeOlder = published.head?.fingerprint === recipe.fingerprint;
  const { database, release } =
    immediate ?? (await waitForLock(backend, canServeOlder ? options : { signal, onEvent }));
  try {
    if (!immediate || !(await isStillPublished(backend, published))) {
      [disk, published] = await survey();
      if (!force && onlyTouched(recipe, published, disk)) return disk;
    }
    await buildGeneration(backend, recipe, { database, published, disk, force }, { signal, onEvent });
    return disk;
  } catch (error) {
    if (!backend.isPassing?.(error) || attemptsLeft === 0) throw error;
  } finally {
    await release();
  }
  notify(options, {
    code: "update_restarted",
    message: "The connection to the database was lost, so the update starts again.",
  });
  return refresh(backend, recipe, options, attemptsLeft - 1);
}

/** Committing changes no file, so it makes no generation; but answers should name the new commit. */
export async function noteCommit(backend: Backend, root: string): Promise<void> {
  const [commit, head] = await Promise.all([currentCommit(root), backend.database().then(readHead)]);
  if (!head || head.commit === commit) return;
  await ifUnlocked(backend, { head, files: new Map() }, (database) => publish(database, { ...head, commit }));
}
