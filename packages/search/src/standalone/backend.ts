// Where a standalone index lives, and how its readers are kept from seeing half of a change.
import { accessSync, constants, mkdirSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { CairnError, codeOf, messageOf } from "@x/common";
import { openLibsql } from "@x/storage/libsql";
import type { Database } from "@x/storage/sql";
import { sql } from "kysely";
import { bringUpToDate, collect, type Head, isCurrent, readHead } from "./tables";

type Use<Result> = (database: Database, head: Head) => Promise<Result>;

export interface Backend {
  /** For vectors, which stand outside generations. */
  database: Database;
  read<Result>(use: Use<Result>): Promise<Result>;
  /** Calls come one at a time. */
  write<Result>(use: Use<Result>, signal?: AbortSignal): Promise<Result>;
  /** Called after writing, to leave the index whole in its one file. */
  flush(): Promise<void>;
  /** Gives a failure of the database its code. */
  explain(error: unknown): unknown;
}

const writerWaitMs = 60_000;

/** A database in memory has no snapshots, so the rows of older generations are deleted only when nobody is reading. */
export function memoryBackend(): Backend {
  const database = openLibsql();
  let published: Head | undefined;
  let readers = 0;
  return {
    database,
    async read(use) {
      published ??= await bringUpToDate(database);
      readers++;
      return use(database, published).finally(() => readers--);
    },
    async write(use) {
      const result = await use(database, published ?? (await bringUpToDate(database)));
      published = await bringUpToDate(database);
      if (readers === 0) await collect(database, published.generation);
      return result;
    },
    flush: async () => {},
    explain: (error) => error,
  };
}

const inTransaction = <Result>({ kysely, dialect }: Database, use: (database: Database) => Promise<Result>) =>
  kysely.transaction().execute((transaction) => use({ kysely: transaction, dialect }));

const pragma = async ({ kysely }: Database, statement: string) =>
  Object.values((await sql.raw<object>(`pragma ${statement}`).execute(kysely)).rows[0] ?? {});

function explain(cause: unknown, file: string): unknown {
  const code = codeOf(cause) ?? "";
  const details = { value: file, cause };
  if (code.startsWith("SQLITE_NOTADB")) {
    return new CairnError("invalid_input", `${file} is not a search index. Name another file.`, details);
  }
  if (code.startsWith("SQLITE_BUSY")) {
    return new CairnError(
      "index_busy",
      `Another program has been writing to ${file} for a minute. Try again.`,
      details,
    );
  }
  if (code.startsWith("SQLITE_CORRUPT")) {
    return new CairnError(
      "storage_failed",
      `${file} is damaged. Restore it, or delete it and add the documents again.`,
      details,
    );
  }
  return code.startsWith("SQLITE_") ? unusable(cause, file) : cause;
}

function unusable(cause: unknown, file: string): CairnError {
  const message = `${file} could not be used (${messageOf(cause)}). Check its path, its permissions and the free space.`;
  return new CairnError("storage_failed", message, { value: file, cause });
}

/**
 * A change is one transaction, so a process that is killed leaves the last whole index, and SQLite's own lock makes
 * the writers of several processes take turns. A query is a snapshot.
 */
export function fileBackend(given: string): Backend {
  const file = resolve(given);
  try {
    mkdirSync(dirname(file), { recursive: true });
    // The driver's own failures to open a file have no code. Opening it here would drop the locks that SQLite holds on it.
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new Error("it is a folder");
    accessSync(stats ? file : dirname(file), constants.R_OK | constants.W_OK);
  } catch (cause) {
    throw unusable(cause, file);
  }
  const database = openLibsql(file);

  async function write<Result>(use: Use<Result>, signal?: AbortSignal): Promise<Result> {
    for (const deadline = Date.now() + writerWaitMs; ; await setTimeout(25)) {
      signal?.throwIfAborted();
      // A connection that has once been refused the lock loses its next write, so each try has a new one.
      const own = openLibsql(file);
      try {
        return await inTransaction(own, async (transaction) => {
          const result = await use(transaction, await bringUpToDate(transaction));
          await collect(transaction, (await bringUpToDate(transaction)).generation);
          return result;
        });
      } catch (error) {
        if (!codeOf(error)?.startsWith("SQLITE_BUSY") || Date.now() > deadline) throw error;
      } finally {
        await own.kysely.destroy();
      }
    }
  }

  async function read<Result>(use: Use<Result>): Promise<Result> {
    const answer = await inTransaction(database, async (snapshot) => {
      const head = await readHead(snapshot);
      return isCurrent(head) ? { result: await use(snapshot, head) } : undefined;
    });
    if (answer) return answer.result;
    // The file is new, or another version has written it.
    await pragma(database, "auto_vacuum = full");
    await pragma(database, "journal_mode = wal");
    await write(async () => {});
    return read(use);
  }

  return {
    database,
    read,
    write,
    async flush() {
      // Truncating waits for readers, so it is tried only when none of them needs the log.
      const [, logged, copied] = await pragma(database, "wal_checkpoint(passive)");
      if (logged === copied) await pragma(database, "wal_checkpoint(truncate)");
    },
    explain: (error) => explain(error, file),
  };
}
