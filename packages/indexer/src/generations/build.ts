/**
 * Builds one generation. `@x/storage/generations` explains how its rows stay hidden until it is published.
 *
 * 1. Roll back whatever a killed writer left.
 * 2. Read each file whose stamp has changed. If its content has too, prepare it and stage it in the three stores: the
 *    file list, the search tables and the graph.
 * 3. Stage the removals, and let each store finish. That is when the graph resolves references.
 * 4. Check that the stores agree, publish with one statement, and delete the rows that are no longer visible.
 *
 * When the fingerprint differs from the published one, every file counts as changed.
 */
import { randomUUID } from "node:crypto";
import type { ChunkOptions } from "@x/chunker";
import type { TaskOptions } from "@x/common";
import type { Framework } from "@x/graph";
import type { GraphStageOptions } from "@x/graph/internal";
import type { Database } from "@x/storage/sql";
import type { Found } from "../discovery/discover";
import { currentCommit } from "../git/repository";
import { Replaced, requireRoot } from "../model/identity";
import type { Preparer } from "../prepare/preparer";
import { type Reading, readSource } from "../prepare/read-source";
import type { Backend } from "./backend";
import { type Changes, compareWithDisk, type Published } from "./changes";
import { requireConsistent } from "./consistency";
import { restamp, type Stamped, stampOnly, totals } from "./file-table";
import { type Head, nextLineage, publish, schemaVersion } from "./head";
import { stageFiles } from "./stage-files";
import { collect, createTables, rollBack, stageAll } from "./stores";

/** What decides the content of a generation, besides the files. */
export interface BuildSettings {
  root: string;
  chunking: ChunkOptions;
  frameworks?: readonly Framework[];
  maxFileBytes: number;
  fingerprint: string;
}

interface BuildInput {
  /** The one that the writer's lock lends. */
  database: Database;
  published: Published;
  disk: ReadonlyMap<string, Found>;
  /** The identity of the root when `disk` was listed. */
  rootIdentity: string;
  force: boolean;
}

/** Below this much text, starting a thread takes longer than the work. */
const minBytesForThreads = 150_000;

async function choosePreparer(backend: Backend, { maybeChanged }: Changes, task: TaskOptions): Promise<Preparer> {
  if (maybeChanged.reduce((sum, [, found]) => sum + found.size, 0) < minBytesForThreads) {
    const { prepareFiles } = await import("../prepare/prepare-files");
    return { concurrency: 1, prepare: prepareFiles, close: async () => {} };
  }
  return (await backend.sharedPreparer?.(task)) ?? (await import("../prepare/thread-pool")).createThreadPool();
}

const startResolvers: GraphStageOptions["startResolvers"] = async (outlines, bytes) =>
  (await import("../prepare/resolver-threads")).startResolvers(outlines, bytes);

/** Stages the difference between the published generation and the disk, and publishes it. Needs the writer's lock. */
export async function buildGeneration(
  backend: Backend,
  settings: BuildSettings,
  { database, published, disk, rootIdentity, force }: BuildInput,
  task: TaskOptions,
): Promise<Head> {
  const { root, chunking, frameworks, maxFileBytes, fingerprint } = settings;
  const previous = published.head?.generation ?? 0;
  const generation = previous + 1;
  const fromScratch = force || published.head?.fingerprint !== fingerprint;
  const stored: Published["files"] = fromScratch ? new Map() : published.files;
  const changes = compareWithDisk(stored, disk);
  const commit = currentCommit(root);

  if (fromScratch) {
    await backend.initialise?.();
    await createTables(database);
  } else if (published.head) await requireConsistent(database, published.head);
  await rollBack(database, previous);
  const stage = await stageAll(database, { generation, fromScratch, startResolvers, ...task });

  const touched: Stamped[] = [];
  function* changedReadings(maybeChanged: Changes["maybeChanged"]): Generator<Reading> {
    for (const [path, found] of maybeChanged) {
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
      total: changes.maybeChanged.length,
    });
  };
  onStaged(0);
  const preparer = await choosePreparer(backend, changes, task);
  try {
    const readings = changedReadings(changes.maybeChanged);
    await stageFiles({ readings, preparer, stage, chunking, frameworks, signal: task.signal, onStaged });
  } finally {
    await preparer.close();
  }
  if (changes.removed.length > 0) await stage.remove(changes.removed);
  await stage.finish();
  await restamp(database, touched, stored);

  task.signal?.throwIfAborted();
  // The files of a root that has gone would all count as deleted.
  if (requireRoot(root) !== rootIdentity) throw new Replaced(root);
  const head: Head = {
    schema: schemaVersion,
    identity: published.head?.identity ?? randomUUID(),
    generation,
    lineage: nextLineage(published.head),
    fingerprint,
    commit: await commit,
    ...(await totals(database, generation)),
  };
  await publish(database, { ...head, rows: await requireConsistent(database, head) });
  await collect(database, generation);
  return head;
}
