import type { Nodes, Root } from "mdast";
import { extentOf, parseMarkdown } from "../../citations/markdown";
import type { Piece } from "./statement";

/** Text of one style, before the references in it are found. */
export type TextRun = Exclude<Piece, { type: "reference" }>;

/** Whether the code that the model was shown indexes this name, as in `argv[`. */
export type IsIndexed = (name: string) => boolean;

const longestRun = 8;
const reference = /\[(?:\^|sources? ?)?(\d{1,9}(?: ?(?:,|;|-|–|and) ?\d{1,9}){0,20})\]/gi;
const abbreviation = /\b(e\.g|i\.e|vs|cf|etc)\.\s*$/i;

const textPiece = (text: string): Piece[] => (text === "" ? [] : [{ type: "text", text }]);

/** `1, 3-5` as 1, 3, 4, 5. */
function numbersIn(list: string): number[] {
  return [...list.matchAll(/(\d+)(?: ?[-–] ?(\d+))?/g)].flatMap(([, from, to = from]) => {
    const [first, last] = [Number(from), Number(to)];
    if (last < first || last - first >= longestRun) return [first, last];
    return Array.from({ length: last - first + 1 }, (_, step) => first + step);
  });
}

/** Brackets that touch a word are a subscript, unless they close a clause and no shown code indexes that word. */
function isSubscript(before: string, after: string, isIndexed: IsIndexed): boolean {
  const name = /([\w$]{1,80})(\(\))?(\[\w*\])*$/.exec(before.slice(-120))?.[1];
  if (name === undefined) return false;
  return isIndexed(name) || !/^(\[\d+\])*([.,;:!?](\s|$)|\s*$)/.test(after);
}

function findReferences({ type, text }: TextRun, isIndexed: IsIndexed): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: written, 1: list = "", index } of text.matchAll(reference)) {
    const before = text.slice(from, index);
    if (isSubscript(before, text.slice(index + written.length), isIndexed)) continue;
    pieces.push({ type, text: before }, ...numbersIn(list).map((number): Piece => ({ type: "reference", number })));
    from = index + written.length;
  }
  pieces.push({ type, text: text.slice(from) });
  return pieces;
}

/** Drops what separates or wraps references, as in `([1], [2])`, since code sets citations its own way. */
const tidyReferences = (line: string) =>
  line
    .replace(/\b(?:Sources? |source )(?=\[\d)/g, "")
    .replace(/\(sources? (\d{1,9})\)/gi, "[$1]")
    .replace(/(?<=(?:^|[\s(\]`])\[\d{1,9}\])(?:,? and |, ?| )(?=\[\d{1,9}\])/g, "")
    .replace(/(?<![\w)])\(((?:\[\d{1,9}\]){1,20})\)/g, "$1");

/**
 * These stay text in a reply. `Vec<T>` is not HTML, `[1]: …` is a reference, and models indent freely. An entity
 * could spell a character that a reader would not see.
 */
const notMarkup = [
  "htmlFlow",
  "htmlText",
  "definition",
  "gfmFootnoteDefinition",
  "codeIndented",
  "setextUnderline",
  "characterReference",
];

export const parseModelMarkdown = (text: string): Root => parseMarkdown(text, { disable: notMarkup });

/** The marks of emphasis that are really part of the text, as in `__init__`, `2*3*4` and `~5 to 10~`. */
function literalMarks(node: Nodes, source: string): string {
  const { from } = extentOf(node);
  if (node.type === "delete") return source.startsWith("~~", from) ? "~~" : "~";
  if (node.type === "strong") return source[from] === "_" ? "__" : "";
  return node.type === "emphasis" && /\w/.test(source[from - 1] ?? "") ? "*" : "";
}

/** The text under a node of `source`'s tree. Links and images keep their labels and lose their addresses. */
export function textRunsOf(node: Nodes, source: string, type: TextRun["type"] = "text"): TextRun[] {
  if (node.type === "inlineCode") return [{ type: "code", text: node.value }];
  if (node.type === "break") return [{ type, text: "\n" }];
  if (node.type === "image") return [{ type, text: node.alt ?? "" }];
  if (!("children" in node)) return "value" in node ? [{ type, text: node.value }] : [];
  const marks = literalMarks(node, source);
  const style = node.type === "strong" && marks === "" ? "strong" : type;
  const runs = node.children.flatMap((child) => textRunsOf(child, source, style));
  const label = runs.length === 1 ? (runs[0]?.text ?? "") : "";
  if (node.type === "link" && /^\d+$/.test(label)) return [{ type, text: `[${label}]` }];
  return marks === "" ? runs : [{ type, text: marks }, ...runs, { type, text: marks }];
}

/** Joins neighbouring runs of one style, so that the checks see whole words, and finds the references in them. */
export function piecesOf(runs: readonly TextRun[], isIndexed: IsIndexed): Piece[] {
  const joined: TextRun[] = [];
  for (const run of runs) {
    const last = joined.at(-1);
    if (last?.type === run.type && run.type !== "code") last.text += run.text;
    else joined.push({ ...run });
  }
  return joined
    .flatMap(({ type, text }): Piece[] => {
      const line = text.replace(/\s+/g, " ");
      if (type === "code") return [{ type, text: line.trim() }];
      return findReferences({ type, text: tidyReferences(line.replaceAll("**", "")) }, isIndexed);
    })
    .filter((piece) => piece.type === "reference" || piece.text !== "");
}

/** One line of a model's Markdown. A line that is all markup, such as a lone fence, is taken as plain text. */
export function parseInline(line: string, isIndexed: IsIndexed): Piece[] {
  const pieces = piecesOf(textRunsOf(parseModelMarkdown(line), line), isIndexed);
  return pieces.length > 0 ? pieces : textPiece(line);
}

/** Splits at full stops. References straight after one belong to the sentence that it ends. */
export function sentencesOf(pieces: readonly Piece[]): Piece[][] {
  const parts = pieces.flatMap((piece): Piece[] =>
    piece.type === "text" ? piece.text.split(/(?<=[.!?] )(?=\p{Lu})|(?<=[。！？])/u).flatMap(textPiece) : [piece],
  );
  const sentences: Piece[][] = [];
  let ended = false;
  for (const part of parts) {
    const trails = part.type === "reference" || !/[\p{L}\p{N}]/u.test(part.text);
    if (sentences.length === 0 || (ended && !trails)) sentences.push([]);
    sentences.at(-1)?.push(part);
    const stops: boolean = part.type === "text" && /[.!?。！？]\s*$/.test(part.text) && !abbreviation.test(part.text);
    ended = stops || (ended && trails);
  }
  return sentences;
}
