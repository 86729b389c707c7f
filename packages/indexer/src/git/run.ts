import { execFile } from "node:child_process";
import { CairnError, codeOf, messageOf } from "@x/common";
import { findExecutable } from "./executable";

/** Inside a git hook these point at the hook's repository, whichever folder is asked about. */
const locatingVariables = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

/** The arguments and options that run git on `folder`, taking no lock and starting no program that it names. */
function gitCall(folder: string, args: readonly string[]) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !locatingVariables.test(name)));
  return {
    args: ["-C", folder, "--no-optional-locks", "-c", "core.fsmonitor=false", ...args],
    // On Windows a program in the working folder would be found first.
    options: { env: { ...env, NoDefaultCurrentDirectoryInExePath: "1" }, windowsHide: true },
  };
}

export interface GitOptions {
  /** The folder whose contents are not trusted: a `git` inside it is never run. Default: the folder that is asked about. */
  root?: string;
  signal?: AbortSignal;
  /** The most output to accept. Default: 1 GiB. */
  maxBytes?: number;
}

/**
 * Runs git on `folder` and gives its output, with paths unquoted. It fails with `missing_dependency` when there is no
 * git. When git refuses or writes too much, it fails with `invalid_input`, and the error's `value` is the reason alone.
 */
export async function runGit(
  folder: string,
  args: readonly string[],
  { root = folder, signal, maxBytes = 2 ** 30 }: GitOptions = {},
): Promise<string> {
  const program = findExecutable("git", root);
  if (!program) throw new CairnError("missing_dependency", "git was not found on PATH. Install it.", { value: "git" });
  const call = gitCall(folder, ["-c", "core.quotePath=false", ...args]);
  return new Promise((resolve, reject) => {
    execFile(program, call.args, { ...call.options, signal, maxBuffer: maxBytes }, (cause, stdout, stderr) => {
      if (!cause) return resolve(stdout);
      if (signal?.aborted) return reject(signal.reason);
      const reason =
        codeOf(cause) === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER"
          ? `its output is over ${maxBytes / 2 ** 20} MB`
          : stderr.split("\n")[0]?.replace(/^fatal: /, "") || messageOf(cause);
      reject(new CairnError("invalid_input", `git failed: ${reason}`, { cause, value: reason }));
    });
  });
}
