import { createHash } from "node:crypto";
import { accessSync, constants, existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { CairnError, codeOf, type Notice } from "@x/common";
import { cacheFolder } from "@x/files/disk";

/** Creates the folder, which ignores itself in git. */
export function ensureFolder(folder: string): void {
  try {
    // The parent of `.cairn` is the root, which must not be made again once it has been deleted.
    mkdirSync(folder, { recursive: basename(folder) !== ".cairn" });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  const ignoreFile = join(folder, ".gitignore");
  if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, "*\n");
}

function obstacleTo(folder: string): string | undefined {
  try {
    // A cloned repository could point these anywhere.
    const links = [
      folder,
      ...[".gitignore", "index.db", "index.db-wal", "index.db-shm", "writer.lock", "vectors.lock"].map((name) =>
        join(folder, name),
      ),
    ];
    if (links.some((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())) return "it is a link";
    ensureFolder(folder);
    accessSync(folder, constants.W_OK);
    return undefined;
  } catch (error) {
    return codeOf(error) === "ENOSPC" ? "the disk is full" : `it cannot be written: ${codeOf(error)}`;
  }
}

function folderInCache(root: string): string {
  const name = join("indexes", createHash("sha256").update(root).digest("hex").slice(0, 16));
  // On macOS, version 0.1.0 used ~/.cache. An index that is there stays in use, since its vectors may have been paid for.
  const earlier = join(homedir(), ".cache", "cairn", name);
  const keepsEarlier = process.platform === "darwin" && !process.env.XDG_CACHE_HOME && existsSync(earlier);
  return keepsEarlier ? earlier : join(cacheFolder(), name);
}

/** `.cairn` in the root; or, with a notice, a folder in the user's cache when that cannot be used. */
export function chooseIndexFolder(root: string): { folder: string; notice?: Notice } {
  const folder = join(root, ".cairn");
  const obstacle = obstacleTo(folder);
  if (!obstacle) return { folder };

  const fallback = folderInCache(root);
  const problem = `The index cannot be kept in ${folder} (${obstacle})`;
  const secondObstacle = obstacleTo(fallback);
  if (!secondObstacle)
    return { folder: fallback, notice: { code: "index_in_cache", message: `${problem}, so it is in ${fallback}.` } };
  const message = `${problem}, nor in ${fallback} (${secondObstacle}). Make one of them writable.`;
  throw new CairnError("storage_failed", message, { value: folder });
}
