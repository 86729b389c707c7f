import type { WorkerOptions } from "./model/options";

/**
 * Parses and embeds for every repository in a database until `signal` aborts, then says how many jobs it did.
 * It needs the `pg` and `pg-boss` packages, and no checkout.
 */
export async function runWorker(options: WorkerOptions): Promise<{ parsing: number; embedding: number }> {
  return (await import("./postgres/jobs/take-jobs")).takeJobs(options);
}
