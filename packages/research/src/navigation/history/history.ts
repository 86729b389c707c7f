/**
 * The commits that changed some lines, a file or a folder. Nothing is stored: git is asked each time.
 *
 * Lines are followed by `git log -L`, and a file by `git log --follow`. Both cross renames. A commit that only changed
 * layout is set aside. If it rewrote the whole file, as a change of line endings does, git would from there on list
 * every commit to that file. So the lines are found again in the old text, and a new log starts from its parent.
 */
import { posix } from "node:path";
import { compareText, isWithin, plural, type SourceRange, type TaskOptions } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { type Hunk, parseDiff, unquote } from "../git-diff";
import { changesOnlyLayout, type Patch, parsePatch, rangeBeforeLayout } from "./patch";
import { bounds, type Checkout, type Commit, HistoryUnavailable, type LogEntry, openCheckout } from "./repository";

/** Lines of a file as it is now, a whole file, or a folder. */
export type HistoryTarget = SourceRange | { path: string; isFolder: boolean };

export interface Change {
  commit: Commit;
  /** Empty for a folder. Its lines are not masked. */
  patch: Patch;
  /** The file's path before the commit, if the commit moved it. */
  renamedFrom?: string;
}

export interface History {
  /** Newest first. */
  changes: Change[];
  /** The commits that only changed layout, or that `.git-blame-ignore-revs` lists. */
  reformattings: Commit[];
  /** The files that the same commits changed, most often first. Empty unless it was asked for. */
  companions: { path: string; commits: number }[];
  unknowns: string[];
}

export interface HistoryOptions extends TaskOptions {
  root: string;
  snapshot: Pick<Snapshot, "files" | "lines">;
  withCompanions?: boolean;
}

type Step = LogEntry & { patch: Patch; isLayout: boolean };

const mostRestarts = 5;
/** A commit to more files than this is a sweep, and says nothing of which belong together. */
const largestCommit = 30;
const mostCompanions = 10;

const literal = (name: string) => `:(literal)${name}`;
const limit = `--max-count=${bounds.commits + 1}`;

/** Where a line of the file on disk is in HEAD. An edited line goes to the start or the end of what it replaced. */
function lineInHead(line: number, hunks: readonly Hunk[], side: "start" | "end"): number {
  let shift = 0;
  for (const { oldStart, removed, start, added } of hunks) {
    if (line < start || (line === start && added === 0)) break;
    if (line < start + added) {
      if (removed.length === 0) return side === "start" ? oldStart + 1 : oldStart;
      return side === "start" ? oldStart : oldStart + removed.length - 1;
    }
    shift += removed.length - added;
  }
  return line + shift;
}

async function followLines(
  checkout: Checkout,
  from: string,
  name: string,
  [start, end]: readonly number[],
  restarts = 0,
): Promise<Step[]> {
  const steps: Step[] = [];
  for (const entry of await checkout.log([limit, `-L${start},${end}:${name}`, from])) {
    const patch = parsePatch(entry.output);
    const isLayout = changesOnlyLayout(patch);
    const earlier = !isLayout && patch.added.length > 0 ? rangeBeforeLayout(patch) : undefined;
    steps.push({ ...entry, patch, isLayout: isLayout || earlier !== undefined });
    if (earlier && patch.oldPath && restarts < mostRestarts) {
      const oldName = checkout.fromFolder(patch.oldPath);
      return [...steps, ...(await followLines(checkout, `${entry.commit.id}^`, oldName, earlier, restarts + 1))];
    }
  }
  // A merge is listed with no patch, beside the commits that it brought in.
  return steps.filter(({ patch }) => patch.path !== undefined);
}

