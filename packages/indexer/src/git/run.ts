/*
 * Runs git as a reader only. A repository's configuration can name programs for git to run: filters, hooks, a file
 * monitor, a pager, diff drivers, a signature checker, and a transport that fetches missing objects. Each is turned off
 * here. Git's index is never refreshed, so lists of changed names may include files that were only touched.
 */
import { resolve } from "node:path";
import { CairnError } from "@x/common";
import { runToEnd } from "@x/programs/run";

const TIMEOUT_SECONDS = 300;

const settings = [
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "core.quotePath=false",
  "diff.autoRefreshIndex=false",
  "log.showSignature=false",
  // A committed folder can be laid out as a repository, with a configuration of its own.
  "safe.bareRepository=explicit",
];

const env = {
  // Inside a git hook these point at the hook's repository, whichever folder is asked about.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_PREFIX: undefined,
  // This would make `git config` read another file than the other commands do.
  GIT_CONFIG: undefined,
  // This would turn off the `:(icase)` before a path.
  GIT_LITERAL_PATHSPECS: undefined,
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "none",
  // Failures are told apart by git's own words, which must not be translated.
  LC_ALL: "C",
};

/** Git looks into a submodule's files by running itself there, with that submodule's filters. */
const diffFlags = ["--no-ext-diff", "--no-textconv", "--submodule=short", "--ignore-submodules=dirty"];

/** The commands that may be run. Those with flags compare files' contents, and so would also run filters. */
const safetyFlags = {
  blame: ["--no-textconv"],
  "cat-file": [],
  config: [],
  diff: diffFlags,
  log: diffFlags,
  "ls-files": [],
  "ls-tree": [],
  "merge-base": [],
  "rev-list": [],
  "rev-parse": [],
  show: diffFlags,
} satisfies Record<string, string[]>;

export type GitArguments = readonly [command: keyof typeof safetyFlags, ...rest: string[]];

export interface GitOptions {
  /** The folder whose contents are not trusted: a `git` inside it is never run. Default: the folder that is asked about. */
  root?: string;
  signal?: AbortSignal;
  /** The most output to accept. Default: 1 GiB. */
  maxBytes?: number;
}

const gitFailure = (reason: string) => new CairnError("invalid_input", `git failed: ${reason}`, { value: reason });

const asFlags = (pairs: readonly string[]) => pairs.flatMap((pair) => ["-c", pair]);

async function execute(folder: string, args: readonly string[], options: GitOptions): Promise<Buffer> {
  const { root = folder, signal, maxBytes = 2 ** 30 } = options;
  const { status, stdout, stderr, exceeded } = await runToEnd(
    "git",
    ["-C", resolve(folder), "--no-pager", "--no-optional-locks", ...asFlags(settings), ...args],
    { root, env, signal, maxBytes, timeoutSeconds: TIMEOUT_SECONDS },
  );
  if (exceeded) throw gitFailure(`it ${exceeded}`);
  if (status === 0) return stdout;
  // Warnings may come before the cause, and hints after it.
  const cause = [...stderr.matchAll(/^fatal: (.*)/gm)].at(-1)?.[1] ?? stderr.split("\n")[0];
  throw gitFailure(cause || `it ended with status ${status}`);
}

/** Git has no switch for all filters, so each one that is configured is emptied by name. */
async function withoutFilters(folder: string, options: GitOptions): Promise<string[]> {
  const keys = await execute(folder, ["config", "--list", "--name-only", "-z"], options);
  const filters = new Set(keys.toString().match(/(?<=^|\0)filter\.[^\0]*\./g));
  return [...filters].flatMap((filter) => {
    if (/[=\ufffd]/.test(filter)) throw gitFailure(`its setting ${filter}* names a filter that cannot be turned off`);
    return asFlags(["clean=", "smudge=", "process=", "required=false"].map((setting) => filter + setting));
  });
}

/** As `runGit`, for output that may not be UTF-8, such as a file's contents. */
export async function runGitForBytes(folder: string, args: GitArguments, options: GitOptions = {}): Promise<Buffer> {
  const [command, ...rest] = args;
  const flags = safetyFlags[command];
  const filters = flags.length > 0 ? await withoutFilters(folder, options) : [];
  return execute(folder, [...filters, command, ...flags, ...rest], options);
}

/**
 * Runs git on `folder` and gives its output, with paths unquoted. It fails with `missing_dependency` when there is no
 * git. When git refuses or exceeds a limit, it fails with `invalid_input`, and the error's `value` is the reason alone.
 */
export const runGit = async (folder: string, args: GitArguments, options?: GitOptions): Promise<string> =>
  (await runGitForBytes(folder, args, options)).toString();
