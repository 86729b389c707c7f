import { lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, sep } from "node:path";
import { CairnError, codeOf, messageOf, notify, type TaskOptions } from "@x/common";
import { within } from "@x/files/disk";
import { enclosingRepository, isIndexPath, isRepository, listedByGit } from "../git/repository";
import type { DiscoveryOptions } from "../model/options";
import { type Skip, skips } from "../model/skips";
import { Found } from "./found";
import { compileRules, globalRules } from "./ignore-rules";
import { isSecretFile } from "./secret-files";
import { ownFolder, walk } from "./walk";

export { type Found, stampOf } from "./found";

function linkReason(root: string, file: string): string {
  try {
    if (within(root, realpathSync(file)) !== undefined)
      return "a link; what it points to is indexed under its own path";
    return "a link to outside the root; name it in `include` to index it";
  } catch {
    return "a broken link";
  }
}

function isLinkedWorktree(folder: string): boolean {
  const pointer = join(folder, ".git");
  return statSync(pointer).isFile() && /[\\/]worktrees[\\/][^\\/]+\s*$/.test(readFileSync(pointer, "utf8"));
}

/** An index or findings that came with a clone could say anything, also by way of a link or a submodule. */
function refuseCommittedIndex(path: string): void {
  if (!isIndexPath(path)) return;
  const advice = "Run `git rm -rf .cairn`, and Cairn will build its own.";
  throw new CairnError("invalid_input", `${path} is tracked by git, so it cannot be trusted. ${advice}`, {
    value: path,
  });
}

class Discovery {
  readonly found = new Map<string, Found>();
  readonly #isExcluded: (path: string) => boolean;

  constructor(
    private readonly root: string,
    exclude: readonly string[],
    private readonly task: TaskOptions,
  ) {
    const rules = exclude.length > 0 ? compileRules(exclude) : undefined;
    this.#isExcluded = (path) => rules?.ignores(path) ?? false;
  }

