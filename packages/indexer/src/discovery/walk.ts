import { type Dirent, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "@x/common";
import { type Skip, skips } from "../model/skips";
import { type IgnoreRules, isIgnored, withIgnoreFile } from "./ignore-rules";

/** Folders of version control and of Cairn itself. Notes are served through memory, which knows when they are stale. */
export const ownFolder = /(^|\/)(\.git|\.hg|\.svn|\.cairn|\.cairn-memory)(\/|$)/;

export interface Visitor {
  /** Called before the folder is read; false leaves it out. */
  folder(path: string): boolean;
  /** Anything that is not a folder, links included. */
  file?(path: string): void;
  ignoredFolder?(path: string): void;
  skipped?(path: string, skip: Skip): void;
}

const holdsInstalledPackages = (root: string, path: string, name: string) =>
  name === "node_modules" || existsSync(join(root, path, "pyvenv.cfg"));

/** Walks the folders below `start` without following links. With no `rules`, ignore files are not read. */
export function walk(root: string, start: string, rules: IgnoreRules | undefined, visitor: Visitor): void {
  const pending = [{ folder: start, outer: rules }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { folder, outer } = next;
    const base = folder ? `${folder}/` : "";
    const children = readFolder(root, folder, visitor);
    const hasRules = outer && children.some(({ name }) => name === ".gitignore");
    const inner = hasRules ? withIgnoreFile(outer, join(root, folder, ".gitignore"), base) : outer;
    for (const child of children) {
      const path = base + child.name;
      if (ownFolder.test(child.name)) continue;
      if (!child.isDirectory()) {
        if (visitor.file && !(inner && isIgnored(inner, path))) visitor.file(path);
      } else if (inner && isIgnored(inner, `${path}/`)) visitor.ignoredFolder?.(path);
      else if (holdsInstalledPackages(root, path, child.name)) visitor.skipped?.(path, skips.installedPackages);
      else if (visitor.folder(path)) pending.push({ folder: path, outer: inner });
    }
  }
}

function readFolder(root: string, folder: string, visitor: Visitor): Dirent[] {
  try {
    return readdirSync(join(root, folder), { withFileTypes: true });
  } catch (error) {
    if (codeOf(error) !== "ENOENT") visitor.skipped?.(folder, skips.unreadable(codeOf(error)));
    return [];
  }
}
