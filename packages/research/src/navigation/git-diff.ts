// Reads what changed in a git range as hunks, numbered by the lines that the files have on disk now.
import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CairnError } from "@x/common";
import { type GitArguments, runGit, textInCommit } from "@x/indexer/internal";

const MAX_DIFF_BYTES = 64 * 2 ** 20;

/** `removed` lines from `oldStart` became `added` lines from `start`. With none on a side, its start is the line before. */
export interface Hunk {
  oldStart: number;
  removed: string[];
  start: number;
  added: number;
}

/** The hunks of each file, numbered as it now is on disk. An untracked or binary file is one hunk of infinite length. */
export type Diff = Map<string, Hunk[]>;

/** A diff, with a way to read its old side. */
export interface Change {
  diff: Diff;
  /** A file's text before the change, with keys masked. Undefined if it was absent, binary or a credential file. */
  oldText(path: string): Promise<string | undefined>;
}

interface Repository {
  root: string;
  signal?: AbortSignal;
  /** The path from the root to a submodule, with a final slash. */
  prefix?: string;
}

/** The two sides of a diff, as commits or trees. With no `to`, the new side is the working tree. */
interface Sides {
  from: string;
  to?: string;
}

const rangeAdvice = "Give a commit, A..B or A...B of this repository.";

/** What to do about each kind of failure, told by git's words. */
const remedies: [RegExp, string][] = [
  [/dubious ownership|unsafe repository/, "If you trust its owner, add the folder to git's safe.directory setting."],
  [/not a git repository|bare repository|work tree/i, "Run this in a git checkout, or name a symbol instead."],
  [/bad revision|unknown revision|ambiguous argument|single revision/i, rangeAdvice],
  [
    /unable to read|bad object|bad file|promisor|corrupt/,
    "An object is missing or damaged. Run git fetch or git fsck.",
  ],
  [/wrote more than|did not finish/, "Give a narrower range."],
];

async function explained<Result>({ prefix }: Repository, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (cause) {
    if (!(cause instanceof CairnError) || cause.code !== "invalid_input") throw cause;
    const remedy = remedies.find(([words]) => words.test(cause.message))?.[1] ?? "Check that git diff works there.";
    const message = `git could not make that diff${prefix ? ` in ${prefix}` : ""}: ${cause.value}. ${remedy}`;
    throw new CairnError("invalid_input", message, { cause });
  }
}

const folderOf = ({ root, prefix = "" }: Repository) => join(root, prefix);
const limitsOf = ({ root, signal }: Repository) => ({ root, signal, maxBytes: MAX_DIFF_BYTES });
const git = (repository: Repository, args: GitArguments): Promise<string> =>
  explained(repository, runGit(folderOf(repository), args, limitsOf(repository)));

const escapes: Record<string, string> = { t: "\t", n: "\n", r: "\r" };

/** Git ends a name that has spaces with a tab, and quotes one that has odd characters as C would. */
export function unquote(written: string): string {
  const name = written.replace(/\t$/, "");
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
}

const wholeFile = (): Hunk => ({ oldStart: 0, removed: [], start: 1, added: Number.POSITIVE_INFINITY });
const binaryFiles = /^Binary files (?:\/dev\/null and (.+)|(.+) and \/dev\/null|(.+) and \3) differ$/;

/** Reads a patch that has no context lines and no prefixes. */
export function parseDiff(patch: string): Diff {
  const diff: Diff = new Map();
  let hunks: Hunk[] = [];
  for (const line of patch.split("\n")) {
    const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,(\d+))? @@/.exec(line);
    if (line.startsWith("diff --git ")) hunks = [];
    else if (header)
      hunks.push({ oldStart: Number(header[1]), removed: [], start: Number(header[2]), added: Number(header[3] ?? 1) });
    else if (hunks.length > 0 && line.startsWith("-")) hunks.at(-1)?.removed.push(line.slice(1));
    else if (hunks.length === 0 && /^(---|\+\+\+) (?!\/dev\/null$)/.test(line))
      diff.set(unquote(line.slice("+++ ".length)), hunks);
    else if (line.startsWith("Binary files ")) {
      // A patch has no hunk for a file that git takes for binary, as it does UTF-16 source.
      const [, added, removed, changed] = binaryFiles.exec(line) ?? [];
      diff.set(unquote(added ?? removed ?? changed ?? ""), [wholeFile()]);
    }
  }
  return diff;
}

/** Where a line went in later edits. One that was itself replaced goes to the start of its replacement. */
function movedLine(line: number, later: readonly Hunk[]): number {
  let moved = line;
  for (const { oldStart, removed, start, added } of later) {
    if (line < oldStart + (removed.length === 0 ? 1 : 0)) break;
    if (line < oldStart + removed.length) return start;
    moved += added - removed.length;
  }
  return moved;
}

async function diffOf(repository: Repository, { from, to }: Sides): Promise<Diff> {
  const plain = ["--no-color", "--no-prefix", "--no-renames", "--ignore-submodules=all", "--relative"];
  const form = ["--unified=0", "--inter-hunk-context=0"];
  return parseDiff(await git(repository, ["diff", ...plain, ...form, from, ...(to ? [to] : []), "--"]));
}

