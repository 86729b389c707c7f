import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { CairnError } from "@x/common";

/** Splits `lib/x.ts:3-9`, `lib/x.ts:3:14` or `lib/x.ts#L3` into the path and its first line, if it has one. */
export function splitPlace(place: string): { path: string; line?: number } {
  const [, path, line] = /^(.+?)(?::|#L)(\d+)(?:[-:]L?\d+)?$/.exec(place) ?? [];
  return path === undefined ? { path: place } : { path, line: Number(line) };
}

/** `path` relative to `root` with `/`, or undefined when it lies outside. Both are absolute. */
export function within(root: string, path: string): string | undefined {
  const steps = relative(root, path);
  return steps === ".." || steps.startsWith(`..${sep}`) || isAbsolute(steps) ? undefined : steps.replaceAll(sep, "/");
}

/** Resolves the links in as much of a path as exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/**
 * Any spelling of a path, as a root-relative one. Answers cite paths from the root, so that is tried first, unless
 * the spelling starts with a dot step and so means the working folder.
 */
export function rootRelative(spelling: string, { root, cwd }: { root: string; cwd: string }): string {
  const path = spelling.replaceAll("\\", "/");
  const bases = /^\.\.?(\/|$)/.test(path) ? [cwd, root] : [root, cwd];
  const candidates = bases
    .map((base) => resolve(base, path))
    .flatMap((absolute) => within(root, absolute) ?? within(root, realPath(absolute)) ?? []);
  const found = candidates.find((candidate) => existsSync(join(root, candidate))) ?? candidates[0];
  if (found !== undefined) return found;
  throw new CairnError("invalid_input", `${spelling} is outside ${root}. Name a path inside it.`, { value: spelling });
}
