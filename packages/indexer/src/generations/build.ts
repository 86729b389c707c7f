import { randomUUID } from "node:crypto";
import type { ChunkOptions } from "@x/chunker";
import type { TaskOptions } from "@x/common";
import type { Database } from "@x/storage/sql";
import type { Found } from "../discovery/discover";
import { currentCommit } from "../git/repository";
import type { Preparer } from "../prepare/preparer";
import { type Reading, readSource } from "../prepare/read-source";
import type { Backend } from "./backend";
import { type Changes, compareWithDisk, type Published } from "./changes";
import { restamp, type Stamped, stampOnly, totals } from "./file-table";
import { publish, schemaVersion } from "./head";
import { inFamilies, languagesIn } from "./order";
import { stageFiles } from "./stage-files";
import { collect, createTables, rollBack, stageAll } from "./stores";

/** What decides the content of a generation, besides the files. */
export interface Recipe {
  root: string;
  chunking: ChunkOptions;
  maxFileBytes: number;
  fingerprint: string;
}

interface BuildInput {
  /** The one that the writer's lock lends. */
  database: Database;
  published: Published;
  disk: ReadonlyMap<string, Found>;
  force: boolean;
}

/** Below this much text, starting a thread takes longer than the work. */
const threadsPayFromBytes = 150_000;

async function choosePreparer(backend: Backend, { suspects }: Changes, task: TaskOptions): Promise<Preparer> {
  if (suspects.reduce((sum, [, found]) => sum + found.size, 0) < threadsPayFromBytes) {
    const { prepareFiles } = await import("../prepare/prepare-files");
    return { concurrency: 1, prepare: prepareFiles, close: async () => {} };
  }
  return (await backend.sharedPreparer?.(task)) ?? (await import("../prepare/thread-pool")).createThreadPool();
}

/** Stages the difference between the published generation and the disk, and publishes it. Needs the writer's lock. */
export async function buildGeneration(
  backend: Backend,
  recipe: Recipe,
  { database, published, disk, force }: BuildInput,
  task: TaskOptions,
): Promise<void> {
  const { root, chunking, maxFileBytes, fingerprint } = recipe;
  const previous = published.head?.generation ?? 0;
  const generation = previous + 1;
  const fromScratch = force || published.head?.fingerprint !== fingerprint;
  const stored: Published["files"] = fromScratch ? new Map() : published.files;
  const changes = compareWithDisk(stored, disk);
  const commit = currentCommit(root);

  if (fromScratch) {
    await backend.initialise?.();
    await createTables(database);
  }
  await rollBack(database, previous);
  const stage = await stageAll(database, { generation, fromScratch, ...task });

  const touched: Stamped[] = [];
  function* changedReadings(suspects: Changes["suspects"]): Generator<Reading> {
    for (const [path, found] of suspects) {
      const reading = readSource(root, path, found, maxFileBytes);
      if (!reading) changes.removed.push(path);
      else if (reading.hash === stored.get(path)?.hash) touched.push(stampOnly(reading));
      else yield reading;
    }
  }
  let staged = 0;
  const onStaged = (files: number) => {
    staged += files;
    task.onEvent?.({
      type: "progress",
      code: "indexing",
      step: "Indexing",
      done: staged + touched.length,
      total: changes.suspects.length,
    });
  };
  onStaged(0);
  const preparer = await choosePreparer(backend, changes, task);
  const groups = fromScratch ? inFamilies(changes.suspects, chunking) : [changes.suspects];
  let ahead: Promise<unknown> | undefined;
  try {
    for (let group = groups.shift(); group; group = groups.shift()) {
      await stageFiles({ readings: changedReadings(group), preparer, stage, chunking, signal: task.signal, onStaged });
      // A failure comes back from `finish`.
      if (groups.length > 0) ahead = stage.getAhead?.(languagesIn(groups, chunking)).catch(() => {});
    }
  } catch (error) {
    // Nothing may still be writing when the lock is released.
    await ahead;
    throw error;
  } finally {
    await preparer.close();
  }
  if (changes.removed.length > 0) await stage.remove(changes.removed);
  await stage.finish();
  await restamp(database, touched, stored);

  task.signal?.throwIfAborted();
  const identity = published.head?.identity ?? randomUUID();
  const counts = await totals(database, generation);
  await publish(database, {
    schema: schemaVersion,
    identity,
    generation,
    fingerprint,
    commit: await commit,
    ...counts,
  });
  await collect(database, generation);
  await backend.compact?.();
}
