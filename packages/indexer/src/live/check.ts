import { messageOf, type TaskOptions } from "@x/common";
import type { Database } from "@x/storage/sql";
import type { Backend } from "../generations/backend";
import { isInconsistency, requireConsistent } from "../generations/consistency";
import { readHead } from "../generations/head";
import { isFromThisVersion } from "../generations/stores";
import { Readers } from "./readers";
import { createSnapshot } from "./snapshot";

/** The thorough check: the database checks its pages, and every file's text, chunks and symbols are read back. */
export async function findProblems(backend: Backend, task: TaskOptions): Promise<string[]> {
  try {
    return await backend.snapshot(async (database) => {
      const badPages = (await backend.checkPages?.(database)) ?? [];
      return badPages.length > 0 ? badPages : readEverything(database, task);
    });
  } catch (error) {
    if (isInconsistency(error)) return [error.cause.message];
    if (backend.isDamage?.(error)) return [messageOf(error)];
    throw error;
  }
}

async function readEverything(database: Database, { signal, onEvent }: TaskOptions): Promise<string[]> {
  const head = await readHead(database);
  if (!head || !isFromThisVersion(head.fingerprint)) return [];
  await requireConsistent(database, head);
  // Readers of its own, since a cache would hide what has happened to the rows.
  const readers = new Readers({});
  const unused = { embedder: undefined, notices: [], ignoredClones: async () => [], watcher: () => undefined };
  const { files, search, graph } = createSnapshot({ database, head, readers, ...unused });
  const problems: string[] = [];
  try {
    const all = await files();
    for (const [done, { path }] of all.entries()) {
      signal?.throwIfAborted();
      onEvent?.({ type: "progress", step: "Checking the index", done, total: all.length });
      try {
        if ((await search.text(path)) === undefined) problems.push(`${path} has no text`);
        await search.chunks(path);
        await graph.outline(path);
      } catch (error) {
        problems.push(`${path} cannot be read back (${messageOf(error)})`);
      }
    }
    return problems;
  } finally {
    await readers.close();
  }
}
