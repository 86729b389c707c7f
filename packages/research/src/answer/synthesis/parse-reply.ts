import { type IsIndexed, parseInline, sentencesOf } from "./parse-inline";
import type { Statement, Topic } from "./statement";

/** A heading, a list item, a paragraph or a code block, before its text is parsed. */
interface RawBlock {
  kind: "heading" | "item" | "paragraph" | "code";
  text: string;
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

const topicOf = (heading: string) => {
  const words = heading
    .toLowerCase()
    .replace("&", "and")
    .replace(/[^a-z]+/g, " ")
    .trim();
  return headings.find(([pattern]) => pattern.test(words))?.[1];
};

/** Takes off reasoning, a fence around the whole reply, and characters that a reader would not see. */
function cleanReply(reply: string): string {
  const visible = reply
    .slice(0, longestReply)
    .replace(/\r\n?/g, "\n")
    .replace(/(?![\n\t])[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, "")
    .replace(/^\s*<think>[\s\S]*?(<\/think>|$)/, "")
    .trim();
  return /^`{3,}(?:markdown|md)\n([\s\S]*?)(?:\n`{3,})?$/.exec(visible)?.[1] ?? visible;
}

function classify(line: string): RawBlock | undefined {
  const text = line
    .replace(/\s+/g, " ")
    .replace(/^[ >]+/, "")
    .trim();
  if (!/[\p{L}\p{N}]/u.test(text)) return undefined;
  if (/^#{1,6} /.test(text) || topicOf(text)) return { kind: "heading", text: text.replace(/^#+ /, "") };
  if (text.startsWith("|")) return { kind: "item", text: text.replace(/^\| ?| ?\|$/g, "").replaceAll(" | ", ": ") };
  const marker = /^([-*+•]|\d{1,3}[.)]) /.exec(text)?.[0];
  return { kind: marker ? "item" : "paragraph", text: text.slice(marker?.length) };
}

function rawBlocks(reply: string): RawBlock[] {
  const blocks: RawBlock[] = [];
  let fence: string | undefined;
  let open: RawBlock | undefined;
  for (const line of reply.split("\n")) {
    const mark = /^\s*(?:[-*+] |\d{1,3}[.)] )?(`{3,}|~{3,})[^`]*$/.exec(line)?.[1];
    if (fence && open) {
      if (mark?.startsWith(fence)) [fence, open] = [undefined, undefined];
      else open.text += `${line}\n`;
      continue;
    }
    const block: RawBlock | undefined = mark ? { kind: "code", text: "" } : classify(line);
    fence = mark;
    if (block?.kind === "paragraph" && open && open.kind !== "heading") open.text += ` ${block.text}`;
    else {
      open = block;
      if (block) blocks.push(block);
    }
  }
  return blocks;
}

function statementsOf({ kind, text }: RawBlock, topic: Topic, isIndexed: IsIndexed): Statement[] {
  if (kind === "code") return text.trim() === "" ? [] : [{ topic, form: "quote", pieces: [{ type: "code", text }] }];
  if (/^(none|n\/a|nothing)\.?$/i.test(text)) return [];
  const pieces = parseInline(text, isIndexed);
  if (pieces.every((piece) => piece.type === "reference")) return [];
  if (kind === "item") return [{ topic, form: "item", pieces }];
  return sentencesOf(pieces).map((sentence, at) => ({
    topic,
    form: at === 0 ? "opens" : "continues",
    pieces: sentence,
  }));
}

/** Reads a model's Markdown as statements under our topics. It accepts any text. */
export function parseReply(reply: string, isIndexed: IsIndexed): Statement[] {
  const cleaned = cleanReply(reply);
  // In JSON, `[1]` is an array.
  if (/^(```json|\{|\[\s*["{])/.test(cleaned)) return [];
  let topic: Topic | "skip" = "Overview";
  return rawBlocks(cleaned).flatMap((block) => {
    if (block.kind !== "heading") return topic === "skip" ? [] : statementsOf(block, topic, isIndexed);
    const named = topicOf(block.text);
    if (named) topic = named;
    // A subheading often names what the text under it is about; a title only repeats the question.
    return named || topic === "skip" || topic === "Overview" ? [] : statementsOf(block, topic, isIndexed);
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
