/** Compares the disk with the published generation file by file, when the digest of the listing cannot settle it. */
import { setImmediate } from "node:timers/promises";
import { inBatches } from "@x/common";
import type { Database } from "@x/storage/sql";
import type { Found } from "../discovery/found";
import type { BuildSettings } from "../generations/build";
import { compareWithDisk, type Published } from "../generations/changes";
import { awaitsRetry, type Stamped, stampOnly, storedFiles } from "../generations/file-table";
import { canBeServed, type Head, recordListing } from "../generations/head";
import { readSource } from "../prepare/read-source";

export interface Comparison {
  /** The files in `touched` have their new stamps here, so a build does not read them again. */
  published: Published;
  /** The listing, or the part of it that may have changed. `published` has the same part of the stored files. */
  compared: ReadonlyMap<string, Found>;
  /** Files with a new stamp and their stored content. */
  touched: Stamped[];
  /** The paths whose stamps were not as stored. Undefined when every file is to be indexed again. */
  differing?: string[];
  /** Whether the generation can stay as it is. */
  isEqual: boolean;
}

/** In a new worktree every file is hashed, and a server must go on answering meanwhile. */
const filesPerTurn = 500;

export async function compareContents(
  { root, fingerprint, maxFileBytes }: BuildSettings,
  published: Published,
  disk: ReadonlyMap<string, Found>,
  { force, signal }: { force?: boolean; signal?: AbortSignal },
): Promise<Comparison> {
  const { head, files } = published;
  if (force || head?.fingerprint !== fingerprint) return { published, compared: disk, touched: [], isEqual: false };
  const { maybeChanged, removed } = compareWithDisk(files, disk);
  const touched: Stamped[] = [];
  for (const batch of inBatches(maybeChanged, filesPerTurn)) {
    for (const [path, found] of batch) {
      const stored = files.get(path);
      const reading = stored && readSource(root, path, found, maxFileBytes);
      if (!reading || reading.hash !== stored.hash) continue;
      touched.push(stampOnly(reading));
      stored.stamp = reading.stamp;
    }
    await setImmediate();
    signal?.throwIfAborted();
  }
  const isEqual = canBeServed(head, fingerprint) && removed.length === 0 && touched.length === maybeChanged.length;
  return { published, compared: disk, touched, differing: maybeChanged.map(([path]) => path), isEqual };
}

/**
 * Records the listing's digest if every stored stamp is now the listed one. It is not when a file changed after it was
 * listed, or so recently that its stamp cannot be trusted yet. A file that is to be tried again also prevents it.
 */
export async function rememberListing(
  database: Database,
  head: Head,
  { published, compared, differing }: Comparison,
  digest: string,
): Promise<void> {
  for (const file of differing ? published.files.values() : []) if (awaitsRetry(file)) return;
  const stored = await storedFiles(database, head.generation, { retryBefore: Infinity, paths: differing });
  const isAsListed = (path: string) => stored.get(path)?.stamp === compared.get(path)?.stamp;
  if ((differing ?? [...compared.keys()]).every(isAsListed)) await recordListing(database, head, digest);
}
