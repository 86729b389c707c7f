// Reads what changed in a git range as hunks, numbered by the lines that the files have on disk now.
import { CairnError } from "@x/common";
import { runGit } from "@x/indexer/internal";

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

interface Repository {
  root: string;
  signal?: AbortSignal;
}

async function git({ root, signal }: Repository, args: readonly string[]): Promise<string> {
  try {
    return await runGit(root, args, { signal, maxBytes: MAX_DIFF_BYTES });
  } catch (cause) {
    if (!(cause instanceof CairnError) || cause.code !== "invalid_input") throw cause;
    const message = `git could not make that diff: ${cause.value}. Give a commit, A..B or A...B of this repository.`;
    throw new CairnError("invalid_input", message, { cause });
  }
}

const escapes: Record<string, string> = { t: "\t", n: "\n", r: "\r" };

/** Git ends a name that has spaces with a tab, and quotes one that has odd characters as C would. */
function pathIn(header: string): string {
  const name = header.slice("+++ ".length).replace(/\t$/, "");
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
}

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
    else if (hunks.length === 0 && /^(---|\+\+\+) (?!\/dev\/null$)/.test(line)) diff.set(pathIn(line), hunks);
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

const wholeFile = (): Hunk => ({ oldStart: 0, removed: [], start: 1, added: Number.POSITIVE_INFINITY });

async function diffOf(repository: Repository, range: string): Promise<Diff> {
  const plain = ["--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix", "--no-renames", "--ignore-submodules"];
  const run = (form: string[]) =>
    git(repository, ["diff", ...plain, "--relative", ...form, "--end-of-options", range, "--"]);
  const diff = parseDiff(await run(["--unified=0", "--inter-hunk-context=0"]));
  // A patch has no hunk for a file that git takes for binary, as it does UTF-16 source.
  for (const [, path = ""] of (await run(["--numstat", "-z"])).matchAll(/(?<=^|\0)-\t-\t([^\0]+)/g))
    diff.set(path, [wholeFile()]);
  return diff;
}

/** What changed in a range. One commit is compared with the working tree, untracked files included. */
export async function readDiff(repository: Repository, range: string): Promise<Diff> {
  if (/^-|\.\.-|\p{Cc}|^\s*$/u.test(range)) {
    throw new CairnError("invalid_input", `"${range}" is not a git range. Give a commit, A..B or A...B.`, {
      value: range,
    });
  }
  await git(repository, ["rev-parse", "--git-dir"]);
  const diff = await diffOf(repository, range);
  const ends = /^(.+)\^[!-]\d*$|\.{2,3}(.*)$/.exec(range);
  if (!ends) {
    const untracked = (await git(repository, ["ls-files", "-z", "--others", "--exclude-standard"])).split("\0");
    for (const path of untracked.filter(Boolean)) diff.set(path, [wholeFile()]);
    return diff;
  }
  const since = await diffOf(repository, ends[1] ?? (ends[2] || "HEAD"));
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
  return diff;
}
