import type { Database } from "@x/storage/sql";
import type { Found } from "../discovery/discover";
import { type StoredFile, storedFiles } from "./file-table";
import { type Head, readHead } from "./head";

/** The files as the published generation recorded them. */
export interface Published {
  head: Head | undefined;
  files: ReadonlyMap<string, StoredFile>;
}

export interface Changes {
  /** New files, and those whose size or times differ. Only their hash can tell whether they changed. */
  maybeChanged: [path: string, found: Found][];
  removed: string[];
}

export async function readPublished(database: Database, retryBefore: number): Promise<Published> {
  const head = await readHead(database);
  const files = head ? await storedFiles(database, head.generation, { retryBefore }) : new Map<string, StoredFile>();
  // Another worktree's times say nothing about the files here, even if they happen to be the same.
  if (head?.borrowed) for (const file of files.values()) file.stamp = "";
  return { head, files };
}

export function compareWithDisk(stored: Published["files"], disk: ReadonlyMap<string, Found>): Changes {
  const changes: Changes = { maybeChanged: [], removed: [] };
  for (const [path, found] of disk)
    if (stored.get(path)?.stamp !== found.stamp) changes.maybeChanged.push([path, found]);
  for (const path of stored.keys()) if (!disk.has(path)) changes.removed.push(path);
  return changes;
}
