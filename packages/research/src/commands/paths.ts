import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { CairnError } from "@x/common";
import { realPath, within } from "@x/files/disk";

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
