import { commentLines } from "@x/graph/internal";
import { bestWindow, type QueryTerm } from "@x/search/internal";
import type { Snippet } from "../../document/types";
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
