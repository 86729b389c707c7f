import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { codeOf } from "@x/common";
import type { Release } from "../generations/backend";

export interface FileLock {
  tryLock(): Promise<Release | undefined>;
  close(): void;
}

/**
 * A write transaction on an empty database is an operating-system lock: it works on every platform, needs no
 * heartbeat, and is gone the moment its process is.
 */
export function openFileLock(file: string): FileLock {
  const client = createClient({ url: pathToFileURL(file).href, concurrency: 1, timeout: 0 });
  return {
    async tryLock() {
      const transaction = await client.transaction("deferred");
      try {
        // Run as a script, a busy statement is finalised; a prepared one would stay active and poison the connection.
        await transaction.executeMultiple("rollback; pragma journal_mode = memory; begin immediate");
        return async () => transaction.close();
      } catch (error) {
        transaction.close();
        if (codeOf(error)?.startsWith("SQLITE_BUSY")) return undefined;
        throw error;
      }
    },
    close: () => client.close(),
  };
}
