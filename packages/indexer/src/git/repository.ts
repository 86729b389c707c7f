import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type GitArguments, runGit } from "./run";

/** Git's output, or undefined when it has no answer. If git is missing or refuses the folder, discovery says so. */
const git = (folder: string, args: GitArguments): Promise<string | undefined> =>
  runGit(folder, args).catch(() => undefined);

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
export async function listedByGit(folder: string, root: string): Promise<{ path: string; tracked: boolean }[]> {
  const output = await runGit(folder, ["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"], { root });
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
