/*
 * The only place that starts a process. Every program is held to the same rules:
 *
 * - A bare name is looked for outside the repository. Only an absolute path, which the user named or trusted, is run as
 *   it is. The program's own PATH is cleaned too, since a script finds its interpreter there.
 * - It does not run in the repository's folder, where Windows looks for programs and libraries first.
 * - It is stopped together with its children, at the latest when this process exits.
 */
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { delimiter, dirname, isAbsolute } from "node:path";
import { CairnError } from "@x/common";
import type { Environment } from "@x/files/platform";
import spawn from "cross-spawn";
import { findExecutable, foldersOnPath } from "./find";
import { isPathVariable, stopCommand } from "./platform";

export interface StartOptions {
  /** The repository, whose contents are not trusted. */
  root: string | undefined;
  /** The working folder. By default, the one that holds the program. */
  cwd?: string;
  /** Changes to the environment; `undefined` removes a variable. */
  env?: Environment;
}

export interface RunningProgram {
  child: ChildProcessWithoutNullStreams;
  /** Kills the program and its children. */
  stop(): void;
}

const running = new Set<() => void>();

function stopAll(): void {
  for (const stop of running) stop();
}

function killTree(pid: number): void {
  const [program, ...args] = stopCommand(pid, process.env, process.platform) ?? [];
  try {
    if (program) spawn.sync(program, args, { windowsHide: true, timeout: 10_000 });
    else process.kill(-pid, "SIGKILL");
  } catch {
    // It has already ended.
  }
}

function environmentFor({ root, env }: StartOptions): Environment {
  const kept = Object.entries({ ...process.env, ...env }).filter(([name]) => !isPathVariable(name, process.platform));
  // An empty PATH would mean the working folder.
  const PATH = foldersOnPath(root).join(delimiter) || undefined;
  return { ...Object.fromEntries(kept), PATH, NoDefaultCurrentDirectoryInExePath: "1" };
}

/** Starts a program that the caller talks to, such as a language server. The caller bounds each wait, and stops it. */
export function startProgram(program: string, args: readonly string[], options: StartOptions): RunningProgram {
  const file = isAbsolute(program) ? program : findExecutable(program, options.root);
  if (!file) {
    const message = `${program} was not found on PATH, outside the repository. Install it.`;
    throw new CairnError("missing_dependency", message, { value: program });
  }
  const child = spawn(file, args, {
    cwd: options.cwd ?? dirname(file),
    env: environmentFor(options),
    windowsHide: true,
    // A process group of its own, so that its children can be stopped with it.
    detached: process.platform !== "win32",
  }) as ChildProcessWithoutNullStreams;
  // A program that exits without reading explains itself through its status.
  child.stdin.on("error", () => {});

  const stop = () => {
    if (running.has(stop) && child.pid !== undefined) killTree(child.pid);
  };
  if (running.size === 0) process.on("exit", stopAll);
  running.add(stop);
  child.on("close", () => {
    running.delete(stop);
    if (running.size === 0) process.off("exit", stopAll);
  });
  return { child, stop };
}
