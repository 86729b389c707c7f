/**
 * Keeps the index equal to the disk. It runs before every query, so the cheap checks come first:
 *
 * 1. List the files with their stamps (size and times). If the list has the digest that was recorded for the published
 *    generation, it is done.
 * 2. Compare stamps with the stored ones, only where the digests differ if they can tell, and hash the files whose stamps
 *    differ. If their content is as stored, as after `touch a.ts`, record the new stamps and the new digest.
 * 3. Otherwise take the writer's lock and build a generation. If another process held the lock or has published
 *    meanwhile, compare again first, since it has probably done the same work.
 *
 * A long-lived process skips even the first step while its watcher proves that nothing has changed.
 */
import { setTimeout } from "node:timers/promises";
import { CairnError, notify, type TaskOptions } from "@x/common";
import type { Database } from "@x/storage/sql";
import { changedPart, digestOf } from "../discovery/digest";
import { discover } from "../discovery/discover";
import type { Found } from "../discovery/found";
import type { Backend, Lock } from "../generations/backend";
import { type BuildSettings, buildGeneration } from "../generations/build";
import { readPublished } from "../generations/changes";
import { restamp, storedFiles } from "../generations/file-table";
import { canBeServed, type Head, publish, readHead, recordedDigest, versionOf } from "../generations/head";
import { currentCommit } from "../git/repository";
import { Replaced, requireRoot } from "../model/identity";
import type { DiscoveryOptions } from "../model/options";
import { type Comparison, compareContents, rememberListing } from "./compare";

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
/** From this many files, it pays to inspect the tracked ones while git looks for others. */
const largeFromFiles = 2000;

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

/** Asked through the lock's database, the answer comes after the last statement of any earlier writer. */
const isStillPublished = async (database: Database, head: Head | undefined) =>
  versionOf(await readHead(database)) === versionOf(head);

/** Housekeeping that can be left for another time when the lock is taken. */
async function ifUnlocked(backend: Backend, head: Head | undefined, work: (database: Database) => Promise<void>) {
  const lock = await backend.tryLock();
  try {
    if (lock && (await isStillPublished(lock.database, head))) await work(lock.database);
  } finally {
    await lock?.release();
  }
}

/** Lists the disk. There is no comparison when the listing's digest proves that the published generation equals it. */
async function scan(
  backend: Backend,
  settings: BuildSettings & DiscoveryOptions,
  options: RefreshOptions & { rootIdentity: string },
): Promise<Refreshed & { digest: string; comparison?: Comparison }> {
  const { force, retryBefore = Date.now() - retryAfterMs, rootIdentity, signal } = options;
  const readingHead = backend.snapshot(readHead);
  const isLarge = readingHead.then(
    (head) => (head?.files ?? 0) >= largeFromFiles,
    () => false,
  );
  const [disk, head] = await Promise.all([discover(settings.root, settings, options, isLarge), readingHead]);
  if (requireRoot(settings.root) !== rootIdentity) throw new Replaced(settings.root);
  const digest = digestOf(disk);
  const recorded = !force && head && canBeServed(head, settings.fingerprint) ? recordedDigest(head) : undefined;
  if (recorded === digest) return { disk, digest, head };
  const part = recorded === undefined ? undefined : changedPart(disk, digest, recorded);
  const [published, compared] = await backend.snapshot(async (database) => {
    if (!head || !part || !(await isStillPublished(database, head))) {
      return [await readPublished(database, retryBefore), disk] as const;
    }
    return [{ head, files: await storedFiles(database, head.generation, { paths: [...part.keys()] }) }, part] as const;
  });
  const comparison = await compareContents(settings, published, compared, { force, signal });
  return { disk, digest, head: published.head, comparison };
}

/** Spares the next query this comparison. The answer is right without that, so a full disk is no failure here. */
async function noteUnchanged(backend: Backend, comparison: Comparison, digest: string) {
  const { head, files } = comparison.published;
  if (!head) return;
  await ifUnlocked(backend, head, async (database) => {
    await restamp(database, comparison.touched, files);
    await rememberListing(database, head, comparison, digest);
  }).catch((error: unknown) => {
    if (backend.isDamage?.(error) || !(backend.explain(error) instanceof CairnError)) throw error;
  });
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
  const { force = false, signal, onEvent } = options;
  const { root, fingerprint } = settings;
  const rootIdentity = requireRoot(root);
  await backend.startFromSibling?.({ fingerprint, force, signal, onEvent });
  let { disk, digest, head, comparison } = await scan(backend, settings, { ...options, rootIdentity });
  if (comparison?.isEqual) await noteUnchanged(backend, comparison, digest);
  if (!comparison || comparison.isEqual) return { disk, head };

  const immediate = await backend.tryLock();
  const { database, release } =
    immediate ?? (await waitForLock(backend, canBeServed(head, fingerprint) ? options : { signal, onEvent }));
  try {
    if (!(await isStillPublished(database, head)) || !immediate) {
      ({ disk, digest, head, comparison } = await scan(backend, settings, { ...options, rootIdentity }));
      if (!comparison || comparison.isEqual) return { disk, head };
    }
    const { published, compared, touched } = comparison;
    await restamp(database, touched, published.files);
    const input = { database, published, disk: compared, rootIdentity, force };
    head = await buildGeneration(backend, settings, input, { signal, onEvent });
    await rememberListing(database, head, comparison, digest);
    // This comes last, because on a full disk an index can be read only if its log is empty.
    await backend.compact?.();
    return { disk, head };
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
  await ifUnlocked(backend, head, (database) => publish(database, { ...head, commit }));
}
