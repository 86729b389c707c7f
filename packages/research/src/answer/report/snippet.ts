import { commentLines } from "@x/graph/internal";
import { bestWindow, type QueryTerm, termCoverage } from "@x/search/internal";
import type { Snippet } from "../../document/types";
import { codeLines, isImport } from "../evidence/code-lines";
import { snippetOf } from "../evidence/excerpt";
import type { Excerpt } from "../evidence/types";

const snippetLines = 9;
/** Code of up to this many lines is shown whole. */
const shortUnitLines = 13;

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
  const first = bestWindow(lines, terms, { size: snippetLines, isCode });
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
/** What a line gains, beside its share of the question, if it calls something or is a condition that is wanted. */
const lineBonus = { call: 0.05, condition: 0.2 };

/** The line that has most of the question in it. The unit's name is shown beside it, so its heading is the last choice. */
export function keyLine(unit: Unit, terms: readonly QueryTerm[], prefersConditions = false): string {
  const lines = codeLines(unit).filter((line) => !isImport(line) && !isAnnotation(line));
  const heading = lines.findIndex((line) => unit.symbol !== undefined && line.includes(unit.symbol));
  const worthOf = (line: string) =>
    termCoverage(line, terms) +
    (/\w\(.*\w/.test(line) ? lineBonus.call : 0) +
    (prefersConditions && isCondition(line) ? lineBonus.condition : 0);
  const scored = lines.map((line, at) => ({ line, worth: at === heading ? -1 : worthOf(line) }));
  return scored.sort((a, b) => b.worth - a.worth)[0]?.line.trim() ?? "";
}

/** A later piece of a long class carries the class's doc line, which says nothing about the piece. */
export const ownDoc = ({ doc, kind, text }: Unit): string | undefined =>
  doc && (kind === "function" || kind === "method" || text.includes(doc.slice(0, 12))) ? doc : undefined;
