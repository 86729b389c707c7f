import { pathToFileURL } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { createThreadPool } from "../src/prepare/thread-pool";
import { scratch } from "./scratch";

const misbehavingWorker = `
  import { parentPort } from "node:worker_threads";
  parentPort.on("message", ({ sources }) => {
    if (sources.some(({ path }) => path === "crash")) process.exit(3);
    while (sources.some(({ path }) => path === "stall"));
    if (sources.some(({ path }) => path === "wait")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
    parentPort.postMessage({ files: sources.map(({ path }) => ({ language: path })) });
  });`;

function poolOf(options = {}) {
  const script = pathToFileURL(scratch({ "worker.mjs": misbehavingWorker }).at("worker.mjs"));
  const pool = createThreadPool({ script, threads: 1, ...options });
  onTestFinished(() => pool.close());
  return (...paths) =>
    pool.prepare({ sources: paths.map((path) => ({ path, bytes: new Uint8Array() })), chunking: {} });
}

it("skips only the file that crashes a thread, and loses no queued job", async () => {
  const prepare = poolOf();
  expect(await Promise.all([prepare("a", "crash", "b"), prepare("c")])).toEqual([
    [
      { language: "a" },
      {
        skip: { code: "processing_failed", reason: "could not be processed: its thread exited with status 3" },
        transient: true,
      },
      { language: "b" },
    ],
    [{ language: "c" }],
  ]);
});

it("skips a file that stalls a thread", async () => {
  expect(await poolOf({ jobLimitMs: 400 })("stall")).toEqual([
    {
      skip: { code: "processing_failed", reason: "could not be processed: it took over 0.4 s of processor time" },
      transient: true,
    },
  ]);
});

it("does not charge a file for time in which its thread did not run", async () => {
  expect(await poolOf({ jobLimitMs: 700 })("wait")).toEqual([{ language: "wait" }]);
});

it("fails when every file brings the thread down", async () => {
  await expect(poolOf()(...Array(9).fill("crash"))).rejects.toMatchObject({ code: "worker_failed" });
});
