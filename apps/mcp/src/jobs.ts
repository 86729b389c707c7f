import { CairnError, type CairnEvent, type TaskOptions } from "@x/common";

const MAX_JOBS = 8;
/** Work that nobody has asked about for this long is stopped and forgotten. */
const ABANDONED_MS = 15 * 60_000;

type Listener = (event: CairnEvent) => void;

interface Job {
  result: Promise<string>;
  controller: AbortController;
  /** One for each call that is waiting. */
  listeners: Set<Listener>;
  step?: string;
  finishedAt?: number;
  expiry?: NodeJS.Timeout;
}

/** A client that gives up on a slow call cancels it as a user does, and only the reason tells the two apart. */
const timedOut = ({ reason }: AbortSignal): boolean => /time[d\s-]*out|deadline/i.test(String(reason));

function waitForJob(job: Job, waitMs: number, signal: AbortSignal): Promise<"finished" | "late" | "cancelled"> {
  return new Promise((resolve) => {
    const settle = (state: "finished" | "late" | "cancelled") => {
      clearTimeout(timer);
      resolve(state);
    };
    const timer = setTimeout(settle, waitMs, "late");
    signal.addEventListener("abort", () => settle(timedOut(signal) ? "late" : "cancelled"), { once: true });
    Promise.allSettled([job.result]).then(() => settle("finished"));
  });
}

/** Keeps track of slow calls. One that outlasts its caller goes on, and the same call made again collects it. */
export function createJobs() {
  const jobs = new Map<string, Job>();
  function drop(key: string, job = jobs.get(key)): void {
    clearTimeout(job?.expiry);
    job?.controller.abort();
    if (jobs.get(key) === job) jobs.delete(key);
  }
  function start(key: string, work: (task: TaskOptions) => Promise<string>): Job {
    if ([...jobs.values()].filter(({ finishedAt }) => finishedAt === undefined).length >= MAX_JOBS) {
      throw new CairnError("index_busy", `${MAX_JOBS} questions are being researched. Ask again when one is done.`);
    }
    const controller = new AbortController();
    const onEvent: Listener = (event) => {
      if (event.type === "progress") job.step = event.step;
      for (const listener of job.listeners) listener(event);
    };
    const result = Promise.resolve().then(() => work({ signal: controller.signal, onEvent }));
    const job: Job = { controller, listeners: new Set(), result };
    Promise.allSettled([result]).then(() => Object.assign(job, { finishedAt: Date.now() }));
    jobs.set(key, job);
    return job;
  }
  return {
    async run(key: string, work: (task: TaskOptions) => Promise<string>, call: Required<TaskOptions>, waitMs: number) {
      call.signal.throwIfAborted();
      const job = jobs.get(key) ?? start(key, work);
      const { finishedAt } = job;
      clearTimeout(job.expiry);
      job.listeners.add(call.onEvent);
      const state = await waitForJob(job, waitMs, call.signal);
      job.listeners.delete(call.onEvent);
      if (state === "finished" || (state === "cancelled" && job.listeners.size === 0)) drop(key, job);
      else if (job.listeners.size === 0) job.expiry = setTimeout(drop, ABANDONED_MS, key, job).unref();
      if (state !== "finished") {
        return `Still working${job.step ? ` (${job.step})` : ""}. Call again with the same arguments to collect the answer.`;
      }
      if (finishedAt === undefined) return job.result;
      const age = Math.round((Date.now() - finishedAt) / 1000);
      return `${await job.result}\nNote: This was finished ${age} s ago, and does not reflect edits since.`;
    },
    close(): void {
      for (const key of [...jobs.keys()]) drop(key);
    },
  };
}
