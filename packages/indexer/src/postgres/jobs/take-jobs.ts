import { messageOf, notify } from "@x/common";
import type { WorkerOptions } from "../../model/options";
import { createThreadPool } from "../../prepare/thread-pool";
import { Pool } from "../pool";
import { embedding, embeddingQueue, parsing, parsingQueue, workerLabel } from "./handlers";
import { JobQueue, jobSchema } from "./job-queue";
import { type JobHandler, serve } from "./serve";

export async function takeJobs({ url, embedder, signal, onEvent }: WorkerOptions) {
  const queues = [parsingQueue(), ...(embedder ? [embeddingQueue(embedder)] : [])];
  const pool = await Pool.open({ url, schema: jobSchema, label: [workerLabel, ...queues].join(" ") });
  const threads = createThreadPool();
  const failed = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failed.signal]) : failed.signal;
  stop.addEventListener("abort", () => pool.stopWaiting());
  const jobs = { parsing: 0, embedding: 0 };
  const onLost = (error: unknown) =>
    notify({ onEvent }, { code: "connection_lost", message: `${messageOf(error)} Still trying.` });

  async function work<Input, Output>(kind: keyof typeof jobs, handler: JobHandler<Input, Output>): Promise<void> {
    const jobQueue = await JobQueue.open(pool, handler.queue);
    notify({ onEvent }, { code: "worker_ready", message: `Worker ${pool.id} is waiting for ${kind} jobs.` });
    const onJob = () => {
      jobs[kind]++;
      onEvent?.({ type: "progress", code: "jobs_done", step: "Jobs done", done: jobs.parsing + jobs.embedding });
    };
    await serve(jobQueue, handler, { signal: stop, onJob, onLost }).finally(() => jobQueue.close());
  }

  const running = [work("parsing", parsing(threads)), ...(embedder ? [work("embedding", embedding(embedder))] : [])];
  await Promise.all(running.map((loop) => loop.catch((error: unknown) => failed.abort(error))));
  await Promise.all([threads.close(), pool.close()]);
  if (!signal?.aborted) failed.signal.throwIfAborted();
  return jobs;
}
