import { linesPattern } from "@x/common";
import type { Nodes, Root } from "mdast";
import { extentOf, parseMarkdown } from "../../citations/markdown";
import { isPath } from "../../citations/mentions";
import { joinPieces, type Piece } from "./statement";

/** Text of one style, before the citations in it are found. */
export type TextRun = Exclude<Piece, { type: "citation" }>;

/** Whether a path names an indexed file. It tells the citation `Makefile:3` from `localhost:3000`. */
export type IsFile = (path: string) => boolean;

const abbreviation = /\b(e\.g|i\.e|vs|cf|etc)\.\s*$/i;
/** Further ranges of the same file, as in `a.ts:3-9, 20-24`. */
const moreLines = String.raw`((?:, ?:?\d{1,9}(?:[-–]\d{1,9})?(?=[,;)]|$)){0,8})`;
const placeInCode = new RegExp(String.raw`(?<=^|[,;] )(\S[^:]{0,400}?)${linesPattern}${moreLines}(?=$|[,;] )`, "gu");
const placeInProse = new RegExp(
  String.raw`(?<![\p{L}\p{N}_./@$+:-])([\p{L}\p{N}_./@$+-]{1,400})${linesPattern}${moreLines}`,
  "gu",
);

const textPiece = (text: string): Piece[] => (text === "" ? [] : [{ type: "text", text }]);

function citationsAt(path: string, lines: readonly string[]): Piece[] {
  return lines.flatMap((written, at): Piece[] => {
    const [startLine = 0, endLine = startLine] = (written.match(/\d+/g) ?? []).map(Number);
    return [...textPiece(at > 0 ? ", " : ""), { type: "citation", path, startLine, endLine }];
  });
}

function findCitations({ type, text }: TextRun, isFile: IsFile): Piece[] {
  const pieces: Piece[] = [];
  const between = (part: string): Piece => ({
    type: type === "code" && /^[,;] $/.test(part) ? "text" : type,
    text: part,
  });
  let from = 0;
  for (const match of text.matchAll(type === "code" ? placeInCode : placeInProse)) {
    const { 0: written, 1: path = "", 2: first, 3: last = first, 4: more = "", index } = match;
    if (path.includes("//") || !(isPath(path) || isFile(path))) continue;
    pieces.push(
      between(text.slice(from, index)),
      ...citationsAt(path, [`${first}-${last}`, ...more.split(",").slice(1)]),
    );
    from = index + written.length;
  }
  return [...pieces, between(text.slice(from))];
}

/** Reads the second place of (`a.ts:3-9`, `:20-24`) as lines of the same file. */
function withImpliedPaths(pieces: readonly Piece[]): Piece[] {
  let path: string | undefined;
  return pieces.flatMap((piece, at) => {
    if (piece.type === "citation") path = piece.path;
    if (piece.type !== "code" || !path) return [piece];
    const isListed = pieces[at - 2]?.type === "citation" && /^\d+[-–]\d+$/.test(piece.text);
    return isListed || /^:\d+[-–]\d+$/.test(piece.text) ? citationsAt(path, [piece.text]) : [piece];
  });
}

/**
 * These stay text in a reply. `Vec<T>` is not HTML, `[1]: …` is no link, and models indent freely. An entity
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
  return marks === "" ? runs : [{ type, text: marks }, ...runs, { type, text: marks }];
}

/** Joins neighbouring runs of one style, and finds the citations in them. */
export function piecesOf(runs: readonly TextRun[], isFile: IsFile): Piece[] {
  const pieces = joinPieces(runs).flatMap(({ type, text }) => {
    const line = text.replace(/\s+/g, " ");
    return findCitations({ type, text: type === "code" ? line.trim() : line.replaceAll("**", "") }, isFile);
  });
  return withImpliedPaths(pieces.filter((piece) => piece.type === "citation" || piece.text !== ""));
}

/** One line of a model's Markdown. A line that is all markup, such as a lone fence, is taken as plain text. */
export function parseInline(line: string, isFile: IsFile): Piece[] {
  const pieces = piecesOf(textRunsOf(parseModelMarkdown(line), line), isFile);
  return pieces.length > 0 ? pieces : textPiece(line);
}

/**
 * Splits at full stops outside brackets and quotation marks, since a quoted message may have several sentences.
 * Citations straight after a full stop belong to the sentence that it ends.
 */
export function sentencesOf(pieces: readonly Piece[]): Piece[][] {
  const parts = pieces.flatMap((piece): Piece[] =>
    piece.type === "text" ? piece.text.split(/(?<=[.!?] )(?=\p{Lu})|(?<=[。！？])/u).flatMap(textPiece) : [piece],
  );
  const sentences: Piece[][] = [];
  let [ended, openBrackets, isQuoting] = [false, 0, false];
  for (const part of parts) {
    const trails = part.type === "citation" || !/[\p{L}\p{N}]/u.test(part.text);
    if (sentences.length === 0 || (ended && !trails)) sentences.push([]);
    sentences.at(-1)?.push(part);
    const prose = part.type === "text" ? part.text : "";
    openBrackets = Math.max(0, openBrackets + prose.split("(").length - prose.split(")").length);
    for (const mark of prose.match(/["“”]/g) ?? []) isQuoting = mark === '"' ? !isQuoting : mark === "“";
    const stops: boolean =
      openBrackets === 0 && !isQuoting && /[.!?。！？]\s*$/.test(prose) && !abbreviation.test(prose);
    ended = stops || (ended && trails);
  }
  return sentences;
}
