/*
 * Turns a model's Markdown into statements, the units that are checked. The Markdown parser finds the blocks.
 * Headings choose the topic, a paragraph is split into sentences, and a list item, a table row or a code block is
 * one statement.
 */
import type { Nodes } from "mdast";
import { type IsIndexed, parseModelMarkdown, piecesOf, sentencesOf, type TextRun, textRunsOf } from "./parse-inline";
import { type Statement, type Topic, wordingOf } from "./statement";

/** A block of a reply that holds text and no other block. */
interface Leaf {
  kind: "heading" | "item" | "paragraph" | "code";
  runs: TextRun[];
}

const longestReply = 100_000;
const headings: [RegExp, Topic | "skip"][] = [
  [/^(overview|summary|answer|introduction|conclusion)$/, "Overview"],
  [/^((core|key|main) )?components?$/, "Core components"],
  [/^(flow|usage)( and (flow|usage))?( patterns?)?$/, "Flow and usage"],
  [/^(config(uration)?|settings)$/, "Configuration"],
  [/^(implementation )?recommendations?$/, "Recommendation"],
  [/^(unknowns?|gaps|open questions)$/, "Unknowns"],
  // Code writes these from the evidence.
  [/^(sources|references|citations|key files|tests)$/, "skip"],
];

const topicOf = (heading: readonly TextRun[]) => {
  const words = wordingOf(heading)
    .toLowerCase()
    .replace("&", "and")
    .replace(/[^a-z]+/g, " ")
    .trim();
  return headings.find(([pattern]) => pattern.test(words))?.[1];
};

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

/** Models write a heading as a bare or bold line, and an item with `•`. To Markdown both are lines of a paragraph. */
function splitParagraph(runs: readonly TextRun[], kind: Leaf["kind"]): Leaf[] {
  const leaves: Leaf[] = [];
  for (const line of linesOf(runs)) {
    const [first, ...rest] = line;
    const last = leaves.at(-1);
    if (topicOf(line)) leaves.push({ kind: "heading", runs: line });
    else if (first?.text.startsWith("• "))
      leaves.push({ kind: "item", runs: [{ ...first, text: first.text.slice(2) }, ...rest] });
    else if (last && last.kind !== "heading") last.runs.push({ type: "text", text: " " }, ...line);
    else leaves.push({ kind: last ? "paragraph" : kind, runs: line });
  }
  return leaves;
}

/** The leaves under a node, in order. Only the first paragraph of a list item is an item. */
function leavesOf(node: Nodes, source: string, opensItem = false): Leaf[] {
  switch (node.type) {
    case "heading":
      return [{ kind: "heading", runs: textRunsOf(node, source) }];
    case "paragraph":
      return splitParagraph(textRunsOf(node, source), opensItem ? "item" : "paragraph");
    case "code":
      return [{ kind: "code", runs: [{ type: "code", text: node.value }] }];
    case "tableRow": {
      const cells = node.children.flatMap((cell): TextRun[] => [
        { type: "text", text: ": " },
        ...textRunsOf(cell, source),
      ]);
      return [{ kind: "item", runs: cells.slice(1) }];
    }
    default:
      if (!("children" in node)) return [];
      return node.children.flatMap((child, at) => leavesOf(child, source, node.type === "listItem" && at === 0));
  }
}

function statementsOf({ kind, runs }: Leaf, topic: Topic, isIndexed: IsIndexed): Statement[] {
  const wording = wordingOf(runs).trim();
  if (kind === "code") return wording === "" ? [] : [{ topic, form: "quote", pieces: runs }];
  if (!/[\p{L}\p{N}]/u.test(wording) || /^(none|n\/a|nothing)\.?$/i.test(wording)) return [];
  const pieces = piecesOf(runs, isIndexed);
  if (pieces.every((piece) => piece.type === "reference")) return [];
  if (kind === "item") return [{ topic, form: "item", pieces }];
  return sentencesOf(pieces).map((sentence, at) => ({
    topic,
    form: at === 0 ? "opens" : "continues",
    pieces: sentence,
  }));
}

/** Reads a model's Markdown as statements under our topics. */
export function parseReply(reply: string, isIndexed: IsIndexed): Statement[] {
  const cleaned = cleanReply(reply);
  // In JSON, `[1]` is an array.
  if (/^(```json|\{|\[\s*["{])/.test(cleaned)) return [];
  let topic: Topic | "skip" = "Overview";
  return leavesOf(parseModelMarkdown(cleaned), cleaned).flatMap((leaf) => {
    if (leaf.kind !== "heading") return topic === "skip" ? [] : statementsOf(leaf, topic, isIndexed);
    const named = topicOf(leaf.runs);
    if (named) topic = named;
    // A subheading often names what the text under it is about; a title only repeats the question.
    return named || topic === "skip" || topic === "Overview" ? [] : statementsOf(leaf, topic, isIndexed);
  });
}

/** The lines of a numbered list, by number. The last line of a cut-off reply may be half of one, and is left out. */
export function numberedLines({ text, truncated }: { text: string; truncated: boolean }): Map<number, string> {
  const lines = cleanReply(text)
    .split("\n")
    .slice(0, truncated ? -1 : undefined);
  const numbered = lines.flatMap((line) => {
    const [, number, rest] = /^[\s*#-]{0,9}(?:Hop )?(\d{1,3})\**[.):]\** +(\S.*)/i.exec(line) ?? [];
    return rest ? [[Number(number), rest.trim()] as const] : [];
  });
  return new Map(numbered.reverse());
}
