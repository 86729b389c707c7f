import { formatRange, joinBlocks, oneLine, printable } from "./spans";
import type { Block, Document, Span } from "./types";

/** How an app draws text. Escape sequences and the terminal's width are its business. */
export interface Pen {
  bold(text: string): string;
  dim(text: string): string;
  code(text: string): string;
  /** Makes each `path:line` in a text open its file. */
  linkPlaces(text: string): string;
  /** Draws a citation, and makes it open its file. */
  link(label: string, path: string, line: number): string;
  /** Breaks drawn text into lines that fit the terminal when they are indented by so many columns. */
  wrap(text: string, indent: number): string[];
}

function drawSpan(span: Span, pen: Pen): string {
  if (span.type === "citation") return pen.link(oneLine(formatRange(span)), span.path, span.startLine);
  const text = pen.linkPlaces(oneLine(span.text));
  return span.type === "text" ? text : span.type === "code" ? pen.code(text) : pen.bold(text);
}

/** Wraps text after a marker, such as a bullet, and lines the rest up under its first word. */
const hang = (marker: string, text: string, pen: Pen) =>
  marker + pen.wrap(text, marker.length).join(`\n${" ".repeat(marker.length)}`);

function drawBlock(block: Block, pen: Pen): string {
  if (block.type === "snippet") return printable(block.text).replace(/^/gm, `  ${pen.dim("│")} `);
  const text = block.spans.map((span) => drawSpan(span, pen)).join("");
  return hang(block.type === "item" ? "• " : "", block.type === "heading" ? pen.bold(text) : text, pen);
}

/** A document for a terminal: prose is wrapped, and code keeps every character. */
export function renderTerminal({ title, byline, sections }: Document, pen: Pen): string {
  const plain = (type: "heading" | "paragraph", text: string): Block => ({ type, spans: [{ type: "text", text }] });
  const blocks = [
    plain("heading", title),
    plain("paragraph", byline),
    ...sections.flatMap((section) => [plain("heading", section.title), ...section.blocks]),
  ];
  return joinBlocks(blocks, (block) => drawBlock(block, pen));
}
