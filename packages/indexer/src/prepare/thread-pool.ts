import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { type Advice, CairnError, type ErrorCode, messageOf } from "@x/common";
import { skips } from "../model/skips";
import { workerScript } from "../worker-script";
import type { PreparedFile, PrepareJob, Preparer } from "./preparer";

export type WorkerReply = { files: PreparedFile[] } | { code: ErrorCode; message: string; advice?: Advice };

interface PoolOptions {
  script?: URL;
  threads?: number;
  /** The processor time that one job may take. */
  jobLimitMs?: number;
}

interface Pending {
  job: PrepareJob;
  settle(reply: WorkerReply | { crash: string }): void;
}

/** Beyond this the one writer is the limit, and more threads only cost memory. */
const maxThreads = 6;
/** Jobs queued in each thread, so that it has work while the main thread is busy writing. */
const jobsPerThread = 4;
/** A large young generation lets most syntax trees die there, without being copied. */
const resourceLimits = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 96, stackSizeMb: 16 };
/** When this many files in a row each bring a thread down, the fault is not in the files. */
const maxCrashesInARow = 8;
const watchdogEveryMs = 250;

/** Unlike the clock, this stands still while the process is paused or waits for a busy machine. */
function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** A worker thread that is replaced when it crashes or stalls. Only the job that it was on is blamed. */
class Thread {
  readonly queue: Pending[] = [];
  #worker: Worker | undefined;
  #watchdog: NodeJS.Timeout | undefined;

  constructor(
    private readonly script: URL,
    private readonly limitMs: number,
    private readonly busyThreads: () => number,
  ) {}

  run(job: PrepareJob): Promise<WorkerReply | { crash: string }> {
    return new Promise((settle) => {
      this.queue.push({ job, settle });
      this.#worker ??= this.#start();
      this.#worker.postMessage(job);
      if (this.queue.length === 1) this.#restartWatchdog();
    });
  }

  async stop(): Promise<void> {
    clearInterval(this.#watchdog);
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }

  #start(): Worker {
    const worker = new Worker(this.script, { execArgv: [], resourceLimits });
    const whileCurrent = (action: () => void) => worker === this.#worker && action();
    worker.on("message", (reply: WorkerReply) => whileCurrent(() => this.#finish(reply)));
    worker.on("error", (error) => whileCurrent(() => this.#replace(messageOf(error))));
    worker.on("exit", (code) => whileCurrent(() => this.#replace(`its thread exited with status ${code}`)));
    return worker;
  }

  #finish(reply: WorkerReply | { crash: string }): void {
    this.queue.shift()?.settle(reply);
    this.#restartWatchdog();
  }

  #replace(crash: string): void {
    void this.stop();
    this.#finish({ crash });
    if (this.queue.length === 0) return;
    this.#worker = this.#start();
    for (const { job } of this.queue) this.#worker.postMessage(job);
  }

  #restartWatchdog(): void {
    clearInterval(this.#watchdog);
    if (this.queue.length === 0) return;
    let [spentMs, lastMs] = [0, processorMs()];
    this.#watchdog = setInterval(() => {
      // Node 20 measures only the whole process, so a thread is charged an equal share, and never more than the interval.
      const nowMs = processorMs();
      spentMs += Math.min(watchdogEveryMs, (nowMs - lastMs) / this.busyThreads());
      lastMs = nowMs;
      if (spentMs > this.limitMs) this.#replace(`it took over ${this.limitMs / 1000} s of processor time`);
    }, watchdogEveryMs);
  }
}

/** Prepares files in worker threads. A file that crashes or stalls its thread is skipped with the cause. */
export function createThreadPool({
  script = workerScript,
  threads: count = Math.min(availableParallelism(), maxThreads),
  jobLimitMs = 60_000,
}: PoolOptions = {}): Preparer {
  const busyThreads = () => threads.filter(({ queue }) => queue.length > 0).length;
  const threads: Thread[] = Array.from({ length: count }, () => new Thread(script, jobLimitMs, busyThreads));
  let crashesInARow = 0;

  async function prepare(job: PrepareJob): Promise<PreparedFile[]> {
    const reply = await threads.reduce((a, b) => (b.queue.length < a.queue.length ? b : a)).run(job);
    if ("code" in reply) throw new CairnError(reply.code, reply.message, { advice: reply.advice });
    if ("files" in reply) {
      crashesInARow = 0;
      return reply.files;
    }
    if (job.sources.length > 1) {
      const files: PreparedFile[] = [];
      for (const source of job.sources) files.push(...(await prepare({ ...job, sources: [source] })));
      return files;
    }
    if (++crashesInARow < maxCrashesInARow) return [{ skip: skips.failed(reply.crash), transient: true }];
    const advice = "The index is unchanged. Check free memory, or reinstall Cairn.";
    throw new CairnError("worker_failed", `Parsing keeps failing: ${reply.crash}. ${advice}`);
  }

  return {
    concurrency: count * jobsPerThread,
    prepare,
    close: async () => void (await Promise.all(threads.map((thread) => thread.stop()))),
  };
}
