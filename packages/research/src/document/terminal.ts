import { holdsAnswer } from "./sections";
import { citedRanges, formatRange, oneLine, printable, shortLabels } from "./spans";
import { type Group, groupsOf, type ListItem } from "./structure";
import type { Block, Document, SourceRange, Span } from "./types";

/** How an app draws text. Escape sequences and the terminal's width are its business. */
export interface Pen {
  bold(text: string): string;
  dim(text: string): string;
  code(text: string): string;
  /** Makes each `path:line` in a text open its file. */
  linkPlaces(text: string): string;
  /** Draws a citation, and makes it open its file. */
  link(label: string, path: string, line: number): string;
  /** Whether a link can really be opened. Only then is a citation shortened to the end of its path. */
  opensLinks: boolean;
  /** How many columns drawn text takes. */
  widthOf(text: string): number;
  /** Breaks drawn text into lines that fit the terminal when they are indented by so many columns. */
  wrap(text: string, indent: number): string[];
}

type DrawSpans = (spans: readonly Span[]) => string;

const columnGap = "  ";

function drawSpan(span: Span, pen: Pen, label: (range: SourceRange) => string): string {
  if (span.type === "citation") return pen.link(oneLine(label(span)), span.path, span.startLine);
  const text = pen.linkPlaces(oneLine(span.text));
  return span.type === "text" ? text : span.type === "code" ? pen.code(text) : pen.bold(text);
}

/** Wraps text after a marker, such as a bullet, and lines the rest up under its first word. */
const hang = (marker: string, text: string, pen: Pen) =>
  marker + pen.wrap(text, marker.length).join(`\n${" ".repeat(marker.length)}`);

function drawList(items: readonly ListItem[], indent: string, draw: DrawSpans, pen: Pen): string[] {
  return items.flatMap(({ block, children }) => {
    const marker = indent + (block.number === undefined ? "• " : `${block.number}. `);
    return [hang(marker, draw(block.spans), pen), ...drawList(children, " ".repeat(marker.length), draw, pen)];
  });
}

/** Columns, if they fit the terminal. Otherwise each row is an item, with its other cells named under it. */
function drawTable(header: readonly string[], rows: readonly string[][], pen: Pen): string[] {
  const all = [header.map(pen.bold), ...rows];
  const widths = header.map((_, at) => Math.max(...all.map((row) => pen.widthOf(row[at] ?? ""))));
  const width = widths.reduce((sum, each) => sum + each + columnGap.length, -columnGap.length);
  if (pen.wrap(`${"x".repeat(Math.max(0, width - 2))} x`, 0).length === 1) {
    const pad = (cell: string, at: number) => cell + " ".repeat((widths[at] ?? 0) - pen.widthOf(cell));
    const lines = all.map((row) => row.map(pad).join(columnGap).trimEnd());
    return lines.toSpliced(1, 0, pen.dim(widths.map((each) => "─".repeat(each)).join(columnGap)));
  }
  const named = (cell: string, at: number) => (header[at] ? `${pen.dim(`${header[at]}:`)} ${cell}` : cell);
  return rows.flatMap((row) =>
    row.flatMap((cell, at) => (at === 0 ? [hang("• ", cell, pen)] : cell ? [hang("  ", named(cell, at), pen)] : [])),
  );
}

function drawGroup(group: Group, draw: DrawSpans, pen: Pen): string {
  if (group.type === "list") return drawList(group.items, "", draw, pen).join("\n");
  if (group.type === "table")
    return drawTable(
      group.header.map(draw),
      group.rows.map((row) => row.map(draw)),
      pen,
    ).join("\n");
  const { block } = group;
  if (block.type === "snippet") return printable(block.text).replace(/^/gm, `  ${pen.dim("│")} `);
  return hang("", block.type === "heading" ? pen.bold(draw(block.spans)) : draw(block.spans), pen);
}

/** A document for a terminal: prose is wrapped, and code keeps every character. */
export function renderTerminal({ title, byline, sections }: Document, pen: Pen): string {
  const plain = (type: "heading" | "paragraph", text: string): Block => ({ type, spans: [{ type: "text", text }] });
  const body = sections.flatMap((section) => [plain("heading", section.title), ...section.blocks]);
  const blocks = [
    plain("heading", title),
    ...body.toSpliced(holdsAnswer(sections) ? body.length : 0, 0, plain("paragraph", byline)),
  ];
  const label = pen.opensLinks ? shortLabels(citedRanges(sections)) : formatRange;
  const draw: DrawSpans = (spans) => spans.map((span) => drawSpan(span, pen, label)).join("");
  return groupsOf(blocks)
    .map((group) => drawGroup(group, draw, pen))
    .join("\n\n");
}
