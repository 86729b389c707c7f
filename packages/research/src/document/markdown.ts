import { withBoldMarks } from "./bold";
import { holdsAnswer } from "./sections";
import { formatRange, oneLine, printable } from "./spans";
import { type Group, groupsOf, type ListItem } from "./structure";
import type { Block, Section, Span } from "./types";

const longestTicks = (value: string) => (value.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);

/** Escapes only what could become markup, since Markdown is often read raw. */
const escapeText = (value: string) =>
  oneLine(value).replace(/[\\`*~]|<(?=\S|$)|\](?=[([:]|$)|&(?=#?\w+;)|(?<![\p{L}\p{N}]_{0,9})_/gu, "\\$&");

function inlineCode(value: string): string {
  const ticks = "`".repeat(longestTicks(value) + 1);
  const padding = ticks.length > 1 ? " " : "";
  return ticks + padding + oneLine(value) + padding + ticks;
}

/** A code block whose fence is longer than any run of back-ticks inside, so that the text cannot close it. */
export function fenced(value: string, language: string): string {
  const fence = "`".repeat(Math.max(3, longestTicks(value) + 1));
  return `${fence}${language.replace(/[^\w+#-]/g, "")}\n${value}\n${fence}`;
}

function renderSpan(span: Span): string {
  if (span.type === "citation") return inlineCode(formatRange(span));
  return span.type === "code" ? inlineCode(span.text) : escapeText(span.text);
}

/** One line of Markdown that cannot open a heading, list or quote. */
export function renderSpans(spans: readonly Span[]): string {
  // Two code spans that touch would read as one run of back-ticks.
  const line = withBoldMarks(spans, renderSpan).reduce(
    (sum, part) => sum + (sum.endsWith("`") && part[0] === "`" ? " " : "") + part,
    "",
  );
  return line
    .trim()
    .replace(/^[#>+=|-]/, "\\$&")
    .replace(/^(\d+)([.)] )/, "$1\\$2");
}

function renderList(items: readonly ListItem[], indent = ""): string[] {
  return items.flatMap(({ block, children }) => {
    const marker = block.number === undefined ? "- " : `${block.number}. `;
    return [indent + marker + renderSpans(block.spans), ...renderList(children, indent + " ".repeat(marker.length))];
  });
}

const renderRow = (cells: readonly Span[][]) =>
  `| ${cells.map((cell) => renderSpans(cell).replace(/^\\\|/, "|").replaceAll("|", "\\|")).join(" | ")} |`;

function renderGroup(group: Group): string {
  if (group.type === "list") return renderList(group.items).join("\n");
  if (group.type === "table")
    return [renderRow(group.header), `|${" --- |".repeat(group.header.length)}`, ...group.rows.map(renderRow)].join(
      "\n",
    );
  const { block } = group;
  if (block.type === "snippet") return fenced(printable(block.text), block.language);
  // After the marks of a heading, a number cannot open a list, and so needs no escape.
  if (block.type === "heading") return `### ${renderSpans(block.spans).replace(/^(\d+)\\/, "$1")}`;
  return renderSpans(block.spans);
}

export const renderBlocks = (blocks: readonly Block[]): string => groupsOf(blocks).map(renderGroup).join("\n\n");

export function renderMarkdown(title: string, byline: string, sections: readonly Section[]): string {
  const body = sections.map((section) => `## ${escapeText(section.title)}\n\n${renderBlocks(section.blocks)}`);
  const parts = holdsAnswer(sections) ? [...body, "---", escapeText(byline)] : [escapeText(byline), ...body];
  return `${[`# ${escapeText(title).trim()}`, ...parts].join("\n\n")}\n`;
}
