// Reads the patch of one file in one commit, and tells a change of the code from a change of its layout.
import { unquote } from "../git-diff";

export interface Patch {
  /** As git prints them. There is no `oldPath` for a new file. */
  oldPath?: string;
  path?: string;
  /** Both sides of all the hunks, with their context. */
  before: string[];
  after: string[];
  removed: string[];
  added: string[];
  /** The number of each line of `before`. */
  oldLines: number[];
}

export function parsePatch(output: string): Patch {
  const patch: Patch = { before: [], after: [], removed: [], added: [], oldLines: [] };
  let oldLine: number | undefined;
  for (const line of output.split("\n")) {
    const [mark, text] = [line[0], line.slice(1)];
    if (line.startsWith("@@ ")) oldLine = Number(/-(\d+)/.exec(line)?.[1]);
    else if (line.startsWith("diff --git ")) oldLine = undefined;
    else if (oldLine === undefined) {
      const [, header = "", name = "/dev/null"] = /^(---|\+\+\+|(?:rename|copy) (?:from|to)) (.+)/.exec(line) ?? [];
      const path = header.length === 3 ? unquote(name).slice("a/".length) : unquote(name);
      if (name !== "/dev/null") patch[/---|from/.test(header) ? "oldPath" : "path"] = path;
    } else {
      if (mark === "-") patch.removed.push(text);
      if (mark === "+") patch.added.push(text);
      if (mark === "+" || mark === " ") patch.after.push(text);
      if (mark === "-" || mark === " ") {
        patch.before.push(text);
        patch.oldLines.push(oldLine++);
      }
    }
  }
  return patch;
}

/** A line without what formatters change: white space, the kind of quote, and commas and semicolons. */
const essenceOf = (line: string) => line.replace(/[\s,;]+/g, "").replaceAll("'", '"');
const essence = (lines: readonly string[]) => lines.map(essenceOf).join("");

export const changesOnlyLayout = ({ before, after, removed, added }: Patch): boolean =>
  removed.length + added.length > 0 && essence(before) === essence(after);

/**
 * Where the new side's code stood before, if the old side holds it unchanged among other code. Git sees a reformatted
 * file as one large hunk, and so takes all of that hunk for the past of a few of its lines.
 */
export function rangeBeforeLayout({ before, after, oldLines }: Patch): [start: number, end: number] | undefined {
  const wanted = essence(after);
  const start = wanted === "" ? -1 : essence(before).indexOf(wanted);
  if (start === -1) return undefined;
  let offset = 0;
  const ends = before.map((line) => {
    offset += essenceOf(line).length;
    return offset;
  });
  const [first, last] = [ends.findIndex((end) => end > start), ends.findIndex((end) => end >= start + wanted.length)];
  // The code must fill whole lines: `limit = 20` is not the past of `limit = 200`.
  const fillsLines = (ends[first - 1] ?? 0) === start && ends[last] === start + wanted.length;
  return fillsLines ? [oldLines[first] ?? 1, oldLines[last] ?? 1] : undefined;
}
