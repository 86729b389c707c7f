import { mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { CairnError, messageOf } from "@x/common";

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

export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir());

/** Cairn's folder in the platform's place for caches. */
export function cacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const native = process.platform === "darwin" ? join(homedir(), "Library", "Caches") : LOCALAPPDATA;
  return join(XDG_CACHE_HOME || native || join(homedir(), ".cache"), "cairn");
}

/** Replaces a file in one step, so that no reader sees half of it, and keeps its permissions. */
export function replaceFile(path: string, content: string | NodeJS.ArrayBufferView): void {
  // Containers reuse process ids, so a draft that a killed process left must not be in the way of the next.
  const draft = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(draft, content, { flag: "wx", mode: statSync(path, { throwIfNoEntry: false })?.mode });
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (cause) {
    const message = `Cannot write ${path}: ${messageOf(cause)}. Check the folder's permissions and free space.`;
    throw new CairnError("storage_failed", message, { value: path, cause });
  }
}
