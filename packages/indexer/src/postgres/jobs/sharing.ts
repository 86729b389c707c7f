import { decodeText } from "@x/chunker";
import { messageOf, notify, type TaskOptions, unlessAborted } from "@x/common";
import type { Embedder } from "@x/search";
import { sql } from "kysely";
import type { SharedEmbedder } from "../../generations/backend";
import type { PrepareJob, Preparer } from "../../prepare/preparer";
import { isPrivateKey, maskSecrets } from "../../prepare/secrets";
import { createThreadPool } from "../../prepare/thread-pool";
import { pooledDatabase } from "../connection";
import { isLostConnection } from "../errors";
import type { Pool } from "../pool";
import { Dispatcher } from "./dispatcher";
import { embedding, embeddingQueue, parsing, parsingQueue, workerLabel } from "./handlers";
import { JobQueue } from "./job-queue";

/** Jobs under way for each process that takes them. The cap bounds the memory that they hold here. */
const jobsInFlight = (workers: number) => Math.min((workers + 1) * 4, 64);

/** The queue, when a worker is serving it. Without one, nothing is posted and pg-boss is not needed. */
async function joinWorkers(pool: Pool, queue: string, work: string, task: TaskOptions) {
  const { rows } = await sql<{ name: string }>`
    select distinct application_name as name from pg_stat_activity
    where datname = current_database() and starts_with(application_name, ${workerLabel})`.execute(
    pooledDatabase(pool).kysely,
  );
  const workers = rows.filter(({ name }) => name.includes(queue)).length;
  const decline = (reason: string) =>
    void notify(task, { code: "work_not_shared", message: `No worker shares the ${work}: ${reason}` });
  if (rows.length === 0) return undefined;
  if (workers === 0) return decline("those that are running have another version of Cairn, or another model.");
  try {
    return { jobQueue: await JobQueue.open(pool, queue), workers };
  } catch (error) {
    if (isLostConnection(error)) throw error;
    return decline(messageOf(error));
  }
}

function holdsSecret({ bytes }: PrepareJob["sources"][number]): boolean {
  const text = decodeText(bytes)?.text;
  // Binary files are never indexed, and may hold anything.
  return text === undefined || isPrivateKey(text) || maskSecrets(text) !== text;
}

export async function shareParsing(pool: Pool, task: TaskOptions): Promise<Preparer | undefined> {
  const joined = await joinWorkers(pool, parsingQueue(), "parsing", task);
  if (!joined) return undefined;
  const threads = createThreadPool();
  const dispatcher = new Dispatcher(joined.jobQueue, parsing(threads));
  return {
    concurrency: jobsInFlight(joined.workers),
    async prepare({ sources, chunking, frameworks }) {
      // Added grammars are files on this machine, workers take no rules from the queue, and keys are masked before anything reaches the database.
      const kept = chunking.grammars?.length || frameworks?.length ? sources : sources.filter(holdsSecret);
      const sent = sources.filter((source) => !kept.includes(source));
      const [here, there] = await Promise.all([
        kept.length > 0 ? threads.prepare({ sources: kept, chunking, frameworks }) : [],
        sent.length > 0 ? dispatcher.run({ sources: sent, chunking }) : [],
      ]);
      return sources.flatMap((source) => (kept.includes(source) ? here : there).splice(0, 1));
    },
    async close() {
      await dispatcher.close();
      await threads.close();
    },
  };
}

/** The same model, run by whichever process takes the job. Batching, waiting and storing stay with the caller. */
export async function shareEmbedding(
  pool: Pool,
  embedder: Embedder,
  task: TaskOptions,
): Promise<SharedEmbedder | undefined> {
  const joined = await joinWorkers(pool, embeddingQueue(embedder), "embedding", task);
  if (!joined) return undefined;
  const dispatcher = new Dispatcher(joined.jobQueue, embedding(embedder));
  const { id, local, limits } = embedder;
  return {
    id,
    local,
    // More machines make a local model faster. A service's limit holds for all of them together.
    limits: local ? { ...limits, concurrency: jobsInFlight(joined.workers) } : limits,
    embed: (texts, { signal }) => unlessAborted(dispatcher.run(texts), signal),
    close: () => dispatcher.close(),
  };
}
