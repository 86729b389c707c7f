import { randomUUID } from "node:crypto";
import { type FSWatcher, lstatSync, rmSync, watch, writeFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { codeOf, messageOf } from "@x/common";
import { globalRules } from "../discovery/ignore-rules";
import { walk } from "../discovery/walk";
import type { IndexStatus } from "../model/types";

const markerWaitMs = 500;
/** Some causes lie outside the root, such as git's global ignore file, so a scan is never skipped for longer. */
const trustMs = 60_000;
/** Linux watches folder by folder; elsewhere one recursive watch covers the tree. */
const recursive = process.platform !== "linux";
const unrelated = /(^|[\\/])\.cairn(-memory)?([\\/]|$)|(^|[\\/])\.git[\\/](?!index$|info[\\/]|exclude$)/;

/**
 * Lets a long-lived process skip the scan before a query. It is believed only when a marker written now comes back
 * as an event, which proves that every earlier event has been delivered.
 */
export class Watcher {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #markers = new Map<string, () => void>();
  #markerWatcher: FSWatcher | undefined;
  #scannedAt = Number.NEGATIVE_INFINITY;
  #foldersChanged = true;
  #failure: string | undefined;
  #closed = false;

  constructor(
    private readonly root: string,
    private readonly markerFolder: string,
    private readonly onChange: () => void,
  ) {}

  get status(): NonNullable<IndexStatus["watcher"]> {
    return this.#failure ? { state: "degraded", reason: this.#failure } : { state: "current" };
  }

  /** True only when nothing has changed since the last scan began. */
  async provesCurrent(): Promise<boolean> {
    const isQuiet = () => !this.#failure && performance.now() - this.#scannedAt < trustMs;
    return isQuiet() && (await this.#markerReturns()) && isQuiet();
  }

  /** Call before a scan: what changes from now on is noticed. */
  async arm(): Promise<void> {
    if (this.#foldersChanged && !this.#failure) {
      const rules = await globalRules(this.root);
      this.#foldersChanged = false;
      this.#watchMarkers();
      for (const folder of recursive ? [""] : ["", ".git", ".git/info"]) this.#watch(folder);
      if (!recursive) walk(this.root, "", rules, { folder: (folder) => this.#watch(folder) });
    }
    this.#scannedAt = performance.now();
  }

  /** Call after a scan. Tracked or included files may lie in folders that are otherwise ignored. */
  cover(paths: Iterable<string>): void {
    if (recursive) return;
    for (const path of paths) {
      for (let folder = posix.dirname(path); folder !== "." && !this.#watchers.has(folder); ) {
        if (!this.#watch(folder)) return;
        this.distrust();
        folder = posix.dirname(folder);
      }
    }
  }

  distrust(): void {
    this.#scannedAt = Number.NEGATIVE_INFINITY;
  }

  close(): void {
    this.#closed = true;
    this.#markerWatcher?.close();
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }

  #watch(folder: string): boolean {
    if (this.#watchers.has(folder)) return true;
    const watcher = this.#open(join(this.root, folder), recursive, (event, name) => this.#noticed(folder, event, name));
    if (watcher) this.#watchers.set(folder, watcher);
    return watcher !== undefined;
  }

  #watchMarkers(): void {
    this.#markerWatcher?.close();
    this.#markerWatcher = this.#open(this.markerFolder, false, (_, name) => this.#markers.get(basename(name))?.());
  }

  #open(folder: string, deep: boolean, listener: (event: string, name: string) => void): FSWatcher | undefined {
    if (this.#closed) return undefined;
    try {
      const watcher = watch(folder, { recursive: deep }, (event, name) => listener(event, name ?? ""));
      return watcher.on("error", (error) => this.#degrade(error));
    } catch (error) {
      if (!/^(ENOENT|ENOTDIR|EACCES)$/.test(codeOf(error) ?? "")) this.#degrade(error);
      return undefined;
    }
  }

  #noticed(folder: string, event: string, name: string): void {
    const path = posix.join(folder, name);
    if (unrelated.test(path)) return;
    if (name === ".gitignore" || (event === "rename" && this.#isFolder(path))) this.#foldersChanged = true;
    // A watch follows a folder that is moved, and dies with one that is deleted.
    if (event === "rename" && this.#watchers.has(path)) this.#forget(path);
    this.distrust();
    this.onChange();
  }

  #isFolder(path: string): boolean {
    try {
      return lstatSync(join(this.root, path)).isDirectory();
    } catch {
      return false;
    }
  }

  #forget(folder: string): void {
    for (const [path, watcher] of this.#watchers) {
      if (path !== folder && !path.startsWith(`${folder}/`)) continue;
      watcher.close();
      this.#watchers.delete(path);
    }
  }

  #degrade(error: unknown): void {
    const cause = codeOf(error) === "ENOSPC" ? "the system's limit on watches is reached" : messageOf(error);
    this.#failure = `${cause}; every query scans the disk instead`;
    this.close();
  }

  async #markerReturns(): Promise<boolean> {
    const name = `marker-${randomUUID()}`;
    const file = join(this.markerFolder, name);
    let timer: NodeJS.Timeout | undefined;
    const returned = await new Promise<boolean>((settle) => {
      this.#markers.set(name, () => settle(true));
      timer = setTimeout(settle, markerWaitMs, false);
      writeFileSync(file, "");
    }).catch(() => false);
    clearTimeout(timer);
    this.#markers.delete(name);
    rmSync(file, { force: true });
    // The marker's folder may have been deleted and made again, so it is watched anew.
    if (!returned) this.#foldersChanged = true;
    return returned;
  }
}
