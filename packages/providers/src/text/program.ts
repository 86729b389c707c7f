// Runs a model's command-line program in isolation, and stops it with its children when the call ends.
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { CairnError, codeOf, messageOf } from "@x/common";
import { expandHome } from "@x/files/disk";
import { runToEnd } from "@x/programs/run";
import { type CallTarget, failure } from "../service/failures";
import type { TextModelSettings } from "../settings";

/** Set for every model program. An agent that calls Cairn, which calls the agent, would otherwise never stop. */
const RECURSION_MARKER = "CAIRN_MODEL_CALL";
const MAX_OUTPUT_BYTES = 16 << 20;
/** A last resort. The timeout in the settings, which comes through the signal, is normally much shorter. */
const MAX_SECONDS = 24 * 3600;

export interface Program extends CallTarget {
  file: string;
  leadingArguments: readonly string[];
  root?: string;
}

interface Launch {
  args?: readonly string[];
  input: string;
  /** Changes to the environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
}

export interface Outcome {
  /** The exit status, or the name of the signal that ended it. */
  status: number | string;
  stdout: string;
  stderr: string;
}

/** The program that the settings name, or else the usual one. */
export function chooseProgram({ provider, command, api_key, root }: TextModelSettings, usual?: string): Program {
  const [name = usual, ...leadingArguments] = typeof command === "string" ? [command] : (command ?? []);
  if (!name) {
    const message = `The provider "${provider}" needs "command": a program and its arguments, as a list.`;
    throw new CairnError("invalid_config", message, { value: "command" });
  }
  // It will run in another folder, so a relative path is settled now.
  const file = /[\\/]/.test(name) ? resolve(expandHome(name)) : name;
  return { label: `The program "${name}"`, secrets: api_key ? [api_key] : [], file, leadingArguments, root };
}

/**
 * Runs a program in a new, private, empty folder, so that it finds no repository's hooks or instructions. `prepare`
 * is given a second folder, for files that the arguments name.
 */
export async function runProgram(
  program: Program,
  signal: AbortSignal,
  prepare: (scratch: string) => Launch | Promise<Launch>,
): Promise<Outcome> {
  if (process.env[RECURSION_MARKER]) {
    throw failure(program, {
      problem: `was not started, because this process was itself started by one of Cairn's models (${RECURSION_MARKER} is set)`,
      advice: "Ask without a model, or choose a provider that is not a program.",
    });
  }
  const scratch = await mkdtemp(join(tmpdir(), "cairn-model-"));
  try {
    const cwd = join(scratch, "work");
    await mkdir(cwd);
    const { args = [], input, env } = await prepare(scratch);
    const { status, stdout, stderr, exceeded } = await runToEnd(program.file, [...program.leadingArguments, ...args], {
      root: program.root,
      cwd,
      env: { PWD: cwd, ...env, [RECURSION_MARKER]: "1" },
      input,
      signal,
      timeoutSeconds: MAX_SECONDS,
      maxBytes: MAX_OUTPUT_BYTES,
    }).catch((error: unknown) => {
      throw signal.aborted ? error : launchFailure(program, error instanceof CairnError ? error.cause : error);
    });
    if (exceeded) throw failure(program, { problem: exceeded, advice: "Check that it prints only its answer." });
    return { status, stdout: stdout.toString(), stderr };
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

/** With no `error` from the system, the search of PATH found nothing. */
const launchFailure = (program: Program, error: unknown): CairnError =>
  failure(program, {
    code: "missing_dependency",
    problem: !error || codeOf(error) === "ENOENT" ? "was not found" : `could not be started (${messageOf(error)})`,
    advice:
      'Install it, or set "command" to its full path. With arguments, "command" is a list: ["program", "argument"].',
  });

/** Makes the error for a program that failed without a structured reason. */
export const exitFailure = (program: Program, { status, stdout, stderr }: Outcome, advice: string): CairnError =>
  failure(program, {
    problem: status === 0 ? "ended without an answer" : `ended with status ${status}`,
    // The reason comes last, after any banner or progress.
    detail: (stderr.trim() || stdout.trim()).split("\n").slice(-6).join("\n"),
    advice,
  });
