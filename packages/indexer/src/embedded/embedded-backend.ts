/**
 * The default store: one libSQL file, and two empty files that serve as locks.
 *
 * The user may delete or replace any of them at any moment, as `git clean` does. A lock on a deleted file keeps nobody
 * out, so two processes could then both believe that they are the writer. Two rules prevent that:
 *
 * - A handle belongs to one file. Once its path names another, its statements throw `Replaced`. Only a snapshot that
 *   has begun goes on, since it still reads one whole generation.
 * - With each statement, the writer proves that its lock and the database are still the files that it opened.
 *
 * The caller answers `Replaced` by starting its work again.
 */
import { existsSync, renameSync, rmSync, statfsSync, statSync } from "node:fs";
import { join } from "node:path";
import { CairnError, codeOf, messageOf, notify } from "@x/common";
import { sqliteDialect } from "@x/storage/dialect";
import { openImmutable, openLibsql } from "@x/storage/libsql";
import type { Database } from "@x/storage/sql";
import { sql } from "kysely";
import { stampOf } from "../discovery/found";
import type { Backend } from "../generations/backend";
import { identityOf, Replaced, requireRoot } from "../model/identity";
import { openFileLock } from "./file-lock";
import { ensureFolder } from "./index-folder";
import { keptOpen, refuseLink } from "./kept-open";
import { draftFromSibling, indexedSiblings, removeDraft } from "./sibling-index";

const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

async function pragma({ kysely }: Database, statement: string): Promise<number[]> {
  const { rows } = await sql.raw<Record<string, number>>(`pragma ${statement}`).execute(kysely);
  return Object.values(rows[0] ?? {});
}

/** SQLite finds damaged pages, and zlib damaged blobs. */
const isDamage = (error: unknown): boolean =>
  /^(SQLITE_(CORRUPT|NOTADB|IOERR_SHORT_READ)|Z_(DATA|BUF)_ERROR)/.test(codeOf(error) ?? "") ||
  (error instanceof Error && isDamage(error.cause));

const isWriteFailure = (error: unknown) =>
  /^SQLITE_(IOERR|FULL|CANTOPEN)/.test(codeOf(error) ?? "") && !isDamage(error);

function explain(error: unknown, folder: string): unknown {
  const code = codeOf(error) ?? "";
  const fail = (message: string) => new CairnError("storage_failed", message, { cause: error, value: folder });
  const hasNoSpace = () => existsSync(folder) && statfsSync(folder).bavail === 0;
  if (/^(SQLITE_FULL|ENOSPC|EDQUOT)/.test(code) || (isWriteFailure(error) && hasNoSpace())) {
    return fail(`The disk that holds ${folder} is full. Nothing is lost: free some space and run again.`);
  }
  if (isDamage(error)) return fail(`The index in ${folder} is damaged (${messageOf(error)}). Delete index.db there.`);
  if (/^SQLITE_(IOERR|CANTOPEN|READONLY|PERM|BUSY|PROTOCOL)/.test(code)) {
    const advice = "Check the folder's permissions and free space; the last complete index is kept.";
    return fail(`The index in ${folder} could not be used (${messageOf(error)}). ${advice}`);
  }
  return error;
}

async function initialise(database: Database): Promise<void> {
  await pragma(database, "auto_vacuum = full");
  await pragma(database, "journal_mode = wal");
}

/** Even a reader needs room for SQLite's shared-memory file. This reads without it, and checks that nobody wrote meanwhile. */
async function readWithoutWriting<Result>(file: string, use: (database: Database) => Promise<Result>) {
  const state = () => `${identityOf(file)} ${statSync(file, { throwIfNoEntry: false })?.mtimeMs}`;
  const before = state();
  const database = await openImmutable(file);
  return use(database).finally(async () => {
    await database.kysely.destroy();
    if (state() !== before) throw new Replaced(file);
  });
}