/** Renumbers the hunks of an earlier diff by the edits that have been made since. */
function followLaterEdits(diff: Diff, since: Diff): void {
  for (const [path, hunks] of diff) {
    const later = since.get(path) ?? [];
    if ([...hunks, ...later].some(({ added }) => added === Number.POSITIVE_INFINITY)) {
      diff.set(path, [wholeFile()]);
      continue;
    }
    for (const hunk of hunks) {
      const [first = 0, last = 0] = [hunk.start, hunk.start + hunk.added - 1].map((line) => movedLine(line, later));
      Object.assign(hunk, { start: first, added: hunk.added === 0 ? 0 : last - first + 1 });
    }
  }
}

/** The commit of each submodule, by its path, in a commit or else in git's index. */
async function submodulesIn(repository: Repository, commit: string | undefined): Promise<Map<string, string>> {
  const entries = await git(repository, commit ? ["ls-tree", "-r", "-z", commit] : ["ls-files", "--stage", "-z"]);
  const links = entries.matchAll(/(?<=^|\0)160000 (?:commit )?(\w+)[^\t]*\t([^\0]+)/g);
  return new Map([...links].map(([, id = "", path = ""]) => [path, id]));
}

/** The old side of a submodule that the change added. Git knows the empty tree's id without storing it. */
async function emptyTree(repository: Repository): Promise<string> {
  const format = (await git(repository, ["rev-parse", "--show-object-format"])).trim();
  return hash(format === "sha256" ? "sha256" : "sha1", "tree 0\0");
}

async function changeBetween(repository: Repository, { from, to }: Sides): Promise<Change> {
  const diff = await diffOf(repository, { from, to });
  if (to) followLaterEdits(diff, await diffOf(repository, { from: to }));
  else {
    const untracked = (await git(repository, ["ls-files", "-z", "--others", "--exclude-standard"])).split("\0");
    for (const path of untracked.filter(Boolean)) diff.set(path, [wholeFile()]);
  }

  const submodules = await submodulesIn(repository, to);
  const before = submodules.size > 0 ? await submodulesIn(repository, from) : submodules;
  const inner = new Map<string, Change>();
  for (const [path, commit] of submodules) {
    const submodule = {
      root: repository.root,
      signal: repository.signal,
      prefix: `${repository.prefix ?? ""}${path}/`,
    };
    if (to && commit === before.get(path)) continue;
    if (!existsSync(join(folderOf(submodule), ".git"))) {
      if (commit !== before.get(path)) diff.set(path, [wholeFile()]);
      continue;
    }
    const sides = { from: before.get(path) ?? (await emptyTree(submodule)), to: to && commit };
    const change = await changeBetween(submodule, sides);
    inner.set(`${path}/`, change);
    for (const [file, hunks] of change.diff) diff.set(`${path}/${file}`, hunks);
  }

  function oldText(path: string): Promise<string | undefined> {
    for (const [folder, change] of inner) if (path.startsWith(folder)) return change.oldText(path.slice(folder.length));
    return explained(repository, textInCommit(folderOf(repository), { commit: from, path }, limitsOf(repository)));
  }
  return { diff, oldText };
}

async function sidesOf(repository: Repository, range: string): Promise<Sides> {
  await git(repository, ["rev-parse", "--git-dir"]);
  const hasCommit = await git(repository, ["rev-parse", "--verify", "--quiet", "HEAD"]).catch(() => undefined);
  repository.signal?.throwIfAborted();
  if (!hasCommit && /HEAD|^@/.test(range)) {
    const message =
      "This branch has no commit yet, so there is nothing to compare with. Commit first, or name a symbol.";
    throw new CairnError("invalid_input", message, { value: range });
  }
  // Git lists the range's ends, and marks with ^ those that it starts after. For A...B they are B, A and ^BASE.
  const ends: string[] = (await git(repository, ["rev-parse", range, "--"])).match(/^\^?[\da-f]{40,}$/gm) ?? [];
  const [last] = ends;
  const first = ends.find((end) => end.startsWith("^"))?.slice(1);
  if (last && first) return { from: first, to: last };
  if (last && ends.length === 1) {
    return range.endsWith("^!") ? { from: await emptyTree(repository), to: last } : { from: last };
  }
  const message = `The ends of "${range}" share no history here. Fetch more of it, or give A..B.`;
  throw new CairnError("invalid_input", message, { value: range });
}

/** What changed in a range, also inside submodules. One commit is compared with the working tree and untracked files. */
export async function readChange({ root, signal }: Repository, range: string): Promise<Change> {
  if (/^[-^]|\.\.-|\p{Cc}|^\s*$/u.test(range)) {
    throw new CairnError("invalid_input", `"${range}" is not a git range. ${rangeAdvice}`, { value: range });
  }
  return changeBetween({ root, signal }, await sidesOf({ root, signal }, range));
}

export const readDiff = async (repository: Repository, range: string): Promise<Diff> =>
  (await readChange(repository, range)).diff;
