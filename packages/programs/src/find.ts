/*
 * Finds programs without letting a cloned repository choose them. `npx` and an activated virtual environment put
 * folders of the repository first on PATH, so a committed `node_modules/.bin/git` would otherwise be the git that runs.
 */
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { realPath } from "@x/files/disk";
import { pathKey, relativeInside } from "@x/files/platform";
import { absoluteFoldersOnPath, executableNames } from "./platform";

const { platform } = process;

const holds = (folder: string, path: string) =>
  relativeInside(pathKey(folder, platform), pathKey(path, platform), platform) !== undefined;

/** The outermost checkout around the root, all of which came with a clone. A home folder that is kept in git did not. */
function cloneAround(root: string): string {
  let clone = root;
  for (let at = dirname(root); at !== dirname(at) && !holds(at, homedir()); at = dirname(at)) {
    if (existsSync(join(at, ".git"))) clone = at;
  }
  return clone;
}

/** Makes a test of whether an absolute path, and whatever it links to, is beyond the reach of the repository. */
export function outsideOf(root: string | undefined): (path: string) => boolean {
  if (root === undefined) return isAbsolute;
  const clone = cloneAround(resolve(root));
  const realClone = realPath(clone);
  return (path) => isAbsolute(path) && !holds(clone, path) && !holds(realClone, realPath(path));
}

/** PATH without the folders whose contents the repository decides. */
export const foldersOnPath = (root: string | undefined): string[] =>
  absoluteFoldersOnPath(process.env, platform).filter(outsideOf(root));

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The absolute path of a program, unless it is in the repository or a link to a file there. */
export function findExecutable(program: string, root: string | undefined): string | undefined {
  const isOutside = outsideOf(root);
  const places = /[\\/]/.test(program) ? [program] : foldersOnPath(root).map((folder) => join(folder, program));
  return places
    .flatMap((place) => executableNames(place, platform))
    .find((path) => isExecutable(path) && isOutside(path));
}
