// Sets of lines, kept as lists of ranges.
import { groupBy, type SourceRange } from "@x/common";
import { overlaps } from "../../document/spans";

export const lengthOf = ({ startLine, endLine }: SourceRange): number => endLine - startLine + 1;

export const lineAt = (path: string, line: number): SourceRange => ({ path, startLine: line, endLine: line });

/** Joins ranges that touch. Files keep the order of their first range, and a file's ranges are sorted. */
export function mergeRanges(ranges: readonly SourceRange[]): SourceRange[] {
  const merged: SourceRange[] = [];
  for (const inFile of groupBy(ranges, ({ path }) => path).values()) {
    for (const { path, startLine, endLine } of inFile.sort((a, b) => a.startLine - b.startLine)) {
      const last = merged.at(-1);
      if (last?.path === path && startLine <= last.endLine + 1) last.endLine = Math.max(last.endLine, endLine);
      else merged.push({ path, startLine, endLine });
    }
  }
  return merged;
}

/** The lines of `ranges` that are in none of `removed`. */
export function subtractRanges(ranges: readonly SourceRange[], removed: readonly SourceRange[]): SourceRange[] {
  const without = (range: SourceRange, hole: SourceRange) =>
    overlaps(range, hole)
      ? [
          { ...range, endLine: hole.startLine - 1 },
          { ...range, startLine: hole.endLine + 1 },
        ].filter((part) => lengthOf(part) > 0)
      : [range];
  return removed.reduce<SourceRange[]>(
    (left, hole) => left.flatMap((part) => without(part, hole)),
    mergeRanges(ranges),
  );
}
