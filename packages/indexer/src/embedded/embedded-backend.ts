import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { CairnError, codeOf, messageOf } from "@x/common";
import { sqliteDialect } from "@x/storage/dialect";
import { openLibsql } from "@x/storage/libsql";
import type { Database } from "@x/storage/sql";
import { sql } from "kysely";
import type { Backend } from "../generations/backend";
import { type FileLock, openFileLock } from "./file-lock";
import { ensureFolder } from "./index-folder";

const inodeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.ino;

/** Keeps a file open, and opens it anew when another process has replaced it or the user has deleted it. */
function keptOpen<Handle>(file: string, open: () => Handle, close: (handle: Handle) => unknown) {
  let current: { handle: Handle; inode: number | undefined } | undefined;
  const drop = async () => {
    const old = current;
    current = undefined;
    if (old) await close(old.handle);
  };
  const get = (): Handle => {
    const inode = inodeOf(file);
    if (current && (current.inode ?? inode) !== inode) void drop();
    current ??= { handle: open(), inode };
    current.inode = inode;
    return current.handle;
  };
  return { get, drop };
}

async function pragma({ kysely }: Database, statement: string): Promise<number[]> {
  const { rows } = await sql.raw<Record<string, number>>(`pragma ${statement}`).execute(kysely);
  return Object.values(rows[0] ?? {});
}

/** SQLite finds damaged pages, and zlib damaged blobs. */
const isDamage = (error: unknown): boolean =>
  /^(SQLITE_(CORRUPT|NOTADB|IOERR_SHORT_READ)|Z_(DATA|BUF)_ERROR)/.test(codeOf(error) ?? "") ||
  (error instanceof Error && isDamage(error.cause));

function explain(error: unknown, folder: string): unknown {
  const code = codeOf(error) ?? "";
  const fail = (message: string) => new CairnError("storage_failed", message, { cause: error, value: folder });
  if (/^(SQLITE_FULL|ENOSPC|EDQUOT)/.test(code)) {
    return fail(`The disk that holds ${folder} is full. Nothing is lost: free some space and run again.`);
  }
  if (/^SQLITE_(IOERR|CANTOPEN|READONLY|PERM|BUSY)/.test(code)) {
    const advice = "Check the folder's permissions and free space; the last complete index is kept.";
    return fail(`The index in ${folder} could not be used (${messageOf(error)}). ${advice}`);
  }
  return error;
}

/** The default store: one libSQL file in `folder`. */
export function openEmbeddedBackend(folder: string): Backend {
  const file = join(folder, "index.db");
  const inFolder =
    <Handle>(open: () => Handle) =>
    () => {
      ensureFolder(folder);
      return open();
    };
  const index = keptOpen(
    file,
    inFolder(() => openLibsql(file)),
    ({ kysely }) => kysely.destroy(),
  );
  const lockOn = (lockFile: string) =>
    keptOpen<FileLock>(
      lockFile,
      inFolder(() => openFileLock(lockFile)),
      (handle) => handle.close(),
    );
  const [lock, vectorsLock] = [lockOn(join(folder, "writer.lock")), lockOn(join(folder, "vectors.lock"))];

  return {
    readOnly: false,
    folder,
    database: async () => index.get(),
    snapshot: (use) =>
      index
        .get()
        .kysely.transaction()
        .execute((kysely) => use({ kysely, dialect: sqliteDialect })),
    async tryLock() {
      const release = await lock.get().tryLock();
      return release && { database: index.get(), release };
    },

    tryLockVectors: () => vectorsLock.get().tryLock(),

    async initialise() {
      await pragma(index.get(), "auto_vacuum = full");
      await pragma(index.get(), "journal_mode = wal");
    },

    async compact() {
      const database = index.get();
      // Truncating waits for readers, so it is tried only when none of them needs the log.
      const [, logged, copied] = await pragma(database, "wal_checkpoint(passive)");
      if (logged === copied) await pragma(database, "wal_checkpoint(truncate)");
    },

    async setAside() {
      await index.drop();
      const aside = join(folder, "damaged.db");
      for (const suffix of ["", "-wal", "-shm"]) {
        rmSync(aside + suffix, { force: true });
        if (existsSync(file + suffix)) renameSync(file + suffix, aside + suffix);
      }
      return aside;
    },

    isDamage,
    explain: (error) => explain(error, folder),
    close: async () => void (await Promise.all([index.drop(), lock.drop(), vectorsLock.drop()])),
  };
}
