/*
 * The one Markdown reader. Documents to verify, notes and models' replies all go through a CommonMark parser with
 * GitHub's extensions, so Cairn sees the lists, tables and code blocks that a person sees on the rendered page.
 */
import { CairnError } from "@x/common";
import type { Nodes, Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";

/** A stretch of a text, in UTF-16 units. `to` is exclusive. */
export interface Extent {
  from: number;
  to: number;
}

/** The parser's time grows with the square of the nesting, so absurd nesting is refused before it starts. */
const deepestNesting = 100;
const tooDeep = new RegExp(String.raw`^(?:[ \t]*(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){${deepestNesting + 1}}`, "m");
/** The same holds for emphasis. A long row of stars that opens nothing is a rule or a masked key, and is cheap. */
const tooEmphatic = /(?<![*_])[*_]{1000,}[\p{L}\p{N}]/u;

/** The syntax tree of a text. `disable` names constructs of the parser, such as `htmlText`, to leave as plain text. */
export function parseMarkdown(markdown: string, { disable = [] }: { disable?: string[] } = {}): Root {
  if (tooDeep.test(markdown)) {
    throw new CairnError(
      "invalid_input",
      `The Markdown nests lists or quotations more than ${deepestNesting} deep. Flatten them.`,
    );
  }
  if (tooEmphatic.test(markdown))
    throw new CairnError("invalid_input", "The Markdown opens 1,000 or more levels of emphasis. Flatten them.");
  return fromMarkdown(markdown, {
    extensions: [gfm(), { disable: { null: disable } }],
    mdastExtensions: [gfmFromMarkdown()],
  });
}

/** A node and everything under it, in the order of the text. */
export function* descendants(node: Nodes): Generator<Nodes> {
  yield node;
  if ("children" in node) for (const child of node.children) yield* descendants(child);
}

export const extentOf = ({ position }: Nodes): Extent => ({
  from: position?.start.offset ?? 0,
  to: position?.end.offset ?? 0,
});

/** Where a text has code blocks and code spans, in order. Each extent includes its fences or back-ticks. */
export const codeIn = (markdown: string): (Extent & { isBlock: boolean })[] =>
  [...descendants(parseMarkdown(markdown))]
    .filter(({ type }) => type === "code" || type === "inlineCode")
    .map((node) => ({ ...extentOf(node), isBlock: node.type === "code" }));

/** The matches of a global pattern that start outside code blocks. What a code block holds is only an example. */
export function matchOutsideCodeBlocks(markdown: string, pattern: RegExp): RegExpExecArray[] {
  const matches = [...markdown.matchAll(pattern)];
  if (matches.length === 0) return [];
  const blocks = codeIn(markdown).filter(({ isBlock }) => isBlock);
  return matches.filter(({ index }) => !blocks.some(({ from, to }) => from <= index && index < to));
}
