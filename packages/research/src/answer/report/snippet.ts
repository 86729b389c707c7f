import { termsOf as indexedTermsOf, queryTermsOf, wordsOf } from "@x/search/internal";
import { clip, dedent } from "../../document/spans";
import type { Snippet } from "../../document/types";
import type { Excerpt } from "../evidence/types";
import { proseLines } from "./prose";

/** A word of the question as search stems it, and how rare the word is in the repository. */
export interface Term {
  stem: string;
  weight: number;
}

const snippetLines = 9;
/** Code of up to this many lines is shown whole. */
const shortUnitLines = 13;
const longestLine = 160;

export function termsOf(frequencies: readonly { word: string; chunks: number }[]): Term[] {
  return frequencies.flatMap(({ word, chunks }) =>
    queryTermsOf(word).map((stem) => ({ stem, weight: 1 / Math.log2(chunks + 3) })),
  );
}

const stemsIn = (text: string) => new Set(wordsOf(text).flatMap(indexedTermsOf));

/** From 0 to 1: how much of the question a text speaks of, rare words counting most. */
export function termCoverage(text: string, terms: readonly Term[]): number {
  const stems = stemsIn(text);
  const weightOf = (some: readonly Term[]) => some.reduce((sum, { weight }) => sum + weight, 0);
  return weightOf(terms.filter(({ stem }) => stems.has(stem))) / (weightOf(terms) || 1);
}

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
export function bestSnippet(excerpt: Excerpt, terms: readonly Term[]): Snippet {
  const lines = excerpt.text.split("\n");
  const stems = lines.map(stemsIn);
  const prose = excerpt.kind === "section" ? [] : proseLines(lines);
  const isCode = (at: number) => !prose[at] && /[\p{L}\p{N}]/u.test(lines[at] ?? "");
  const scoreFrom = (start: number) => {
    const window = stems.slice(start, start + snippetLines).filter((_, at) => isCode(start + at));
    const mentions = (stem: string) => window.filter((line) => line.has(stem)).length;
    const relevance = terms.reduce((sum, { stem, weight }) => sum + weight * Math.sqrt(mentions(stem)), 0);
    const opensThought = start === 0 || !isCode(start - 1);
    return (0.3 + relevance) * (window.length + (opensThought ? 1.5 : 0));
  };
  const starts = [...lines.keys()].filter(isCode).map((start) => ({ start, score: scoreFrom(start) }));
  const opening = starts[0]?.start ?? 0;
  if (lines.length - opening <= shortUnitLines && prose.slice(opening).filter(Boolean).length <= 3) {
    return snippetOf(excerpt, opening, lines.length - 1);
  }
  const first = starts.sort((a, b) => b.score - a.score)[0]?.start ?? 0;
  let last = Math.min(first + snippetLines, lines.length) - 1;
  const commentBlock = prose.findIndex((_, at) => at > first && prose[at] && prose[at + 1] && prose[at + 2]);
  if (commentBlock !== -1) last = Math.min(last, commentBlock - 1);
  // A comment or an opening bracket belongs with what follows it.
  const dangles = (at: number) =>
    prose[at] || !lines[at]?.trim() || (at > first + 2 && /[:{(]\s*$/.test(lines[at] ?? ""));
  while (last > first && dangles(last)) last--;
  return snippetOf(excerpt, first, last);
}
