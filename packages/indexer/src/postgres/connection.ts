import { CairnError } from "@x/common";
import { postgresDialect } from "@x/storage/dialect";
import type { Database } from "@x/storage/sql";
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
} from "kysely";
import type { PoolClient } from "pg";
import { isLostConnection } from "./errors";
import type { Pool } from "./pool";

/** After a restart every pooled connection is stale, and each may fail once before the pool notices. */
const attemptsPerStatement = 24;

/** PostgreSQL's text cannot hold NUL. */
function withoutNul(value: unknown): unknown {
  if (typeof value === "string") return value.replaceAll("\0", "\uFFFD");
  return Array.isArray(value) && typeof value[0] === "string" ? value.map(withoutNul) : value;
}

/** One session on the server, taken from the pool at its first statement. Statements take turns. */
export class Connection implements DatabaseConnection {
  #client: PoolClient | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #depth = 0;
  #ended: unknown;

  /** A `pinned` session holds a lock, so it must fail rather than carry on in a new session. */
  constructor(
    private readonly pool: Pool,
    private readonly pinned = false,
  ) {}

  executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    return this.query(sql, parameters);
  }

  query<Row>(text: string, values: readonly unknown[] = []): Promise<QueryResult<Row>> {
    const result = this.#turn.then(() => this.#run<Row>(text, values.map(withoutNul)));
    this.#turn = result.catch(() => {});
    return result;
  }

  streamQuery(): never {
    throw new Error("Results are not streamed; read them in pages.");
  }

  /** A transaction inside another joins it. */
  async begin(mode = ""): Promise<void> {
    if (this.#depth === 0) await this.query(`begin ${mode}`);
    this.#depth++;
  }

  async end(how: "commit" | "rollback"): Promise<void> {
    const ending = this.#depth === 1 ? this.query(how) : Promise.resolve();
    // A session that is gone has rolled back already.
    await (how === "rollback" ? ending.catch(() => {}) : ending).finally(() => this.#depth--);
  }

  async release(): Promise<void> {
    await this.#turn;
    this.#ended ??= new CairnError("invalid_input", "This snapshot or lock has ended. Read the index again.");
    this.#client?.release(this.#depth > 0);
    this.#client = undefined;
  }

  async #run<Row>(text: string, values: unknown[]): Promise<QueryResult<Row>> {
    for (let attempt = 1; ; attempt++) {
      if (this.#ended) throw this.#ended;
      const holdsState = this.#client !== undefined && (this.pinned || this.#depth > 0);
      this.#client ??= await this.pool.connect();
      try {
        const { rows = [], rowCount } = await this.pool.query(this.#client, text, values, this.#depth > 0);
        return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
      } catch (cause) {
        const error = this.pool.explain(cause);
        if (!isLostConnection(error)) throw error;
        this.#client.release(true);
        this.#client = undefined;
        if (holdsState || attempt === attemptsPerStatement) this.#ended = error;
      }
    }
  }
}

export type Session = DatabaseConnection & Pick<Connection, "begin" | "end">;

export function databaseOver<Held extends Session>(
  acquire: () => Held,
  release?: (held: Held) => Promise<void>,
): Database {
  const driver: Driver = {
    init: async () => {},
    acquireConnection: async () => acquire(),
    beginTransaction: (session: Held) => session.begin(),
    commitTransaction: (session: Held) => session.end("commit"),
    rollbackTransaction: (session: Held) => session.end("rollback"),
    releaseConnection: async (session: Held) => release?.(session),
    destroy: async () => {},
  };
  const kysely = new Kysely<Record<never, never>>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new PostgresAdapter(),
      createQueryCompiler: () => new PostgresQueryCompiler(),
      createIntrospector: (db) => new PostgresIntrospector(db),
    },
  });
  return { kysely, dialect: postgresDialect };
}

/** A statement outside a transaction is sent again when its connection is lost, so it must be idempotent. */
export const pooledDatabase = (pool: Pool): Database =>
  databaseOver(
    () => new Connection(pool),
    (connection) => connection.release(),
  );