  /** Adds what git lists in a folder, or what its ignore files allow when git cannot say. */
  async addFolder(folder: string, included = false, isLarge?: Promise<boolean>): Promise<void> {
    const absolute = join(this.root, folder);
    const base = folder ? `${folder}/` : "";
    const nested: string[] = [];
    let listedAny = false;
    for await (const entries of enclosingRepository(absolute) ? this.#askGit(absolute, isLarge) : []) {
      for (const { path, tracked } of entries) {
        listedAny = true;
        if (tracked && folder === "") refuseCommittedIndex(path);
        const packages = tracked ? undefined : /^(?:.*?\/)??node_modules(?=\/)/.exec(path)?.[0];
        if (packages) this.#skip(base + packages, skips.installedPackages);
        else if (this.#add(base + path, included) === "folder") nested.push(base + path);
      }
    }
    // Git lists nothing in a folder that an enclosing repository ignores, but the user asked for this one.
    if (!listedAny) {
      walk(this.root, folder, await globalRules(this.root), {
        folder: (path) => !(isRepository(join(this.root, path)) && nested.push(path)),
        file: (path) => this.#add(path, included),
        skipped: (path, skip) => this.#skip(path, skip),
      });
    }
    for (const path of nested) await this.#addNested(path, included);
  }

  async addIncluded(pattern: string): Promise<void> {
    const parts = pattern
      .replaceAll("\\", "/")
      .split("/")
      .filter((part) => part !== "" && part !== ".");
    const firstGlob = parts.findIndex((part) => /[*?[]/.test(part));
    const start = (firstGlob < 0 ? parts : parts.slice(0, firstGlob)).join("/");
    const stats = statSync(join(this.root, start), { throwIfNoEntry: false });
    if (!stats || parts.includes("..")) return;
    if (this.found.get(start)?.skip) this.found.delete(start);
    if (!stats.isDirectory()) {
      this.#add(start, true);
      return;
    }
    const wholeFolder = firstGlob < 0 || parts.slice(firstGlob).join("/") === "**";
    const rules = compileRules([parts.join("/")]);
    const clones: string[] = [];
    const folder = (path: string) => !(wholeFolder && isRepository(join(this.root, path)) && clones.push(path));
    const file = (path: string) => {
      if (!this.found.has(path) && (wholeFolder || rules.ignores(path))) this.#add(path, true, lstatSync);
    };
    if (folder(start)) walk(this.root, start, undefined, { folder, file });
    for (const clone of clones) await this.addFolder(clone, true);
  }

  async *#askGit(folder: string, isLarge: Promise<boolean> | undefined) {
    try {
      yield* listedByGit(folder, this.root, isLarge);
    } catch (error) {
      const remedy = /dubious ownership|unsafe repository/.test(messageOf(error))
        ? ` If you trust its owner, run: git config --global --add safe.directory "${enclosingRepository(folder)}"`
        : "";
      const effect = "Only .gitignore files decide what is indexed, and a committed .cairn cannot be detected.";
      const message = `Git did not list ${folder} (${messageOf(error)}). ${effect}${remedy}`;
      notify(this.task, { code: "git_refused", message });
    }
  }

  async #addNested(folder: string, included: boolean): Promise<void> {
    const absolute = join(this.root, folder);
    if (!isRepository(absolute)) {
      if (readdirSync(absolute).length === 0)
        this.#skip(folder, {
          code: "empty_submodule",
          reason: "a submodule that is not checked out; run `git submodule update --init`",
        });
    } else if (isLinkedWorktree(absolute) && enclosingRepository(this.root)) {
      this.#skip(folder, {
        code: "other_worktree",
        reason: "another worktree; run Cairn inside it, or name it in `include`",
      });
    } else await this.addFolder(folder, included);
  }

  #add(path: string, included: boolean, inspect = included ? statSync : lstatSync): "folder" | undefined {
    if (ownFolder.test(path)) return;
    const file = this.root + sep + path;
    let stats: Stats;
    try {
      stats = inspect(file);
    } catch (error) {
      if (path.includes("\uFFFD")) this.#skip(path, { code: "invalid_name", reason: "its name is not valid UTF-8" });
      else if (!/^(ENOENT|ENOTDIR)$/.test(codeOf(error) ?? "")) this.#skip(path, skips.unreadable(codeOf(error)));
      return;
    }
    if (stats.isDirectory()) return "folder";
    if (this.#isExcluded(path)) this.#skipExcluded(path);
    else if (stats.isSymbolicLink()) this.#skip(path, { code: "link", reason: linkReason(this.root, file) });
    else if (!stats.isFile()) this.#skip(path, { code: "not_a_file", reason: "not a regular file" });
    else if (isSecretFile(path)) this.#skip(path, { code: "secret", reason: "may hold secrets" });
    else this.found.set(path, new Found(stats, included));
    return;
  }

  /** An excluded folder is listed once, not file by file. */
  #skipExcluded(path: string): void {
    let end = path.indexOf("/");
    while (end >= 0 && !this.#isExcluded(path.slice(0, end + 1))) end = path.indexOf("/", end + 1);
    this.#skip(end < 0 ? path : path.slice(0, end), { code: "excluded", reason: "matches `exclude`" });
  }

  #skip(path: string, skip: Skip): void {
    this.found.set(path, Found.skipped(skip));
  }
}

/**
 * Everything under `root` (a real path) that belongs in the index or is left out for a reason, by relative path.
 * `isLarge` is a guess that affects only the speed.
 */
export async function discover(
  root: string,
  options: DiscoveryOptions = {},
  task: TaskOptions = {},
  isLarge?: Promise<boolean>,
): Promise<Map<string, Found>> {
  const discovery = new Discovery(root, options.exclude ?? [], task);
  await discovery.addFolder("", false, isLarge);
  for (const pattern of options.include ?? []) await discovery.addIncluded(pattern);
  return discovery.found;
}
