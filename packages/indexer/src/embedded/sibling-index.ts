/**
 * Lets a new git worktree start from the index of another worktree of the same repository, its sibling.
 *
 * 1. Choose a sibling whose index has the same fingerprint, preferably at the same commit.
 * 2. Copy its database to a draft. SQLite copies one snapshot, so the sibling may be in use or being updated.
 * 3. Mark the draft's generation as `borrowed`. It describes the sibling's files, so no query is ever served from it.
 *
 * The backend moves the draft into place, and an ordinary update follows, which compares every file by its content.
 * When no sibling's index fits, the draft gets a sibling's vectors alone. Findings and notes are files of their own,
 * so they are never copied.
 */
import { randomUUID } from "node:crypto";
import { lstatSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CairnError, messageOf, type Notice, plural, type TaskOptions } from "@x/common";
import { salvageVectors } from "@x/search/internal";
import { openLibsql } from "@x/storage/libsql";
import type { Database } from "@x/storage/sql";
import { sql } from "kysely";
import { requireConsistent } from "../generations/consistency";
import { type Head, publish, readHead } from "../generations/head";
import { currentCommit, enclosingRepository, tracksIndex } from "../git/repository";
import { siblingRoots } from "../git/worktrees";

export interface Sibling {
  root: string;
  /** Its database. */
  file: string;
  modifiedMs: number;
}

/** The siblings that have an index of this user's own, the most recently updated first. No link is followed. */
export function indexedSiblings(ownRoot: string): Sibling[] {
  const siblings = siblingRoots(ownRoot).flatMap(({ root, checkout }) => {
    const file = join(root, ".cairn", "index.db");
    try {
      const stats = lstatSync(file);
      const isOwn = stats.isFile() && stats.size > 0 && stats.uid === (process.getuid?.() ?? stats.uid);
      const isInPlace = realpathSync.native(file) === file && enclosingRepository(root) === checkout;
      return isOwn && isInPlace ? [{ root, file, modifiedMs: stats.mtimeMs }] : [];
    } catch {
      return [];
    }
  });
  return siblings.sort((a, b) => b.modifiedMs - a.modifiedMs);
}

const readOnlyAddress = ({ file }: Sibling) => `${pathToFileURL(file)}?mode=ro`;

async function withDatabase<Result>(file: string | undefined, use: (database: Database) => Promise<Result>) {
  const database = openLibsql(file);
  return use(database).finally(() => database.kysely.destroy());
}

/** Attaching is the driver's only way to open a file read-only. */
const withAttached = <Result>(address: string, use: (database: Database) => Promise<Result>) =>
  withDatabase(undefined, async (database) => {
    await sql`attach ${address} as attached`.execute(database.kysely);
    return use(database).finally(() => sql`detach attached`.execute(database.kysely));
  });

export function removeDraft(draft: string): void {
  for (const suffix of ["", "-journal"]) rmSync(draft + suffix, { force: true });
}

async function copyIndex(sibling: Sibling, draft: string, fingerprint: string): Promise<void> {
  await withAttached(readOnlyAddress(sibling), ({ kysely }) => sql`vacuum attached into ${draft}`.execute(kysely));
  await withAttached(draft, async (database) => {
    const head = await readHead(database);
    if (head?.fingerprint !== fingerprint) throw new Error("it was rebuilt with other settings just now");
    await requireConsistent(database, head);
    await publish(database, { ...head, identity: randomUUID(), borrowed: true });
  });
}

const copyVectors = (sibling: Sibling, draft: string): Promise<number> =>
  withDatabase(draft, async (database) => {
    await sql`pragma auto_vacuum = full`.execute(database.kysely);
    await sql`pragma synchronous = off`.execute(database.kysely);
    return salvageVectors(readOnlyAddress(sibling), database);
  });

type Candidate = Sibling & { head?: Head; problem?: string };

/** The siblings in order of preference, each with the reason why its index cannot be used, if there is one. */
async function examine(siblings: readonly Sibling[], { root, fingerprint }: DraftOptions): Promise<Candidate[]> {
  const commit = await currentCommit(root);
  const candidates: Candidate[] = [];
  for (const sibling of siblings) {
    // An index that came with a branch could say anything.
    if (await tracksIndex(sibling.root).catch(() => true)) continue;
    try {
      const head = await withAttached(readOnlyAddress(sibling), readHead);
      const mismatch = head ? "another version or other settings built it" : "it is not finished";
      candidates.push({ ...sibling, head, problem: head?.fingerprint === fingerprint ? undefined : mismatch });
    } catch (error) {
      candidates.push({ ...sibling, problem: unreadable(error) });
    }
  }
  const worth = ({ head }: Candidate) => (head?.embedder ? 2 : 0) + (head?.commit === commit ? 1 : 0);
  return candidates.sort((a, b) => worth(b) - worth(a));
}

const unreadable = (error: unknown) =>
  error instanceof CairnError && error.code === "index_too_new" ? "a newer version built it" : messageOf(error);

export interface DraftOptions extends TaskOptions {
  root: string;
  fingerprint: string;
  /** Takes vectors alone, because every file is to be read again. */
  force: boolean;
}

/** Writes the draft from the best of the siblings, and says what it holds. There is no draft if nothing was of use. */
export async function draftFromSibling(
  siblings: readonly Sibling[],
  draft: string,
  options: DraftOptions,
): Promise<Notice | undefined> {
  const { fingerprint, force, signal, onEvent } = options;
  const candidates = await examine(siblings, options);
  for (const candidate of force ? [] : candidates.filter(({ problem }) => !problem)) {
    signal?.throwIfAborted();
    onEvent?.({ type: "progress", code: "copying_index", step: "Copying the index of another worktree" });
    try {
      await copyIndex(candidate, draft, fingerprint);
      const message = `Starting from the index of the worktree ${candidate.root}. Only the files that differ are indexed.`;
      return { code: "index_from_worktree", message };
    } catch (error) {
      removeDraft(draft);
      candidate.problem = unreadable(error);
    }
  }

  const [best] = candidates;
  if (!best) return undefined;
  const vectors = await copyVectors(best, draft).catch(() => 0);
  if (vectors === 0) removeDraft(draft);
  if (force && vectors === 0) return undefined;
  const reason = best.problem ?? "a rebuild was asked for";
  const kept = vectors > 0 ? ` Its ${plural(vectors, "vector")} are reused.` : "";
  const message = `The index of the worktree ${best.root} is not copied (${reason}), so every file is indexed.${kept}`;
  return { code: "worktree_index_unused", message };
}
