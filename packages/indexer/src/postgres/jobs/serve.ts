import { setTimeout } from "node:timers/promises";
import { CairnError, type ErrorCode, messageOf } from "@x/common";
import { isLostConnection } from "../errors";
import type { JobQueue } from "./job-queue";

/** A kind of job, and how this process does one. Only processes whose results would be equal share a queue. */
export interface JobHandler<Input, Output> {
  queue: string;
  concurrency: number;
  run(input: Input): Promise<Output>;
}

export type Reply<Output> = { output: Output } | { code: ErrorCode; message: string; retryAfterMs?: number };

const pollMs = { busy: 10, idle: 500 };

async function reply<Input, Output>(handler: JobHandler<Input, Output>, input: Input): Promise<Reply<Output>> {
  try {
    return { output: await handler.run(input) };
  } catch (error) {
    if (!(error instanceof CairnError)) return { code: "worker_failed", message: messageOf(error) };
    return { code: error.code, message: error.message, retryAfterMs: error.retryAfterMs };
  }
}

/** Takes jobs until `signal` aborts, then finishes those that it has taken. While the server is away, it keeps trying. */
export async function serve<Input, Output>(
  jobQueue: JobQueue,
  handler: JobHandler<Input, Output>,
  { signal, onJob, onLost }: { signal: AbortSignal; onJob?(): void; onLost?(error: unknown): void },
): Promise<void> {
  const lane = async () => {
    for (let waitMs = pollMs.busy; !signal.aborted; ) {
      const worked = await jobQueue
        .runNext((input: Input) => reply(handler, input))
        .catch((error: unknown) => {
          if (signal.aborted) return;
          if (!isLostConnection(error)) throw error;
          onLost?.(error);
        });
      if (worked) onJob?.();
      else await setTimeout(waitMs, undefined, { signal }).catch(() => {});
      waitMs = worked ? pollMs.busy : Math.min(waitMs * 1.5, pollMs.idle);
    }
  };
  await Promise.all(Array.from({ length: handler.concurrency }, lane));
}
