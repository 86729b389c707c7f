// Timing of whole processes, and the arithmetic that the scale and fault benchmarks share.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const bin = fileURLToPath(new URL("../../apps/cli/bin/cairn.js", import.meta.url));
export const cairn = (root, ...args) => [process.execPath, bin, "-C", root, ...args];

/** A figure from Linux's `/proc/PID/status`, in MB; 0 elsewhere, or once the process has gone. */
export function memoryOf(pid, field) {
  try {
    return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

/** Runs a command to its end or to the limit. `peakMb` is that of the main process. */
export async function run([program, ...args], { limitSeconds = 1800, ...options } = {}) {
  const started = performance.now();
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], detached: true, ...options });
  const result = { stdout: "", stderr: "", peakMb: 0, timedOut: false };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (data) => (result[name] += data));
  const sampler = setInterval(() => (result.peakMb = Math.max(result.peakMb, memoryOf(child.pid, "VmHWM"))), 100);
  const limit = setTimeout(() => {
    result.timedOut = true;
    process.kill(-child.pid, "SIGKILL");
  }, limitSeconds * 1000);
  try {
    const [status] = await once(child, "close");
    return { ...result, status, seconds: (performance.now() - started) / 1000 };
  } finally {
    clearInterval(sampler);
    clearTimeout(limit);
  }
}

export async function mustRun(command, options) {
  const result = await run(command, options);
  if (result.status !== 0) throw new Error(`${command.join(" ")} failed: ${result.stderr.slice(-500)}`);
  return result;
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

/** The median wall time of several runs. */
export async function medianSeconds(command, { runs }) {
  const seconds = [];
  for (let round = 0; round < runs; round += 1) seconds.push((await mustRun(command)).seconds);
  return percentile(seconds, 0.5);
}

export const megabytesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => statSync(join(folder, name)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0) / 1e6;

const rounded = (value) =>
  typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(3)) : value;

export function report(label, figures) {
  const parts = Object.entries(figures).map(([name, value]) => `${name} ${rounded(value)}`);
  console.log(`${label.padEnd(40)} ${parts.join(", ")}`);
}

/** A seeded source of numbers in [0, 1). */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
