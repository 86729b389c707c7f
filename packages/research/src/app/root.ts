import { statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { CairnError } from "@x/common";
import { realPath, within } from "@x/files/disk";
import { findRoot } from "@x/indexer";
import { checkFields, kinds } from "./arguments";

export interface RootLocation {
  root: string;
  cwd: string;
  /** Nobody named this root, and it is too broad to be a project. */
  tooBroad: boolean;
}

/** Whether a folder is a drive's root, the home folder, or a folder above it. */
const isBroad = (folder: string): boolean =>
  dirname(folder) === folder || within(folder, realPath(homedir())) !== undefined;

function existingFolder(path: string): string {
  const folder = realPath(resolve(path));
  let cause: unknown;
  try {
    if (statSync(folder).isDirectory()) return folder;
  } catch (error) {
    cause = error;
  }
  throw new CairnError("not_found", `${path} is not a folder. Name the root of a project.`, { value: path, cause });
}

/** Finds the root that `openCodebase` would, and reads no settings: the one that was named, or else the repository around `cwd`. */
export async function locateRoot(options: { root?: string; cwd?: string } = {}): Promise<RootLocation> {
  checkFields("options", options, { root: kinds.string, cwd: kinds.string });
  const { root, cwd } = options;
  if (root != null) {
    const named = existingFolder(root);
    return { root: named, cwd: cwd ?? named, tooBroad: false };
  }
  const start = existingFolder(cwd ?? process.cwd());
  const enclosing = realPath(await findRoot(start));
  // A home folder that is a repository of dotfiles does not make every project under it part of one codebase.
  const found = isBroad(enclosing) ? start : enclosing;
  return { root: found, cwd: start, tooBroad: isBroad(found) };
}

export function refuseBroadRoot({ root, tooBroad }: RootLocation): void {
  if (!tooBroad) return;
  const message = `${root} is a home or drive root, which Cairn does not index unasked. Run it in a project.`;
  throw new CairnError("invalid_input", message, { value: root, advice: { purpose: "name the root", option: "root" } });
}
