import { commentLines } from "@x/graph/internal";
import { bestWindow, type QueryTerm, termCoverage, wordsOf } from "@x/search/internal";
import type { Snippet } from "../../document/types";
import { codeLines, isImport } from "../evidence/code-lines";
import { snippetOf } from "../evidence/excerpt";
import type { Excerpt } from "../evidence/types";

const snippetLines = 9;
/** Code of up to this many lines is shown whole. */
const shortUnitLines = 13;

/** The last line of a heading, whose parameters may go on over several. */
function headingEnd(lines: readonly string[], heading: number): number {
  if (!/[(,]\s*$/.test(lines[heading] ?? "")) return heading;
  const end = lines.findIndex((line, at) => at > heading && /^\s*\)|(?:[{:]|=>?)\s*$/.test(line));
  return Math.max(heading, end);
}

/** The few lines that say most about the question: code before comments, rare words before common ones. */
export function bestSnippet(excerpt: Excerpt, terms: readonly QueryTerm[]): Snippet {
  const lines = excerpt.text.split("\n");
  const prose = excerpt.kind === "section" ? [] : commentLines(lines, excerpt.language);
  const isCode = (at: number) => !prose[at] && /[\p{L}\p{N}]/u.test(lines[at] ?? "");
  const opening = Math.max(
    0,
    lines.findIndex((_, at) => isCode(at)),
  );
  if (lines.length - opening <= shortUnitLines && prose.slice(opening).filter(Boolean).length <= 3) {
    return snippetOf(excerpt, opening, lines.length - 1);
  }
  // A list of parameters has many of the question's words, and shows nothing that happens.
  const heading =
    excerpt.kind === "type" ? -1 : lines.findIndex((line, at) => isCode(at) && line.includes(`${excerpt.symbol}(`));
  const end = headingEnd(lines, heading);
  const body = end - heading > 2 && lines.length - end > 3 ? end + 1 : 0;
  const first = bestWindow(lines, terms, { size: snippetLines, isCode: (at) => at >= body && isCode(at) });
  let last = Math.min(first + snippetLines, lines.length) - 1;
  const commentBlock = prose.findIndex((_, at) => at > first && prose[at] && prose[at + 1] && prose[at + 2]);
  if (commentBlock !== -1) last = Math.min(last, commentBlock - 1);
  // A comment or an opening bracket belongs with what follows it.
  const dangles = (at: number) =>
    prose[at] || !lines[at]?.trim() || (at > first + 2 && /[:{(]\s*$/.test(lines[at] ?? ""));
  while (last > first && dangles(last)) last--;
  return snippetOf(excerpt, first, last);
}

type Unit = Omit<Excerpt, "score">;

const isAnnotation = (line: string) => /^\s*(#\[|@\w|\[[A-Z])/.test(line);
const isCondition = (line: string) => /\b(?:if|unless|throw|raise|when)\b/.test(line);
/** What a line gains, beside its share of the question: for a wanted condition, for a call, and for each of its words. */
const lineBonus = { condition: 0.1, call: 0.02, word: 0.004 };
const mostCountedWords = 8;
/** Logging, the text of a message, the opening of an error handler, or one entry of a longer list. */
const saysLittle = (line: string) =>
  /\b_?log(?:ger)?\b[.(]|console\.|\b(?:debug|info|trace)!?\(|^\W*(?:except|catch|rescue)\b|^\s*f?["'`]|^[^(]*,\s*$/i.test(
    line,
  );

/** The line that has most of the question in it. The unit's name is shown beside it, so its heading is the last choice. */
export function keyLine(unit: Unit, terms: readonly QueryTerm[], prefersConditions = false): string {
  const code = new Set(codeLines(unit).filter((line) => !isImport(line) && !isAnnotation(line)));
  const lines = unit.text.split("\n");
  const heading = lines.findIndex((line) => code.has(line) && unit.symbol !== undefined && line.includes(unit.symbol));
  const end = headingEnd(lines, heading);
  const worthOf = (line: string) =>
    (saysLittle(line) ? 0.3 : 1) * termCoverage(line, terms) +
    (/\w\(.*\w/.test(line) ? lineBonus.call : 0) +
    (prefersConditions && isCondition(line) ? lineBonus.condition : 0) +
    lineBonus.word * Math.min(mostCountedWords, wordsOf(line).length);
  const isHeading = (at: number) => at === heading || (at > heading && at <= end);
  const scored = lines
    .map((line, at) => ({ line, worth: isHeading(at) ? -1 : worthOf(line) }))
    .filter(({ line }) => code.has(line));
  return scored.sort((a, b) => b.worth - a.worth)[0]?.line.trim() ?? "";
}

/** A directive for a tool, such as `swagger:operation`, stands where a doc line does. */
const isDirective = (doc: string) => /^(?:@|[\w-]+:\w|eslint|noqa)/.test(doc);

/** A later piece of a long class carries the class's doc line, which says nothing about the piece. */
export const ownDoc = ({ doc, kind, text }: Unit): string | undefined =>
  doc &&
  /\p{L}{3}/u.test(doc) &&
  !isDirective(doc) &&
  (kind === "function" || kind === "method" || text.includes(doc.slice(0, 12)))
    ? doc
    : undefined;