export function openEmbeddedBackend(root: string, folder: string): Backend {
  const file = join(folder, "index.db");
  const prepareFolder = () => {
    requireRoot(root);
    refuseLink(folder);
    ensureFolder(folder);
  };
  const index = keptOpen(file, {
    prepareFolder,
    open: (assertSameFile) => openLibsql(file, assertSameFile),
    close: ({ kysely }) => kysely.destroy(),
  });
  const lockOn = (name: string) =>
    keptOpen(join(folder, name), {
      prepareFolder,
      open: (assertSameFile) => openFileLock(join(folder, name), assertSameFile),
      close: (handle) => handle.close(),
    });
  const [writerLock, vectorsLock] = [lockOn("writer.lock"), lockOn("vectors.lock")];

  /** The log and shared memory of a deleted database, which another process may still be using for it. */
  const removeLeftovers = () => {
    for (const suffix of ["-wal", "-shm"]) rmSync(file + suffix, { force: true });
  };

  return {
    readOnly: false,
    folder,
    database: async () => index.get(),

    async snapshot(use) {
      let begun = false;
      try {
        const transaction = index.get().kysely.transaction();
        return await transaction.execute((kysely) => {
          begun = true;
          return use({ kysely, dialect: sqliteDialect });
        });
      } catch (error) {
        if (begun || !isWriteFailure(error) || sizeOf(file) === 0 || sizeOf(`${file}-wal`) > 0) throw error;
        return readWithoutWriting(file, use);
      }
    },

    writeStamp: () =>
      [file, `${file}-wal`]
        .map((path) => statSync(path, { throwIfNoEntry: false }))
        .map((stats) => stats && stampOf(stats))
        .join(),

    async tryLock() {
      const lock = writerLock.get();
      const release = await lock.tryLock();
      if (!release) return undefined;
      try {
        const database = index.get();
        if (sizeOf(file) === 0) {
          removeLeftovers();
          await initialise(database);
        }
        return { database: database.fenced(lock.assertSameFile), release };
      } catch (error) {
        await release();
        throw error;
      }
    },

    async startFromSibling(options) {
      const siblings = sizeOf(file) === 0 ? indexedSiblings(root) : [];
      if (siblings.length === 0) return;
      const lock = writerLock.get();
      const release = await lock.tryLock();
      if (!release) return;
      const draft = join(folder, "draft.db");
      try {
        removeDraft(draft);
        const notice = sizeOf(file) === 0 && (await draftFromSibling(siblings, draft, { ...options, root }));
        if (existsSync(draft)) {
          await index.drop();
          lock.assertSameFile();
          removeLeftovers();
          renameSync(draft, file);
          await initialise(index.get());
        }
        if (notice) notify(options, notice);
      } finally {
        await release();
      }
    },

    tryLockVectors: () => vectorsLock.get().tryLock(),
    initialise: () => initialise(index.get()),

    async compact() {
      const database = index.get();
      // Truncating waits for readers, so it is tried only when none of them needs the log.
      const [, logged, copied] = await pragma(database, "wal_checkpoint(passive)");
      if (logged === copied) await pragma(database, "wal_checkpoint(truncate)");
    },

    async setAside() {
      await index.drop();
      const aside = join(folder, "damaged.db");
      try {
        for (const suffix of ["", "-wal", "-shm"]) {
          rmSync(aside + suffix, { force: true });
          if (existsSync(file + suffix)) renameSync(file + suffix, aside + suffix);
        }
      } catch (cause) {
        // Windows cannot rename a file that a process has open.
        const message = `${file} is damaged, and could not be moved aside (${codeOf(cause)}). Stop every Cairn that uses it, and delete it.`;
        throw new CairnError("storage_failed", message, { cause, value: file });
      }
      return aside;
    },

    async checkPages({ kysely }) {
      const { rows } = await sql<{ integrity_check: string }>`pragma integrity_check(10)`.execute(kysely);
      return rows.map((row) => row.integrity_check).filter((line) => line !== "ok");
    },

    isDamage,
    explain: (error) => explain(error, folder),
    close: async () => void (await Promise.all([index.drop(), writerLock.drop(), vectorsLock.drop()])),
  };
}
