// Code as a reader is shown it. Every line starts with its number, so no text in a file can pass for anything else.
import { clip, groupBy, type SourceRange } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { fenced } from "../../document/markdown";
import { oneLine, printable } from "../../document/spans";
import { mergeRanges } from "./ranges";

export const longestLine = 300;
const hole = "…";

/** The start of a long line, with a count of the rest, so that the cut cannot be taken for the line's own end. */
export const clipLine = (line: string, length: number): string =>
  line.length > length ? `${clip(line, length)} [cut, of ${line.length} characters]` : line;

const indentOf = (line: string) => line.length - line.trimStart().length;

/** To save tokens, blank lines are left out and each level of indentation is one space. */
function numberLines(lines: readonly string[], ranges: readonly SourceRange[]): string[] {
  const shown = ranges.flatMap(({ startLine, endLine }) => lines.slice(startLine - 1, endLine));
  const levels = [...new Set(shown.filter((line) => line.trim()).map(indentOf))].sort((a, b) => a - b);
  const rows: string[] = [];
  let next = 1;
  const markHole = (end: number) => {
    if (rows.at(-1) !== hole && lines.slice(next - 1, end).some((line) => line.trim())) rows.push(hole);
  };
  for (const { startLine, endLine } of ranges) {
    markHole(startLine - 1);
    lines.slice(startLine - 1, endLine).forEach((line, at) => {
      const text = printable(clipLine(line.trim(), longestLine));
      if (text) rows.push(`${startLine + at} ${" ".repeat(levels.indexOf(indentOf(line)))}${text}`);
    });
    next = endLine + 1;
  }
  markHole(lines.length);
  return rows;
}

/** Each file once, with its lines in order and `…` wherever some are left out. */
export async function renderCode(snapshot: Pick<Snapshot, "lines">, ranges: readonly SourceRange[]): Promise<string> {
  const files: string[] = [];
  for (const [path, inFile] of groupBy(mergeRanges(ranges), (range) => range.path)) {
    files.push([`== ${oneLine(path)}`, ...numberLines((await snapshot.lines(path)) ?? [], inFile)].join("\n"));
  }
  return files.length > 0 ? fenced(files.join("\n"), "") : "";
}

export const renderListing = (lines: readonly string[]): string =>
  lines.length > 0 ? fenced(lines.map((line) => printable(line.replaceAll("\n", " "))).join("\n"), "") : "";
