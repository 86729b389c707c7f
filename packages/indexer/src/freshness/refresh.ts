/**
 * Keeps the index equal to the disk. It runs before every query, so the cheap checks come first:
 *
 * 1. List the files, and compare each one's stamp (its size and times) with the stored one. If all agree, it is done.
 * 2. Hash the files whose stamps differ. If their content is as stored, as after `touch a.ts`, record the new stamps.
 * 3. Otherwise take the writer's lock and build a generation. If another process held the lock or has published
 *    meanwhile, compare again first, since it has probably done the same work.
 *
 * A long-lived process skips even the first step while its watcher proves that nothing has changed.
 */
import { setTimeout } from "node:timers/promises";
import { CairnError, notify, type TaskOptions } from "@x/common";
import type { Database } from "@x/storage/sql";
import { discover, type Found } from "../discovery/discover";
import type { Backend, Lock } from "../generations/backend";
import { type BuildSettings, buildGeneration } from "../generations/build";
import { compareWithDisk, type Published, readPublished } from "../generations/changes";
import { restamp, type Stamped, stampOnly } from "../generations/file-table";
import { type Head, publish, readHead, versionOf } from "../generations/head";
import { currentCommit } from "../git/repository";
import { Replaced, requireRoot } from "../model/identity";
import type { DiscoveryOptions } from "../model/options";
import { readSource } from "../prepare/read-source";

export interface RefreshOptions extends TaskOptions {
  force?: boolean;
  /** A query that has an older generation to read stops waiting for another writer after this long. */
  maxWaitMs?: number;
  /** Files that crashed or stalled a thread before this time are tried again. */
  retryBefore?: number;
}

/** What was found on the disk, and the generation that equals it. */
export interface Refreshed {
  disk: Map<string, Found>;
  head: Head | undefined;
}

/** A query tries such a file again after this long. Trying at every query could cost each of them a minute. */
const retryAfterMs = 3_600_000;

export async function waitForLock(backend: Backend, { maxWaitMs, signal, onEvent }: RefreshOptions): Promise<Lock> {
  const deadline = Date.now() + (maxWaitMs ?? Number.POSITIVE_INFINITY);
  for (;;) {
    const lock = await backend.tryLock();
    if (lock) return lock;
    if (Date.now() > deadline) throw new CairnError("index_busy", "Another process is updating the index.");
    onEvent?.({ type: "progress", code: "waiting_for_writer", step: "Waiting for another process to finish indexing" });
    await setTimeout(25 + Math.random() * 50, undefined, { signal });
  }
}

/** The new stamps, when every file with a new stamp still has its stored content. Undefined at the first real change. */
function stampsIfUnchanged(
  settings: BuildSettings,
  published: Published,
  disk: ReadonlyMap<string, Found>,
): Stamped[] | undefined {
  if (published.head?.fingerprint !== settings.fingerprint) return undefined;
  const { maybeChanged, removed } = compareWithDisk(published.files, disk);
  if (removed.length > 0) return undefined;
  const touched: Stamped[] = [];
  for (const [path, found] of maybeChanged) {
    const stored = published.files.get(path);
    const reading = stored && readSource(settings.root, path, found, settings.maxFileBytes);
    if (!reading || reading.hash !== stored.hash) return undefined;
    touched.push(stampOnly(reading));
  }
  return touched;
}

/** Asked through the lock's database, the answer comes after the last statement of any earlier writer. */
const isStillPublished = async (database: Database, { head }: Published) =>
  versionOf(await readHead(database)) === versionOf(head);

/** Housekeeping that can be left for another time when the lock is taken. */
async function ifUnlocked(backend: Backend, published: Published, work: (database: Database) => Promise<void>) {
  const lock = await backend.tryLock();
  try {
    if (lock && (await isStillPublished(lock.database, published))) await work(lock.database);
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
  settings: BuildSettings & DiscoveryOptions,
  options: RefreshOptions,
  attemptsLeft = 3,
): Promise<Refreshed> {
  const { force = false, retryBefore = Date.now() - retryAfterMs, signal, onEvent } = options;
  const rootIdentity = requireRoot(settings.root);
  const scan = async () => {
    const stored = backend.snapshot((database) => readPublished(database, retryBefore));
    const both = await Promise.all([discover(settings.root, settings, options), stored]);
    if (requireRoot(settings.root) !== rootIdentity) throw new Replaced(settings.root);
    return both;
  };
  let [disk, published] = await scan();
  const touched = force ? undefined : stampsIfUnchanged(settings, published, disk);
  if (touched?.length) {
    await ifUnlocked(backend, published, (database) => restamp(database, touched, published.files));
  }
  if (touched) return { disk, head: published.head };

  const immediate = await backend.tryLock();
  const canServeOlder = published.head?.fingerprint === settings.fingerprint;
  const { database, release } =
    immediate ?? (await waitForLock(backend, canServeOlder ? options : { signal, onEvent }));
  try {
    if (!(await isStillPublished(database, published)) || !immediate) {
      [disk, published] = await scan();
      if (!force && stampsIfUnchanged(settings, published, disk)) return { disk, head: published.head };
    }
    const input = { database, published, disk, rootIdentity, force };
    return { disk, head: await buildGeneration(backend, settings, input, { signal, onEvent }) };
  } catch (error) {
    if (!backend.isTransient?.(error) || attemptsLeft === 0) throw error;
  } finally {
    await release();
  }
  notify(options, {
    code: "update_restarted",
    message: "The connection to the database was lost, so the update starts again.",
  });
  return refresh(backend, settings, options, attemptsLeft - 1);
}

/** Committing changes no file, so it makes no generation; but answers should name the new commit. */
export async function noteCommit(backend: Backend, root: string): Promise<void> {
  const [commit, head] = await Promise.all([currentCommit(root), backend.snapshot(readHead)]);
  if (!head || head.commit === commit) return;
  await ifUnlocked(backend, { head, files: new Map() }, (database) => publish(database, { ...head, commit }));
}
