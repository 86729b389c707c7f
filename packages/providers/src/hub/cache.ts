import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

const xdgCache = (): string => process.env.XDG_CACHE_HOME || join(homedir(), ".cache");

/** Where the hub's own clients keep a repository, so that one download serves them and us. */
export function hubFolder(repository: string): string {
  const { HF_HUB_CACHE, HF_HOME } = process.env;
  const cache = HF_HUB_CACHE || join(HF_HOME || join(xdgCache(), "huggingface"), "hub");
  return join(expandHome(cache), `models--${repository.replace("/", "--")}`);
}

export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir());

function notePath(name: string): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const native = process.platform === "darwin" ? join(homedir(), "Library", "Caches") : LOCALAPPDATA;
  return join(XDG_CACHE_HOME || native || xdgCache(), "cairn", name);
}

/** A note is a small file in the user's cache folder that saves work for later processes. Losing one is harmless. */
export function readNote(name: string): Buffer | undefined {
  try {
    return readFileSync(notePath(name));
  } catch {
    return undefined;
  }
}

/** Replaces a note, or removes it when there is no content. */
export function writeNote(name: string, content: string | Int32Array | undefined): void {
  try {
    if (content === undefined) rmSync(notePath(name), { force: true });
    else writeAtomically(notePath(name), content);
  } catch {
    // With a read-only home folder, the next process does the work again.
  }
}

export function writeAtomically(path: string, content: string | Int32Array): void {
  const draft = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.incomplete`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, content);
  renameSync(draft, path);
}
