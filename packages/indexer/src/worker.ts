/** A thread that prepares files. If it is started with the outlines of all files, it resolves references instead. */
import { parentPort, workerData } from "node:worker_threads";
import { CairnError } from "@x/common";
import { createBatchResolver } from "@x/graph/internal";
import { prepareFiles } from "./prepare/prepare-files";
import type { PrepareJob } from "./prepare/preparer";
import type { WorkerReply } from "./prepare/thread-pool";

async function prepare(job: PrepareJob): Promise<WorkerReply> {
  try {
    return { files: await prepareFiles(job) };
  } catch (error) {
    if (error instanceof CairnError) return { code: error.code, message: error.message, advice: error.advice };
    throw error;
  }
}

const answer = workerData ? createBatchResolver(workerData) : prepare;

// Jobs are answered in the order in which they came, so the pool knows which one a crash belongs to.
let last = Promise.resolve();
parentPort?.on("message", (job) => {
  last = last.then(async () => parentPort?.postMessage(await answer(job)));
});
