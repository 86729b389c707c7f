import { bestWindow, type QueryTerm } from "@x/search/internal";
import { clip, dedent } from "../../document/spans";
import type { Snippet } from "../../document/types";
import type { Excerpt } from "../evidence/types";
import { proseLines } from "./prose";

const snippetLines = 9;
/** Code of up to this many lines is shown whole. */
const shortUnitLines = 13;
const longestLine = 160;

/** Lines of `excerpt`, by their index in it, as a block. */
export function snippetOf(excerpt: Excerpt, first: number, last: number): Snippet {
  const lines = dedent(excerpt.text.split("\n").slice(first, last + 1)).split("\n");
  return {
    type: "snippet",
    path: excerpt.path,
    startLine: excerpt.startLine + first,
    endLine: excerpt.startLine + last,
    language: excerpt.language,
    text: lines.map((line) => clip(line, longestLine)).join("\n"),
  };
}

/** The few lines that say most about the question: code before comments, rare words before common ones. */
export function bestSnippet(excerpt: Excerpt, terms: readonly QueryTerm[]): Snippet {
  const lines = excerpt.text.split("\n");
  const prose = excerpt.kind === "section" ? [] : proseLines(lines);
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
