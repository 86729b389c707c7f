/*
 * Turns a model's Markdown into statements, the units that are checked. The Markdown parser finds the blocks. A
 * paragraph is split into sentences, and a heading, a list item, a table's row or a code block is one statement. Each
 * statement remembers its form, so that `assemble` can rebuild the lists and tables from those that pass.
 */
import type { List, Nodes } from "mdast";
import { type IsFile, parseModelMarkdown, piecesOf, sentencesOf, type TextRun, textRunsOf } from "./parse-inline";
import { border, type Statement, wordingOf } from "./statement";

/** A block of a reply that holds text and no other block. */
interface Leaf extends Omit<Statement, "pieces"> {
  runs: TextRun[];
  /** A heading's level, from 1 to 6. */
  level?: number;
}

const longestReply = 100_000;
const unknownsTitle = /^(unknowns?|open questions)\W*$/i;
/** Code lists these from what the answer cites. */
const appendixTitle = /^(sources|references|citations|key files)\W*$/i;

/** Takes off a fence around the whole reply, and characters that a reader would not see. */
function cleanReply(reply: string): string {
  const visible = reply
    .slice(0, longestReply)
    .replace(/\r\n?/g, "\n")
    .replace(/(?![\n\t])[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, "")
    .trim();
  return /^`{3,}(?:markdown|md)\n([\s\S]*?)(?:\n`{3,})?$/.exec(visible)?.[1] ?? visible;
}

function linesOf(runs: readonly TextRun[]): TextRun[][] {
  const lines: TextRun[][] = [[]];
  for (const run of runs) {
    for (const [at, text] of (run.type === "code" ? [run.text] : run.text.split("\n")).entries()) {
      if (at > 0) lines.push([]);
      if (text !== "") lines.at(-1)?.push({ ...run, text });
    }
  }
  return lines;
}

/** Models write a heading as a bold line, and an item with `•`. To Markdown both are lines of a paragraph. */
function splitParagraph(runs: readonly TextRun[]): Leaf[] {
  const leaves: Leaf[] = [];
  for (const line of linesOf(runs)) {
    const [first, ...rest] = line;
    const last = leaves.at(-1);
    const isBoldLabel = first?.type === "strong" && rest.length === 0 && !/[.!?]$/.test(first.text);
    if (isBoldLabel || unknownsTitle.test(wordingOf(line))) leaves.push({ form: "heading", level: 6, runs: line });
    else if (first?.text.startsWith("• "))
      leaves.push({ form: "item", runs: [{ ...first, text: first.text.slice(2) }, ...rest] });
    else if (last && last.form !== "heading") last.runs.push({ type: "text", text: " " }, ...line);
    else leaves.push({ form: "opens", runs: line });
  }
  return leaves;
}

/** An item's own paragraphs are one statement. The lists, tables and code under it follow. */
function listLeaves({ children, ordered, start }: List, source: string, depth: number): Leaf[] {
  return children.flatMap((item, at): Leaf[] => {
    // Prose after a code block stays after it. After a nested list it would end the outer list, so it joins the item.
    const codeAt = item.children.findIndex(({ type }) => type === "code");
    const own = item.children.filter(({ type }, place) => type === "paragraph" && (codeAt === -1 || place < codeAt));
    const runs = own.flatMap((child): TextRun[] => [{ type: "text", text: " " }, ...textRunsOf(child, source)]);
    const nested = item.children.filter((child) => !own.includes(child));
    return [
      { form: "item", runs: runs.slice(1), ...(depth > 0 && { depth }), ...(ordered && { number: (start ?? 1) + at }) },
      ...nested.flatMap((child) => leavesOf(child, source, depth + 1)),
    ];
  });
}

/** The leaves under a node, in order. `depth` is the number of lists around it. */
function leavesOf(node: Nodes, source: string, depth = 0): Leaf[] {
  switch (node.type) {
    case "heading":
      return [{ form: "heading", level: node.depth, runs: textRunsOf(node, source) }];
    case "paragraph":
      return splitParagraph(textRunsOf(node, source));
    case "code":
      return [{ form: "quote", runs: [{ type: "code", text: node.value }] }];
    case "list":
      return listLeaves(node, source, depth);
    case "table":
      return node.children.map((row, at) => ({
        form: at === 0 ? "header" : "row",
        runs: row.children.flatMap((cell) => [border as TextRun, ...textRunsOf(cell, source)]).slice(1),
      }));
    default:
      return "children" in node ? node.children.flatMap((child) => leavesOf(child, source, depth)) : [];
  }
}

function statementsOf({ runs, level, ...shape }: Leaf, isFile: IsFile): Statement[] {
  const wording = wordingOf(runs).trim();
  if (shape.form === "quote") return wording === "" ? [] : [{ ...shape, pieces: runs }];
  if (!/[\p{L}\p{N}]/u.test(wording) || /^(none|n\/a|nothing)\.?$/i.test(wording)) return [];
  const pieces = piecesOf(runs, isFile);
  if (shape.form !== "opens") return [{ ...shape, pieces }];
  return sentencesOf(pieces).map((sentence, at) => ({ form: at === 0 ? "opens" : "continues", pieces: sentence }));
}

/** Reads a model's Markdown as statements. Its highest level of heading starts the sections. */
export function parseReply(reply: string, isFile: IsFile): Statement[] {
  const cleaned = cleanReply(reply);
  if (/^(```json|\{|\[\s*["{])/.test(cleaned)) return [];
  // A title at the very top only repeats the question.
  const leaves = leavesOf(parseModelMarkdown(cleaned), cleaned).filter(({ level }, at) => at > 0 || level !== 1);
  const topLevel = leaves.reduce((top, { level = top }) => Math.min(top, level), 6);
  let part: "answer" | "unknowns" | "appendix" = "answer";
  return leaves.flatMap((leaf) => {
    if (leaf.form === "heading") {
      const title = wordingOf(leaf.runs).trim();
      part = unknownsTitle.test(title) ? "unknowns" : appendixTitle.test(title) ? "appendix" : "answer";
      const form = leaf.level === topLevel ? "title" : "heading";
      return part === "answer" ? statementsOf({ ...leaf, form }, isFile) : [];
    }
    if (part === "answer") return statementsOf(leaf, isFile);
    return part === "unknowns" && leaf.form !== "quote"
      ? statementsOf({ form: "unknown", runs: leaf.runs }, isFile)
      : [];
  });
}

/** The lines of a numbered list, by number. The last line of a cut-off reply may be half of one, and is left out. */
export function numberedLines({ text, truncated }: { text: string; truncated: boolean }): Map<number, string> {
  const lines = cleanReply(text)
    .split("\n")
    .slice(0, truncated ? -1 : undefined);
  const numbered = lines.flatMap((line) => {
    const [, number, rest] = /^[\s*#-]{0,9}(?:Hop |Statement )?(\d{1,3})\**[.):]\** +(\S.*)/i.exec(line) ?? [];
    return rest ? [[Number(number), rest.trim()] as const] : [];
  });
  return new Map(numbered.reverse());
}
