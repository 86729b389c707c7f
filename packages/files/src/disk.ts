import { mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { CairnError, codeOf, messageOf } from "@x/common";
import { cacheHome, isRenameBlocked, relativeInside } from "./platform";

/** `path` relative to `root` with `/`, or undefined when it lies outside. Both are absolute. */
export const within = (root: string, path: string): string | undefined => relativeInside(root, path, process.platform);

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
export const cacheFolder = (): string => join(cacheHome(process.platform, process.env, homedir()), "cairn");

const RENAME_ATTEMPTS = 20;
const RENAME_WAIT_MS = 50;

function renameWhenFree(from: string, to: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (attempt === RENAME_ATTEMPTS || !isRenameBlocked(codeOf(error), process.platform)) throw error;
      // Waiting on a value that nothing changes is the way to sleep in synchronous code.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RENAME_WAIT_MS);
    }
  }
}

/** Replaces a file in one step, so that no reader sees half of it, and keeps its permissions. */
export function replaceFile(path: string, content: string | NodeJS.ArrayBufferView): void {
  // Containers reuse process ids, so a draft that a killed process left must not be in the way of the next.
  const draft = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(draft, content, { flag: "wx", mode: statSync(path, { throwIfNoEntry: false })?.mode });
      renameWhenFree(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (cause) {
    const message = `Cannot write ${path}: ${messageOf(cause)}. Check the folder's permissions and free space.`;
    throw new CairnError("storage_failed", message, { value: path, cause });
  }
}
