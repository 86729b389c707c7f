import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** Inside a git hook these point at the hook's repository, whichever folder is asked about. */
const locatingVariables = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

/** Git's output, or undefined when git is missing or refuses the folder. */
function git(folder: string, args: string[]): Promise<string | undefined> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !locatingVariables.test(name)));
  // On Windows a program in the working folder would be found first, and `core.fsmonitor` names one to run.
  const options = { env: { ...env, NoDefaultCurrentDirectoryInExePath: "1" }, maxBuffer: 2 ** 30, windowsHide: true };
  const allArgs = ["-C", folder, "--no-optional-locks", "-c", "core.fsmonitor=false", ...args];
  return new Promise((done) => execFile("git", allArgs, options, (error, stdout) => done(error ? undefined : stdout)));
}

const entries = (output: string) => output.split("\0").slice(0, -1);

export const isRepository = (folder: string): boolean => existsSync(join(folder, ".git"));

export function enclosingRepository(folder: string): string | undefined {
  for (let at = resolve(folder); ; at = dirname(at)) {
    if (isRepository(at)) return at;
    if (at === dirname(at)) return undefined;
  }
}

/** The checkout (a repository, worktree or submodule) that holds `folder`, or the folder itself outside git. */
export const findRoot = (folder: string): string => enclosingRepository(folder) ?? resolve(folder);

/** Tracked files and untracked ones that are not ignored. A submodule or nested clone is one entry. */
export async function listedByGit(folder: string): Promise<{ path: string; tracked: boolean }[] | undefined> {
  const output = await git(folder, ["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"]);
  if (output === undefined) return undefined;
  return entries(output).map((entry) => ({
    path: entry.slice(2, entry.endsWith("/") ? -1 : undefined),
    tracked: entry[0] !== "?",
  }));
}

export async function foldersIgnoredByGit(folder: string): Promise<string[]> {
  const output = await git(folder, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  return entries(output ?? "").flatMap((entry) => (entry.endsWith("/") ? [entry.slice(0, -1)] : []));
}

export async function currentCommit(folder: string): Promise<string | undefined> {
  if (!enclosingRepository(folder)) return undefined;
  return (await git(folder, ["rev-parse", "--verify", "--quiet", "HEAD"]))?.trim();
}

export const configuredExcludesFile = async (folder: string): Promise<string | undefined> =>
  (await git(folder, ["config", "--global", "--includes", "--path", "--get", "core.excludesFile"]))?.trim();
