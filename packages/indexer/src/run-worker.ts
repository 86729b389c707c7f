import type { TaskOptions } from "@x/common";
import type { Embedder } from "@x/search";

export interface WorkerOptions extends TaskOptions {
  /** The address of the PostgreSQL database. */
  url: string;
  /** Without one, the worker only parses. */
  embedder?: Embedder;
}

/**
 * Parses and embeds for every repository in a database until `signal` aborts, then says how many jobs it did.
 * It needs the `pg` and `pg-boss` packages, and no checkout.
 */
export async function runWorker(options: WorkerOptions): Promise<{ parsing: number; embedding: number }> {
  return (await import("./postgres/jobs/take-jobs")).takeJobs(options);
}
