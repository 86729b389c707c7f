import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { CustomTypesConfig, Pool as DriverPool, PoolClient, QueryResult } from "pg";
import { explainError, importPeer, isLostConnection, secretsOf } from "./errors";
import { isBehindPooler, refuseSharedSessions, requireMark } from "./pooler";

const maxConnections = 20;
const connectTimeoutMs = 15_000;
/** How long a server that has answered before is waited for. One that never has is reported at once. */
const reconnectForMs = 30_000;

export interface PoolOptions {
  url: string;
  /** Put first on the search path, so that the stores' SQL needs no schema names. */
  schema: string;
  /** Begins the `application_name`, by which other processes see that this one is alive. */
  label?: string;
}

/** The stores expect numbers and plain byte arrays, as libSQL gives them. */
function parsers({ builtins, getTypeParser }: typeof import("pg").types): CustomTypesConfig {
  const toBytes = (hex: string) => {
    const bytes = new Uint8Array((hex.length - 2) / 2);
    Buffer.from(bytes.buffer).write(hex.slice(2), "hex");
    return bytes;
  };
  const own = new Map<number, (text: string) => unknown>([
    [builtins.INT8, Number],
    [builtins.NUMERIC, Number],
    [builtins.BYTEA, toBytes],
  ]);
  return { getTypeParser: (oid: number) => own.get(oid) ?? getTypeParser(oid) };
}

/**
 * The driver verifies the certificate in these modes, but warns that its next version will not. Naming the mode that is
 * meant keeps the check, and the warning away.
 */
const withVerifiedTls = (url: string) =>
  /[?&]uselibpqcompat=/.test(url)
    ? url
    : url.replace(/([?&]sslmode=)(prefer|require|verify-ca)(?=&|$)/, "$1verify-full");

/** Connections to one server. Nothing that it throws holds the address. */
export class Pool {
  readonly id = randomUUID().slice(0, 8);
  /** The `application_name` of its connections. */
  readonly name: string;
  readonly #ready = new WeakSet<PoolClient>();
  /** The mark of each session that is behind a pooler. */
  readonly #marks = new WeakMap<PoolClient, string>();
  readonly #closing = new AbortController();
  #hasConnected = false;

  private constructor(
    private readonly pool: DriverPool,
    private readonly schema: string,
    private readonly secrets: string[],
    label: string,
  ) {
    this.name = `${label} ${this.id}`;
  }

  static async open({ url, schema, label = "cairn" }: PoolOptions): Promise<Pool> {
    const secrets = secretsOf(url);
    const { default: pg } = await importPeer("pg", () => import("pg"));
    const pool = new pg.Pool({
      connectionString: withVerifiedTls(url),
      types: parsers(pg.types),
      max: maxConnections,
      connectionTimeoutMillis: connectTimeoutMs,
      keepAlive: true,
      keepAliveInitialDelayMillis: 15_000,
      allowExitOnIdle: true,
    });
    // A connection that breaks while idle would otherwise end the process. Its next statement fails instead.
    pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
    return new Pool(pool, schema, secrets, label);
  }

  explain(error: unknown) {
    return explainError(error, this.secrets);
  }

  /** Waits for a server that is restarting. */
  async connect(): Promise<PoolClient> {
    const deadline = Date.now() + (this.#hasConnected ? reconnectForMs : 0);
    for (let waitMs = 50; ; waitMs = Math.min(waitMs * 2, 1000)) {
      try {
        return await this.#connectOnce();
      } catch (cause) {
        const error = this.explain(cause);
        if (!isLostConnection(error) || Date.now() >= deadline) throw error;
      }
      await setTimeout(waitMs, undefined, { signal: this.#closing.signal });
    }
  }

  /** Runs a statement. Behind a pooler, it first proves that the session is still the one that was set up. */
  async query(client: PoolClient, text: string, values: unknown[], inTransaction: boolean): Promise<QueryResult> {
    const mark = this.#marks.get(client);
    if (!mark || inTransaction) return client.query(text, values);
    const begins = text.startsWith("begin ");
    const begun = await client.query(begins ? text : "begin");
    try {
      await requireMark(client, mark);
      if (begins) return begun;
      const result = await client.query(text, values);
      await client.query("commit");
      return result;
    } catch (error) {
      await client.query("rollback").catch(() => {});
      throw error;
    }
  }

  /** Ends the waits for a server that is away, so that those who hold connections can finish. */
  stopWaiting(): void {
    this.#closing.abort();
  }

  async close(): Promise<void> {
    this.stopWaiting();
    if (!this.pool.ending) await this.pool.end();
  }

  async #connectOnce(): Promise<PoolClient> {
    const client = await this.pool.connect();
    if (this.#ready.has(client)) return client;
    try {
      const mark = randomUUID();
      if (await isBehindPooler(client)) {
        this.#marks.set(client, mark);
        if (!this.#hasConnected) {
          const second = await this.pool.connect();
          await refuseSharedSessions(client, second).finally(() => second.release());
        }
      }
      // Keep-alives make the server drop the writer's lock about a minute after its machine vanishes.
      await client.query(
        `select set_config('search_path', concat_ws(',', $1::text, nullif(current_setting('search_path'), '')), false),
           set_config('application_name', $2, false), set_config('jit', 'off', false),
           set_config('bytea_output', 'hex', false), set_config('tcp_keepalives_idle', '30', false),
           set_config('tcp_keepalives_interval', '10', false), set_config('tcp_keepalives_count', '3', false),
           set_config('cairn.session', $3, false)`,
        [this.schema, this.name, mark],
      );
    } catch (error) {
      client.release(true);
      throw error;
    }
    this.#ready.add(client);
    this.#hasConnected = true;
    return client;
  }
}
