import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { checkArgument } from "@x/common";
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
export function findRoot(folder: string): string {
  checkArgument(typeof folder === "string", "The argument of findRoot", 'a path, such as "."', folder);
  return enclosingRepository(folder) ?? resolve(folder);
}

const taggedEntries = (output: string) =>
  entries(output).map((entry) => ({
    path: entry.slice(2, entry.endsWith("/") ? -1 : undefined),
    tracked: entry[0] !== "?",
  }));

/**
 * Tracked files and untracked ones that are not ignored. A submodule or nested clone is one entry.
 *
 * Git must read every folder to find the untracked files, but it knows the tracked ones at once. So in a large
 * repository a second git gives those first, and the caller inspects them while the first git is still at work.
 */
export async function* listedByGit(folder: string, root: string, isLarge?: Promise<boolean>) {
  const list = (...flags: string[]) => runGit(folder, ["ls-files", "-z", "-t", "--cached", ...flags], { root });
  const listingAll = list("--others", "--exclude-standard");
  // Its failure is thrown below, unless the caller has stopped by then.
  listingAll.catch(() => {});
  const tracked = (await isLarge) ? await list() : "";
  yield taggedEntries(tracked);
  const all = await listingAll;
  // Tracked files come last. They differ only if git's index changed between the two commands.
  yield taggedEntries(all.endsWith(tracked) ? all.slice(0, all.length - tracked.length) : all);
}

/** Whether a path, relative to the root, is `.cairn` or something in it besides its own ignore file. */
export const isIndexPath = (path: string): boolean => /^\.cairn($|\/(?!\.gitignore$))/i.test(path);

export const tracksIndex = async (root: string): Promise<boolean> =>
  entries(await runGit(root, ["ls-files", "-z", "--", ":(icase).cairn"])).some(isIndexPath);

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
