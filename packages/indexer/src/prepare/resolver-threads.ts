import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { CairnError, messageOf } from "@x/common";
import type { ResolveBatch, ResolvedTask, ResolverThreads, SharedOutlines } from "@x/graph/internal";
import { workerScript } from "../worker-script";

/** Each thread has to compile the resolver for itself, so it needs this many bytes of packed bodies to pay its way. */
const minBytesPerThread = 2_000_000;
/** Beyond this the one writer is the limit, and more threads only cost memory. */
const maxThreads = 4;
/** V8 lets a heap grow fourfold between collections if its limit is 2 GB or more, and only twofold below that. */
const resourceLimits = { maxOldGenerationSizeMb: 2000, maxYoungGenerationSizeMb: 96 };

function startThread(outlines: SharedOutlines, script: URL): { resolve: ResolveBatch; worker: Worker } {
  const worker = new Worker(script, { execArgv: [], resourceLimits, workerData: outlines });
  const waiting: { resolve(tasks: ResolvedTask[]): void; reject(error: Error): void }[] = [];
  let failure: Error | undefined;
  const fail = (cause: unknown) => {
    const advice = "The index is unchanged. Check free memory, or reinstall Cairn.";
    failure ??= new CairnError("worker_failed", `Resolving references failed: ${messageOf(cause)}. ${advice}`, {
      cause,
    });
    for (const { reject } of waiting.splice(0)) reject(failure);
  };
  worker.on("message", (resolved: ResolvedTask[]) => waiting.shift()?.resolve(resolved));
  worker.on("error", fail);
  worker.on("exit", (code) => fail(`its thread exited with status ${code}`));
  return {
    worker,
    resolve: (tasks) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        waiting.push({ resolve, reject });
        worker.postMessage(tasks);
      }),
  };
}

export function createResolverThreads(outlines: SharedOutlines, count: number, script = workerScript): ResolverThreads {
  const threads = Array.from({ length: count }, () => startThread(outlines, script));
  return {
    resolvers: threads.map(({ resolve }) => resolve),
    close: async () => void (await Promise.all(threads.map(({ worker }) => worker.terminate()))),
  };
}

/** Starts threads that resolve references, if there is enough work for more than one. */
export function startResolvers(outlines: SharedOutlines, bytes: number): ResolverThreads | undefined {
  const count = Math.min(availableParallelism(), maxThreads, Math.floor(bytes / minBytesPerThread));
  return count > 1 ? createResolverThreads(outlines, count) : undefined;
}
