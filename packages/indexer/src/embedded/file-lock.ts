import { truncateSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { codeOf } from "@x/common";
import type { Release } from "../generations/backend";

export interface FileLock {
  tryLock(): Promise<Release | undefined>;
  /** Throws when the file has been deleted or replaced. A lock on it then keeps nobody out. */
  assertSameFile(): void;
  close(): void;
}

/**
 * A write transaction on an empty database is an operating-system lock: it works on every platform, needs no
 * heartbeat, and is gone the moment its process is.
 */
export function openFileLock(file: string, assertSameFile = () => {}): FileLock {
  const client = createClient({ url: pathToFileURL(file).href, concurrency: 1, timeout: 0 });
  let taken = false;

  async function lock(): Promise<Release | undefined> {
    if (taken) return undefined;
    taken = true;
    const transaction = await client.transaction("deferred");
    const release = async () => {
      taken = false;
      transaction.close();
    };
    try {
      // Run as a script, a busy statement is finalised; a prepared one would stay active and poison the connection.
      await transaction.executeMultiple("rollback; pragma journal_mode = memory; begin immediate");
      assertSameFile();
      return release;
    } catch (error) {
      await release();
      if (codeOf(error)?.startsWith("SQLITE_BUSY")) return undefined;
      throw error;
    }
  }

  return {
    tryLock: () =>
      lock().catch((error: unknown) => {
        assertSameFile();
        if (!/^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error) ?? "")) throw error;
        // The file holds no data. Emptying it keeps it the same file, so another process's lock stays valid.
        truncateSync(file);
        return lock();
      }),
    assertSameFile,
    close: () => client.close(),
  };
}
