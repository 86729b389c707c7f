import { messageOf } from "@x/common";
import { createThreadPool } from "../../prepare/thread-pool";
import type { WorkerOptions } from "../../run-worker";
import { Pool } from "../pool";
import { Board, jobSchema } from "./board";
import { serve, type Trade } from "./serve";
import { embedding, embeddingQueue, parsing, parsingQueue, workerLabel } from "./trades";

export async function takeJobs({ url, embedder, signal, onEvent }: WorkerOptions) {
  const queues = [parsingQueue(), ...(embedder ? [embeddingQueue(embedder)] : [])];
  const pool = await Pool.open({ url, schema: jobSchema, label: [workerLabel, ...queues].join(" ") });
  const threads = createThreadPool();
  const failed = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failed.signal]) : failed.signal;
  stop.addEventListener("abort", () => pool.stopWaiting());
  const jobs = { parsing: 0, embedding: 0 };
  const onLost = (error: unknown) => onEvent?.({ type: "notice", message: `${messageOf(error)} Still trying.` });

  async function work<Input, Output>(kind: keyof typeof jobs, trade: Trade<Input, Output>): Promise<void> {
    const board = await Board.open(pool, trade.queue);
    onEvent?.({ type: "notice", message: `Worker ${pool.id} is waiting for ${kind} jobs.` });
    const onJob = () => {
      jobs[kind]++;
      onEvent?.({ type: "progress", step: "Jobs done", done: jobs.parsing + jobs.embedding });
    };
    await serve(board, trade, { signal: stop, onJob, onLost }).finally(() => board.close());
  }

  const running = [work("parsing", parsing(threads)), ...(embedder ? [work("embedding", embedding(embedder))] : [])];
  await Promise.all(running.map((loop) => loop.catch((error: unknown) => failed.abort(error))));
  await Promise.all([threads.close(), pool.close()]);
  if (!signal?.aborted) failed.signal.throwIfAborted();
  return jobs;
}
