import { randomUUID } from "node:crypto";
import { type FSWatcher, lstatSync, rmSync, statfsSync, watch, writeFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { codeOf, messageOf } from "@x/common";
import { globalRules } from "../discovery/ignore-rules";
import { walk } from "../discovery/walk";
import { identityOf, requireRoot } from "../model/identity";
import type { IndexStatus } from "../model/types";
import { eventPath, type WatchRules, watchRules } from "./watch-rules";

const markerWaitMs = 500;
/** Some causes lie outside the root, such as git's global ignore file, so a scan is never skipped for longer. */
const trustMs = 60_000;
const unrelated = /(^|\/)\.cairn(-memory)?(\/|$)|(^|\/)\.git\/(?!index$|info\/|exclude$)/;

/**
 * Lets a long-lived process skip the scan before a query. It is believed only when a marker written now comes back
 * as an event, which proves that every earlier event has been delivered. Where that is no proof, the watcher
 * only starts updates in the background.
 */
export class Watcher {
  /** The folders whose changes matter. Under a recursive watch, only the root has a watcher of its own. */
  readonly #watchers = new Map<string, FSWatcher | undefined>();
  readonly #markers = new Map<string, () => void>();
  #markerWatcher: FSWatcher | undefined;
  #rules: WatchRules = { recursive: false, markerIsProof: false };
  #rootIdentity: string | undefined;
  #scannedAt = Number.NEGATIVE_INFINITY;
  #foldersChanged = true;
  #failure: string | undefined;
  #closed = false;

  constructor(
    private readonly root: string,
    private readonly markerFolder: string,
    private readonly onChange: () => void,
    private readonly platform = process.platform,
  ) {}

  get status(): NonNullable<IndexStatus["watcher"]> {
    return this.#failure ? { state: "degraded", reason: this.#failure } : { state: "current" };
  }

  /** True only when nothing has changed since the last scan began. */
  async provesCurrent(): Promise<boolean> {
    const isQuiet = () => !this.#failure && performance.now() - this.#scannedAt < trustMs;
    if (!this.#rules.markerIsProof || !isQuiet()) return false;
    return (await this.#markerReturns()) && isQuiet() && identityOf(this.root) === this.#rootIdentity;
  }

  /** Call before a scan: what changes from now on is noticed. */
  async arm(): Promise<void> {
    const rootIdentity = requireRoot(this.root);
    if (rootIdentity !== this.#rootIdentity) {
      this.#forget("");
      this.#rules = watchRules(this.platform, statfsSync(this.root).type);
      this.#rootIdentity = rootIdentity;
    }
    if (this.#foldersChanged && !this.#failure) {
      const rules = await globalRules(this.root);
      this.#foldersChanged = false;
      if (this.#rules.markerIsProof) this.#watchMarkers();
      for (const folder of ["", ".git", ".git/info"]) this.#watch(folder);
      walk(this.root, "", rules, { folder: (folder) => this.#watch(folder) });
    }
    this.#scannedAt = performance.now();
  }

  /** Call after a scan. Tracked or included files may lie in folders that are otherwise ignored. */
  cover(paths: Iterable<string>): void {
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
    for (const watcher of this.#watchers.values()) watcher?.close();
    this.#watchers.clear();
  }

  #watch(folder: string): boolean {
    if (this.#watchers.has(folder)) return true;
    const { recursive } = this.#rules;
    if (recursive && folder !== "") {
      this.#watchers.set(folder, undefined);
      return true;
    }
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
    const path = posix.join(folder, eventPath(this.platform, name));
    const parent = posix.dirname(path);
    if (unrelated.test(path) || (this.#rules.recursive && parent !== "." && !this.#watchers.has(parent))) return;
    // This is how the root's own removal is reported. A new root may be given the old one's identity.
    if (event === "rename" && path === basename(this.root)) this.#rootIdentity = undefined;
    if (posix.basename(path) === ".gitignore" || (event === "rename" && this.#isFolder(path)))
      this.#foldersChanged = true;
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
    this.#foldersChanged = true;
    for (const [path, watcher] of this.#watchers) {
      if (folder !== "" && path !== folder && !path.startsWith(`${folder}/`)) continue;
      watcher?.close();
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
    if (identityOf(file)) rmSync(file, { force: true });
    // The marker's folder may have been deleted and made again, so it is watched anew.
    if (!returned) this.#foldersChanged = true;
    return returned;
  }
}
