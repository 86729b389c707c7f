import type { Readable } from "node:stream";
import { CairnError, codeOf, messageOf } from "@x/common";
import { type StartOptions, startProgram } from "./start";

/** A program may leave a daemon behind that holds its output open. */
const DRAIN_MS = 1000;

export interface RunOptions extends StartOptions {
  input?: string;
  signal?: AbortSignal;
  timeoutSeconds: number;
  /** The most that it may write to each of its two outputs. */
  maxBytes: number;
}

export interface Finished {
  /** The exit status, or the name of the signal that ended it. */
  status: number | string;
  stdout: Buffer;
  stderr: string;
  /** The limit for which it was stopped, in words that follow its name: "did not finish in 60 s". */
  exceeded?: string;
}

function collect(stream: Readable, maxBytes: number, onOverflow: () => void): Buffer[] {
  const blocks: Buffer[] = [];
  let size = 0;
  stream.on("data", (block: Buffer) => {
    size += block.length;
    if (size > maxBytes) onOverflow();
    else blocks.push(block);
  });
  return blocks;
}

function startFailure(program: string, cause: unknown): CairnError {
  const problem = codeOf(cause) === "ENOENT" ? "was not found" : `could not be started (${messageOf(cause)})`;
  return new CairnError("missing_dependency", `${program} ${problem}. Install it.`, { value: program, cause });
}

/**
 * Runs a program to its end, within limits on time and output. It rejects with `missing_dependency` when the program
 * cannot be started, and with the signal's reason when that is aborted. Any other end is described in the result.
 */
export async function runToEnd(program: string, args: readonly string[], options: RunOptions): Promise<Finished> {
  const { input, signal, timeoutSeconds, maxBytes } = options;
  signal?.throwIfAborted();
  const { child, stop } = startProgram(program, args, options);
  let exceeded: string | undefined;
  const stopBecause = (reason: string) => () => {
    exceeded ??= reason;
    stop();
  };
  const overflow = stopBecause(`wrote more than ${maxBytes / 2 ** 20} MB`);
  const [stdout, stderr] = [collect(child.stdout, maxBytes, overflow), collect(child.stderr, maxBytes, overflow)];
  const deadline = setTimeout(stopBecause(`did not finish in ${timeoutSeconds} s`), timeoutSeconds * 1000);
  signal?.addEventListener("abort", stop);
  child.stdin.end(input);
  try {
    await new Promise((resolve, reject) => {
      child.on("error", (cause) => reject(startFailure(program, cause)));
      child.on("exit", () => {
        clearTimeout(deadline);
        setTimeout(() => setImmediate(resolve), DRAIN_MS).unref();
      });
      child.on("close", resolve);
    });
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener("abort", stop);
    child.stdout.destroy();
    child.stderr.destroy();
  }
  signal?.throwIfAborted();
  const status = child.exitCode ?? child.signalCode ?? "unknown";
  return { status, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString(), exceeded };
}
