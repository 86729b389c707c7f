import { pathToFileURL } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { createThreadPool } from "../src/prepare/thread-pool";
import { scratch } from "./scratch";

const misbehavingWorker = `
  import { parentPort } from "node:worker_threads";
  parentPort.on("message", ({ sources }) => {
    if (sources.some(({ path }) => path === "crash")) process.exit(3);
    while (sources.some(({ path }) => path === "stall"));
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
      { skip: { code: "processing_failed", reason: "could not be processed: its thread exited with status 3" } },
      { language: "b" },
    ],
    [{ language: "c" }],
  ]);
});

it("skips a file that stalls a thread", async () => {
  expect(await poolOf({ jobTimeoutMs: 1500 })("stall")).toEqual([
    { skip: { code: "processing_failed", reason: "could not be processed: it took over 1.5 s" } },
  ]);
});

it("fails when every file brings the thread down", async () => {
  await expect(poolOf()(...Array(9).fill("crash"))).rejects.toMatchObject({ code: "worker_failed" });
});
