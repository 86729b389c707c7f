import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { CustomTypesConfig, Pool as DriverPool, PoolClient } from "pg";
import { explainError, importPeer, isLostConnection, secretsOf } from "./errors";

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

/** Connections to one server. Nothing that it throws holds the address. */
export class Pool {
  readonly id = randomUUID().slice(0, 8);
  /** The `application_name` of its connections. */
  readonly name: string;
  readonly #ready = new WeakSet<PoolClient>();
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
      connectionString: url,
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
      // Keep-alives make the server drop the writer's lock about a minute after its machine vanishes.
      await client.query(
        `select set_config('search_path', concat_ws(',', $1::text, nullif(current_setting('search_path'), '')), false),
           set_config('application_name', $2, false), set_config('jit', 'off', false),
           set_config('bytea_output', 'hex', false), set_config('tcp_keepalives_idle', '30', false),
           set_config('tcp_keepalives_interval', '10', false), set_config('tcp_keepalives_count', '3', false)`,
        [this.schema, this.name],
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
