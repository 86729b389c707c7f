// Finds programs on PATH, but never one that the repository supplies.
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { realPath, within } from "@x/files/disk";

export const isOutside = (root: string, path: string): boolean =>
  isAbsolute(path) && within(root, path) === undefined && within(root, realPath(path)) === undefined;

/** PATH without the folders whose contents the repository decides, such as its `node_modules/.bin` or `.venv`. */
export const foldersOnPath = (root: string): string[] =>
  (process.env.PATH ?? "").split(delimiter).filter((folder) => isOutside(root, folder));

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Where a program is, unless it is in the repository or a link to a file there. */
export function findExecutable(program: string, root: string): string | undefined {
  const endings = process.platform === "win32" ? [".exe", ".cmd", ".bat", ""] : [""];
  const places = /[\\/]/.test(program) ? [program] : foldersOnPath(root).map((folder) => join(folder, program));
  return places
    .flatMap((place) => endings.map((ending) => place + ending))
    .find((path) => isOutside(root, path) && isExecutable(path));
}
