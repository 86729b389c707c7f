import { setImmediate, setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { type Client, createClient, type InValue, type ResultSet, type Transaction } from "@libsql/client/sqlite3";
import { codeOf } from "@x/common";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";
import { sqliteDialect } from "./dialect";
import type { Database } from "./sql";

/** The driver's own wait blocks the thread, so it is short, and repeated from the event loop. */
const busyWaitMs = 250;
const busyDeadlineMs = 60_000;
/** Statements and their bound values are freed only when the event loop turns. */
const yieldEveryMs = 50;
const pragmas = "pragma synchronous = normal; pragma cache_size = -32768; pragma journal_size_limit = 1048576;";

const isBusy = (error: unknown) => codeOf(error)?.startsWith("SQLITE_BUSY") === true;

function toResult<Row>({ columns, rows, rowsAffected }: ResultSet): QueryResult<Row> {
  const plainRows = rows.map((row) => {
    const plain: Record<string, unknown> = {};
    columns.forEach((column, at) => {
      const value = row[at];
      plain[column] = value instanceof ArrayBuffer ? new Uint8Array(value) : value;
    });
    return plain as Row;
  });
  return { rows: plainRows, numAffectedRows: BigInt(rowsAffected) };
}

/** Single-connection clients, so that every connection has the pragmas and a busy one can be thrown away. */
class Clients {
  readonly #idle: Client[] = [];
  #closed = false;
  #lastYield = performance.now();
  #turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly connect: () => Client) {}

  /** Runs `use` on a client, which stays out of the pool until it is given back. */
  async borrow<Result>(use: (client: Client) => Promise<Result>): Promise<[Result, Client]> {
    const deadline = Date.now() + busyDeadlineMs;
    for (;;) {
      const reused = this.#idle.pop();
      const client = reused ?? this.connect();
      try {
        if (!reused) await client.executeMultiple(pragmas);
        return [await use(client), client];
      } catch (error) {
        // After SQLITE_BUSY a connection reports its next write as done and never commits it.
        if (isBusy(error) || !reused) client.close();
        else this.giveBack(client);
        if (!isBusy(error) || Date.now() > deadline) throw error;
        await setTimeout(10);
      }
    }
  }

  giveBack(client: Client): void {
    if (this.#closed) client.close();
    else this.#idle.push(client);
  }

  /** Statements outside a transaction take turns, so one connection serves them all. */
  takeTurn(use: (client: Client) => Promise<ResultSet>): Promise<ResultSet> {
    const run = async () => {
      const [result, client] = await this.borrow(use);
      this.giveBack(client);
      return result;
    };
    const result = this.#turn.then(run, run);
    this.#turn = result;
    return result;
  }

  async breathe(): Promise<void> {
    if (performance.now() - this.#lastYield < yieldEveryMs) return;
    await setImmediate();
    this.#lastYield = performance.now();
  }

  /** A client that is lent is closed when it comes back. */
  close(): void {
    this.#closed = true;
    for (const client of this.#idle.splice(0)) client.close();
  }
}

type Statement = { sql: string; args: InValue[] };
/** How a statement outside a snapshot is run. */
type Execute = (client: Client, statement: Statement) => Promise<ResultSet>;

/** SQLite's write lock is held from the check to the commit, so no other writer can come between them. */
async function executeFenced(client: Client, statement: Statement, check: () => void): Promise<ResultSet> {
  const transaction = await client.transaction("write");
  try {
    check();
    const result = await transaction.execute(statement);
    await transaction.commit();
    return result;
  } finally {
    transaction.close();
  }
}

class Connection implements DatabaseConnection {
  #snapshot: [Transaction, Client] | undefined;

  constructor(
    private readonly clients: Clients,
    private readonly execute: Execute,
  ) {}

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    await this.clients.breathe();
    const statement = { sql, args: parameters as InValue[] };
    if (this.#snapshot) return toResult(await this.#snapshot[0].execute(statement));
    return toResult(await this.clients.takeTurn((client) => this.execute(client, statement)));
  }

  streamQuery(): never {
    throw new Error("libSQL results cannot be streamed; read them in pages.");
  }

  async begin(): Promise<void> {
    this.#snapshot = await this.clients.borrow(async (client) => {
      const transaction = await client.transaction("deferred");
      try {
        // SQLite takes its snapshot at the first read.
        await transaction.execute("pragma schema_version");
        return transaction;
      } catch (error) {
        transaction.close();
        throw error;
      }
    });
  }

  async end(how: "commit" | "rollback"): Promise<void> {
    if (!this.#snapshot) return;
    const [transaction, client] = this.#snapshot;
    this.#snapshot = undefined;
    await transaction[how]().catch((error: unknown) => {
      client.close();
      throw error;
    });
    this.clients.giveBack(client);
  }
}

function databaseOver(clients: Clients, execute: Execute): Database {
  const driver: Driver = {
    init: async () => {},
    acquireConnection: async () => new Connection(clients, execute),
    beginTransaction: (connection: Connection) => connection.begin(),
    commitTransaction: (connection: Connection) => connection.end("commit"),
    rollbackTransaction: (connection: Connection) => connection.end("rollback"),
    releaseConnection: async () => {},
    destroy: async () => clients.close(),
  };
  const kysely = new Kysely<Record<never, never>>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    },
  });
  return { kysely, dialect: sqliteDialect };
}

export interface LibsqlDatabase extends Database {
  /** The same database, where each statement takes effect only if `check` does not throw. */
  fenced(check: () => void): Database;
}

/**
 * Opens a libSQL file, or a private database in memory. A transaction is a read snapshot on a connection of its
 * own, so it needs a file; writes commit statement by statement.
 *
 * Connections are opened by path when they are needed, and by then the path may name another file. `assertSameFile`
 * is therefore called before and after each is opened, and before each statement outside a snapshot.
 */
export function openLibsql(file?: string, assertSameFile = () => {}): LibsqlDatabase {
  const url = file === undefined ? ":memory:" : pathToFileURL(file).href;
  const clients = new Clients(() => {
    assertSameFile();
    const client = createClient({ url, concurrency: 1, timeout: busyWaitMs });
    try {
      assertSameFile();
      return client;
    } catch (error) {
      client.close();
      throw error;
    }
  });
  const database = databaseOver(clients, (client, statement) => {
    assertSameFile();
    return client.execute(statement);
  });
  const fenced = (check: () => void) =>
    databaseOver(clients, (client, statement) =>
      executeFenced(client, statement, () => {
        assertSameFile();
        check();
      }),
    );
  return { ...database, fenced };
}

/**
 * Opens a file for reading without writing anything, not even SQLite's shared-memory file. It takes no lock and
 * ignores the log, so the caller must make sure that the log is empty and that the file does not change.
 */
export async function openImmutable(file: string): Promise<Database> {
  const database = openLibsql();
  await database.kysely.executeQuery(CompiledQuery.raw("attach ? as stored", [`${pathToFileURL(file)}?immutable=1`]));
  return database;
}
