/**
 * Finds the other worktrees of a repository, from the small files in which git records them:
 *
 *     fix/.git                            gitdir: main/.git/worktrees/fix
 *     main/.git/worktrees/fix/gitdir      fix/.git
 *
 * A downloaded folder can hold either file and point it anywhere, and `git worktree list` would believe it. So a linked
 * worktree counts only when the two files name each other, which takes the right to write in both places.
 */
import { lstatSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { enclosingRepository } from "./repository";

const maxPointerBytes = 8192;

/** The real path that one of git's pointer files names, or undefined when the file or its target is missing. */
function follow(pointer: string): string | undefined {
  try {
    const stats = lstatSync(pointer);
    if (!stats.isFile() || stats.size > maxPointerBytes) return undefined;
    const target = readFileSync(pointer, "utf8").replace(/^gitdir: |[\r\n]+$/g, "");
    return realpathSync.native(resolve(dirname(pointer), target));
  } catch {
    return undefined;
  }
}

/** The checkout that a folder under `worktrees/` describes, if that checkout points back at it. */
function checkoutOf(record: string): string | undefined {
  const pointer = follow(join(record, "gitdir"));
  return pointer && basename(pointer) === ".git" && follow(pointer) === record ? dirname(pointer) : undefined;
}

/** The git folder that all worktrees of a checkout's repository share. */
function commonFolderOf(checkout: string): string | undefined {
  const own = join(checkout, ".git");
  if (lstatSync(own).isDirectory()) return own;
  const record = follow(own);
  const isLinked = record && basename(dirname(record)) === "worktrees" && checkoutOf(record) === checkout;
  return isLinked ? dirname(dirname(record)) : undefined;
}

function linkedCheckouts(commonFolder: string): string[] {
  const records = join(commonFolder, "worktrees");
  try {
    return readdirSync(records).flatMap((name) => checkoutOf(join(records, name)) ?? []);
  } catch {
    return [];
  }
}

/** The folder that corresponds to `root` (a real path) in each other worktree of its repository. It may not exist. */
export function siblingRoots(root: string): { root: string; checkout: string }[] {
  const own = enclosingRepository(root);
  const commonFolder = own && commonFolderOf(own);
  if (!own || !commonFolder) return [];
  // A bare repository has no checkout of its own.
  const main = basename(commonFolder) === ".git" ? [dirname(commonFolder)] : [];
  return [...main, ...linkedCheckouts(commonFolder)]
    .filter((checkout) => checkout !== own)
    .map((checkout) => ({ root: join(checkout, relative(own, root)), checkout }));
}
