import { CairnError } from "@x/common";
import type { Database } from "@x/storage/sql";
import type { CompiledQuery } from "kysely";
import { type Head, readHead } from "../generations/head";
import { Connection, databaseOver, type Session } from "./connection";
import { isLostConnection } from "./errors";
import type { Pool } from "./pool";

const reconnections = 3;

interface Reading {
  connection: Connection;
  head: Head | undefined;
}

async function finish({ connection }: Pick<Reading, "connection">): Promise<void> {
  await connection.end("rollback");
  await connection.release();
}

async function start(pool: Pool): Promise<Reading> {
  for (let attempt = 0; ; attempt++) {
    const connection = new Connection(pool);
    let begun = false;
    try {
      await connection.begin("isolation level repeatable read, read only");
      begun = true;
      return { connection, head: await readHead(databaseOver(() => connection)) };
    } catch (error) {
      await finish({ connection });
      if (!begun || !isLostConnection(error) || attempt === reconnections) throw error;
    }
  }
}

/** A new transaction can stand in for a lost one as long as the same generation is published. */
async function resume(pool: Pool, lost: Reading): Promise<Reading> {
  await finish(lost);
  const reading = await start(pool);
  if (reading.head?.identity === lost.head?.identity && reading.head?.generation === lost.head?.generation) {
    return reading;
  }
  await finish(reading);
  const message = "The connection to PostgreSQL was lost during the query, and the index changed meanwhile. Ask again.";
  throw new CairnError("storage_failed", message);
}

/** Lends a read-only, repeatable-read transaction that survives a restart of the server. */
export async function withSnapshot<Result>(
  pool: Pool,
  use: (database: Database, head: Head | undefined) => Promise<Result>,
): Promise<Result> {
  let current = start(pool);
  const { head } = await current;
  const session: Session = {
    async executeQuery<Row>(query: CompiledQuery) {
      for (let attempt = 0; ; attempt++) {
        const used = current;
        const reading = await used;
        try {
          return await reading.connection.executeQuery<Row>(query);
        } catch (error) {
          if (!isLostConnection(error) || attempt === reconnections) throw error;
          if (current === used) current = resume(pool, reading);
        }
      }
    },
    streamQuery: Connection.prototype.streamQuery,
    begin: async () => {},
    end: async () => {},
  };
  try {
    return await use(
      databaseOver(() => session),
      head,
    );
  } finally {
    await current.then(finish, () => {});
  }
}
