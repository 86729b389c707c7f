import { setTimeout } from "node:timers/promises";
import { deserialize } from "node:v8";
import { CairnError } from "@x/common";
import { type JobQueue, jobLimits } from "./job-queue";
import { type JobHandler, type Reply, serve } from "./serve";

const pollMs = 15;
const expireEveryMs = 5000;
const giveUpAfterMs = jobLimits.expireInSeconds * (jobLimits.retryLimit + 1) * 1000;

interface Waiting<Output> {
  since: number;
  timesOrphaned: number;
  /** Undefined when no reply will come. */
  settle(reply: Reply<Output> | undefined): void;
}

/** Posts jobs and waits for their replies. It takes jobs too, so the work ends even if every worker does. */
export class Dispatcher<Input, Output> {
  readonly #waiting = new Map<string, Waiting<Output>>();
  readonly #stop = new AbortController();
  readonly #running: Promise<unknown>;

  constructor(
    private readonly jobQueue: JobQueue,
    private readonly handler: JobHandler<Input, Output>,
  ) {
    const loops = [serve(jobQueue, handler, { signal: this.#stop.signal }), this.#collect()];
    this.#running = Promise.all(loops.map((loop) => loop.catch(() => this.#giveUp())));
  }

  /** A job that fails or is lost on a worker is run in this process. If the fault is in the job, it is then thrown here. */
  async run(input: Input): Promise<Output> {
    const reply = await this.#ask(input);
    if (reply && "output" in reply) return reply.output;
    // The embedding queue acts on these two, by splitting a batch or by waiting.
    if (reply?.code === "provider_rejected_input" || reply?.code === "provider_rate_limited") {
      throw new CairnError(reply.code, reply.message, reply);
    }
    return this.handler.run(input);
  }

  async close(): Promise<void> {
    const abandoned = [...this.#waiting.keys()];
    this.#giveUp();
    await this.#running;
    if (abandoned.length > 0) await this.jobQueue.remove(abandoned).catch(() => {});
    await this.jobQueue.close();
  }

  async #ask(input: Input): Promise<Reply<Output> | undefined> {
    const id = this.#stop.signal.aborted ? undefined : await this.jobQueue.post(input);
    if (id === undefined || this.#stop.signal.aborted) return undefined;
    return new Promise((settle) => this.#waiting.set(id, { since: Date.now(), timesOrphaned: 0, settle }));
  }

  #giveUp(): void {
    this.#stop.abort();
    for (const { settle } of this.#waiting.values()) settle(undefined);
    this.#waiting.clear();
  }

  async #collect(): Promise<void> {
    for (let expired = Date.now(); !this.#stop.signal.aborted; await setTimeout(pollMs)) {
      if (this.#waiting.size > 0) await this.#poll([...this.#waiting]);
      if (Date.now() - expired < expireEveryMs) continue;
      await this.jobQueue.expireOverdue();
      expired = Date.now();
    }
  }

  async #poll(jobs: [string, Waiting<Output>][]): Promise<void> {
    const states = await this.jobQueue.states(jobs.map(([id]) => id));
    const [over, orphans]: [string[], string[]] = [[], []];
    for (const [id, job] of jobs) {
      const state = states.find((listed) => listed.id === id);
      const hopeless = !state || job.timesOrphaned > jobLimits.retryLimit || Date.now() - job.since > giveUpAfterMs;
      if (state?.output || hopeless) {
        job.settle(state?.output ? deserialize(state.output) : undefined);
        this.#waiting.delete(id);
        over.push(id);
      } else if (state.orphaned) {
        job.timesOrphaned++;
        orphans.push(id);
      }
    }
    if (orphans.length > 0) await this.jobQueue.requeue(orphans);
    if (over.length > 0) await this.jobQueue.remove(over);
  }
}
