import { escapeLineBreaks } from "@x/common";
import type { Block, Section, SourceRange, Span } from "./types";

export { clip, plural, someOf } from "@x/common";

export const text = (value: string): Span => ({ type: "text", text: value });
export const code = (value: string): Span => ({ type: "code", text: value });
export const cite = (range: SourceRange): Span => ({ type: "citation", ...rangeOf(range) });
export const item = (...spans: Span[]): Block => ({ type: "item", spans });
export const paragraph = (...spans: Span[]): Block => ({ type: "paragraph", spans });

export const rangeOf = ({ path, startLine, endLine }: SourceRange): SourceRange => ({ path, startLine, endLine });
export const lineAt = ({ path, line }: { path: string; line: number }): SourceRange => ({
  path,
  startLine: line,
  endLine: line,
});

export const formatLines = ({ startLine, endLine }: SourceRange): string =>
  startLine === endLine ? `${startLine}` : `${startLine}-${endLine}`;

/** `src/a.ts:3-9`, or `src/a.ts:3` for one line. */
export const formatRange = (range: SourceRange): string => `${escapeLineBreaks(range.path)}:${formatLines(range)}`;

export const distinctRanges = (ranges: readonly SourceRange[]): SourceRange[] => [
  ...new Map(ranges.map((range) => [formatRange(range), rangeOf(range)])).values(),
];

export const commaSeparated = (spans: readonly Span[]): Span[] =>
  spans.flatMap((span, at) => (at === 0 ? [span] : [text(", "), span]));

/** Marks control and direction characters, which could drive a terminal or reorder what a reader sees. */
export const printable = (value: string): string =>
  value.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

export const oneLine = (value: string): string => printable(value.replace(/\s+/g, " "));

export const squash = (value: string): string => value.replace(/\s+/g, "");

/** Reads the back-ticks of a plain sentence as code, and drops the roles of reStructuredText, as in :class:. */
export const spansOf = (sentence: string): Span[] =>
  sentence
    .replace(/:[a-z]+:`[~.]?/g, "`")
    .split(/`+([^`]+)`+/)
    .flatMap((part, at) => (part === "" ? [] : [at % 2 === 0 ? text(part) : code(part)]));

/** Removes the indentation that all the lines share, and trailing spaces. */
export function dedent(lines: readonly string[]): string {
  const indent = lines.reduce(
    (least, line) => (line.trim() === "" ? least : Math.min(least, line.length - line.trimStart().length)),
    Number.POSITIVE_INFINITY,
  );
  return lines.map((line) => line.slice(indent).trimEnd()).join("\n");
}

/** Every distinct range that the sections cite, in order of first use. */
export function citedRanges(sections: readonly Section[]): SourceRange[] {
  const ranges = sections
    .flatMap((section) => section.blocks)
    .flatMap((block) => (block.type === "snippet" ? [] : block.spans.filter((span) => span.type === "citation")));
  return distinctRanges(ranges);
}

export const overlaps = (a: SourceRange, b: SourceRange): boolean =>
  a.path === b.path && a.startLine <= b.endLine && b.startLine <= a.endLine;

export const containsLine = (range: SourceRange, place: { path: string; line: number }): boolean =>
  overlaps(range, lineAt(place));

/** Labels such as `tax.py:4-6`: each path is cut to its shortest ending that no other of `ranges` has. */
export function shortLabels(ranges: readonly SourceRange[]): (range: SourceRange) => string {
  const paths = [...new Set(ranges.map(({ path }) => path))];
  return (range) => {
    const parts = range.path.split("/");
    const endings = parts.map((_, at) => parts.slice(-at - 1).join("/"));
    const isUnique = (ending: string) =>
      !paths.some((path) => path !== range.path && `/${path}`.endsWith(`/${ending}`));
    return formatRange({ ...range, path: endings.find(isUnique) ?? range.path });
  };
}