async function stepsOf(checkout: Checkout, target: HistoryTarget, unknowns: string[]): Promise<Step[]> {
  const stepOf = (entry: LogEntry) => {
    const patch = parsePatch(entry.output);
    return { ...entry, patch, isLayout: changesOnlyLayout(patch) };
  };
  if ("isFolder" in target && target.isFolder)
    return (await checkout.log([limit, "--no-merges", "HEAD", "--", "."])).map(stepOf);
  const name = posix.basename(target.path);
  if ((await checkout.git(["ls-tree", "HEAD", "--", literal(name)])) === "") {
    throw new HistoryUnavailable(`\`${target.path}\` has not been committed, so it has no history.`);
  }
  if ("isFolder" in target) {
    return (await checkout.log([limit, "--no-merges", "--follow", "--patch", "-U1", "HEAD", "--", literal(name)])).map(
      stepOf,
    );
  }
  const edits = [
    "diff",
    "-U0",
    "--inter-hunk-context=0",
    "--no-color",
    "--no-prefix",
    "HEAD",
    "--",
    literal(name),
  ] as const;
  const [hunks = []] = parseDiff(await checkout.git(edits)).values();
  const [start, end] = [lineInHead(target.startLine, hunks, "start"), lineInHead(target.endLine, hunks, "end")];
  if (hunks.some((hunk) => hunk.start <= target.endLine && target.startLine < hunk.start + Math.max(1, hunk.added))) {
    unknowns.push(`These lines of \`${target.path}\` have changes that are not committed.`);
  }
  return start <= end ? followLines(checkout, "HEAD", `./${name}`, [start, end]) : [];
}

async function companionsOf(
  checkout: Checkout,
  changes: readonly Change[],
  target: HistoryTarget,
  { snapshot }: HistoryOptions,
) {
  if (changes.length === 0) return [];
  const indexed = new Set((await snapshot.files()).map(({ path }) => path));
  const counts = new Map<string, number>();
  const ids = changes.map(({ commit }) => commit.id);
  for (const { output } of await checkout.log(["--no-walk", "--name-only", "--no-renames", ...ids, "--"])) {
    const paths = output
      .split("\n")
      .filter(Boolean)
      .map((name) => checkout.fromRoot(unquote(name)));
    if (paths.length <= largestCommit) for (const path of paths) counts.set(path, (counts.get(path) ?? 0) + 1);
  }
  // Among many commits, one that two files share is chance.
  const least = changes.length > 3 ? 2 : 1;
  return [...counts]
    .filter(([path, commits]) => commits >= least && indexed.has(path) && !isWithin(path, [target.path]))
    .map(([path, commits]) => ({ path, commits }))
    .sort((a, b) => b.commits - a.commits || compareText(a.path, b.path))
    .slice(0, mostCompanions);
}

async function readHistory(target: HistoryTarget, options: HistoryOptions): Promise<History> {
  const folder = "isFolder" in target && target.isFolder ? target.path : posix.dirname(target.path);
  const checkout = await openCheckout(options.root, folder, options.signal);
  const unknowns: string[] = [];
  const steps = await stepsOf(checkout, target, unknowns);
  if (steps.length > bounds.commits) unknowns.push(`Only the newest ${plural(bounds.commits, "commit")} were read.`);
  if (checkout.isShallow)
    unknowns.push("This is a shallow clone, so older commits are not known. `git fetch --unshallow` gets them.");
  // The oldest commit of a shallow clone seems to add every line, which would blame it for all that came before.
  const known = steps.slice(0, bounds.commits).filter(({ hasParent }) => hasParent || !checkout.isShallow);
  const ignored = new Set(
    (await options.snapshot.lines(".git-blame-ignore-revs"))?.map((line) => line.split(/[\s#]/)[0]),
  );
  const isMoved = ({ oldPath, path }: Patch) => oldPath !== undefined && path !== undefined && oldPath !== path;
  const isSetAside = ({ commit, patch, isLayout }: Step) => !isMoved(patch) && (isLayout || ignored.has(commit.id));
  const changes = known
    .filter((step) => !isSetAside(step))
    .map(({ commit, patch }) => ({
      commit,
      patch,
      renamedFrom: isMoved(patch) ? checkout.fromRoot(patch.oldPath ?? "") : undefined,
    }));
  const companions = options.withCompanions ? await companionsOf(checkout, changes, target, options) : [];
  return { changes, reformattings: known.filter(isSetAside).map(({ commit }) => commit), companions, unknowns };
}

/** It does not fail for want of git, of a checkout or of time: that is one of the `unknowns`. */
export const historyOf = (target: HistoryTarget, options: HistoryOptions): Promise<History> =>
  readHistory(target, options).catch((error: unknown) => {
    if (!(error instanceof HistoryUnavailable)) throw error;
    return { changes: [], reformattings: [], companions: [], unknowns: [error.message] };
  });
