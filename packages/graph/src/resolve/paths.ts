import { posix } from "node:path";
import { sharedDepth } from "@x/common";

/** The folder of a path; the root is the empty string. */
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const baseNameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Joins and normalises. A result outside the root starts with `..`, and so names no file. */
export function joinPath(...parts: string[]): string {
  const joined = posix.join(".", ...parts).replace(/\/$/, "");
  return joined === "." ? "" : joined;
}

export const inFolder = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/** The folders around a path, from its own up to the root. */
export function foldersAround(path: string): string[] {
  const folders = [folderOf(path)];
  for (let folder = folderOf(path); folder; folder = folderOf(folder)) folders.push(folderOf(folder));
  return folders;
}

/** The items that share the most folders with `from`. */
export function closest<Item>(items: readonly Item[], from: string, pathOf: (item: Item) => string): readonly Item[] {
  if (items.length < 2) return items;
  const depths = items.map((item) => sharedDepth(pathOf(item), from));
  const deepest = depths.reduce((a, b) => Math.max(a, b));
  return items.filter((_, at) => depths[at] === deepest);
}

/** Among items that are sorted by path, the place of the first whose path is not before `path`. */
export function firstFrom<Item>(sorted: ArrayLike<Item>, path: string, pathOf: (item: Item) => string): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (pathOf(sorted[middle] as Item) < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first `limit` of items that are sorted by path, taken by folders shared with `from`, and then by path. */
export function nearest<Item>(sorted: ArrayLike<Item>, from: string, limit: number, pathOf: (item: Item) => string) {
  const taken = new Set<Item>();
  for (const folder of foldersAround(from)) {
    const prefix = folder && `${folder}/`;
    let at = firstFrom(sorted, prefix, pathOf);
    for (let item = sorted[at]; item !== undefined && pathOf(item).startsWith(prefix); item = sorted[++at]) {
      if (taken.add(item).size === limit) return [...taken];
    }
  }
  return [...taken];
}
