import { readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { cacheFolder, expandHome, replaceFile } from "@x/files/disk";

/** Where the hub's own clients keep a repository, so that one download serves them and us. */
export function hubFolder(repository: string): string {
  const { HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  const cache =
    HF_HUB_CACHE || join(HF_HOME || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface"), "hub");
  return join(expandHome(cache), `models--${repository.replace("/", "--")}`);
}

const cachePath = (name: string): string => join(cacheFolder(), name);

/** Reads a small file from Cairn's cache folder. Such files only save work, so a missing one is harmless. */
export function readCacheFile(name: string): Buffer | undefined {
  try {
    return readFileSync(cachePath(name));
  } catch {
    return undefined;
  }
}

/** Replaces a file in the cache folder, or removes it when there is no content. */
export function writeCacheFile(name: string, content: string | Int32Array | undefined): void {
  try {
    if (content === undefined) rmSync(cachePath(name), { force: true });
    else replaceFile(cachePath(name), content);
  } catch {
    // With a read-only home folder, the next process does the work again.
  }
}
