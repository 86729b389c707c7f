import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { CairnError } from "@x/common";
import { realPath, within } from "@x/files/disk";

/** The existing file that a path names. An accented letter has two Unicode spellings, and the disk may use the other. */
function spellingOnDisk(root: string, path: string): string | undefined {
  if (existsSync(join(root, path))) return path;
  const steps: string[] = [];
  try {
    for (const step of path.normalize().split("/")) {
      const name = readdirSync(join(root, ...steps)).find((entry) => entry.normalize() === step);
      if (name === undefined) return undefined;
      steps.push(name);
    }
  } catch {
    // A step of the path is not a readable folder.
    return undefined;
  }
  return steps.join("/");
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
  const found = candidates.flatMap((candidate) => spellingOnDisk(root, candidate) ?? [])[0] ?? candidates[0];
  if (found !== undefined) return found;
  throw new CairnError("invalid_input", `${spelling} is outside ${root}. Name a path inside it.`, { value: spelling });
}
