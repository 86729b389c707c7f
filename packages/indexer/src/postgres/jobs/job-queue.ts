import { randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import type { Database } from "@x/storage/sql";
import { CompiledQuery, sql } from "kysely";
import type PgBoss from "pg-boss";
import { pooledDatabase } from "../connection";
import { importPeer } from "../errors";
import type { Pool } from "../pool";
import { withSchemaLock } from "../repository";

/** No repository's schema can have this name. */
export const jobSchema = "cairnjobs";
/** A job whose worker hangs is given to another after this long, and so are two more attempts. */
export const jobLimits = { expireInSeconds: 120, retryLimit: 2 };

const payloads = sql.table(`${jobSchema}.payloads`);

type Tables = {
  payloads: { id: string; input: Uint8Array | null; output: Uint8Array | null; worker: string | null };
};
const tablesOf = (kysely: Database["kysely"]) => kysely.withTables<Tables>().withSchema(jobSchema);

const asBossDatabase = (kysely: Database["kysely"]): PgBoss.Db => ({
  executeSql: (text, values) => kysely.executeQuery(CompiledQuery.raw(text, values)),
});

export interface JobState {
  id: string;
  output: Uint8Array | null;
  /** The worker that took it has no connection any more. */
  orphaned: boolean;
}

/**
 * One pg-boss queue. pg-boss decides who runs a job, and when it is run again. A job's input and output are large
 * and binary, so they lie beside it in a table that is not logged: whoever posted a lost job does it again.
 */
export class JobQueue {
  private constructor(
    private readonly boss: PgBoss,
    private readonly kysely: Database["kysely"],
    private readonly queue: string,
    private readonly self: string,
  ) {}

  static async open(pool: Pool, queue: string): Promise<JobQueue> {
    const { default: Boss } = await importPeer("pg-boss", () => import("pg-boss"));
    const database = pooledDatabase(pool);
    const db = asBossDatabase(database.kysely);
    const boss = new Boss({ db, schema: jobSchema, supervise: false, schedule: false });
    await withSchemaLock(database, async (transaction) => {
      await boss.start();
      await boss.createQueue(queue);
      await sql`create unlogged table if not exists ${payloads} (
        id uuid primary key, input bytea, output bytea, worker text, posted timestamptz not null default now())`.execute(
        transaction,
      );
      await sql`delete from ${payloads} where posted < now() - interval '1 hour'`.execute(transaction);
    });
    return new JobQueue(boss, database.kysely, queue, pool.name);
  }

  async post(input: unknown): Promise<string> {
    const id = randomUUID();
    await tablesOf(this.kysely)
      .insertInto("payloads")
      .values({ id, input: serialize(input) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    await this.boss.send(this.queue, {}, { id, ...jobLimits });
    return id;
  }

  /** Runs one waiting job, if there is any. Running a job twice only writes the same output twice. */
  async runNext<Input>(run: (input: Input) => Promise<unknown>): Promise<boolean> {
    const job = await this.kysely.transaction().execute(async (transaction) => {
      const [next] = await this.boss.fetch(this.queue, { batchSize: 1, db: asBossDatabase(transaction) });
      if (!next) return undefined;
      const row = await tablesOf(transaction)
        .updateTable("payloads")
        .set({ worker: this.self })
        .where("id", "=", next.id)
        .returning("input")
        .executeTakeFirst();
      return { id: next.id, input: row?.input };
    });
    if (!job) return false;
    if (job.input) {
      const output = serialize(await run(deserialize(job.input)));
      await tablesOf(this.kysely)
        .updateTable("payloads")
        .set({ input: null, output })
        .where("id", "=", job.id)
        .execute();
    }
    await this.boss.deleteJob(this.queue, job.id);
    return true;
  }

  /** A job that is not listed has been lost. */
  async states(ids: string[]): Promise<JobState[]> {
    const orphaned = sql<boolean>`
      worker is not null and not exists (select from pg_stat_activity where application_name = worker)`;
    return tablesOf(this.kysely)
      .selectFrom("payloads")
      .select(["id", "output", orphaned.as("orphaned")])
      .where("id", "in", ids)
      .execute();
  }

  /** Has pg-boss offer the jobs again now, rather than when they expire. */
  async requeue(ids: string[]): Promise<void> {
    await tablesOf(this.kysely).updateTable("payloads").set({ worker: null }).where("id", "in", ids).execute();
    await this.boss.fail(this.queue, ids);
  }

  expireOverdue(): Promise<void> {
    return this.boss.expire();
  }

  async remove(ids: string[]): Promise<void> {
    await tablesOf(this.kysely).deleteFrom("payloads").where("id", "in", ids).execute();
    await this.boss.deleteJob(this.queue, ids);
  }

  close(): Promise<void> {
    return this.boss.stop({ graceful: false, close: false });
  }
}
