import { fenced } from "../../document/markdown";
import { clip, dedent, oneLine } from "../../document/spans";
import type { Snippet } from "../../document/types";
import type { Excerpt } from "./types";

const longestLine = 160;

export const qualifiedName = ({ scope, symbol }: Pick<Excerpt, "scope" | "symbol">): string | undefined =>
  symbol && (scope ? `${scope}.${symbol}` : symbol);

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

/** An excerpt exactly as a prompt holds it. Count this to count what is really sent. */
export function excerptAsSent(excerpt: Excerpt, number = 100): string {
  const name = qualifiedName(excerpt);
  const header = oneLine(`Source [${number}]: ${excerpt.path}${name ? `, ${clip(name, 100)}` : ""}`);
  return `${header}\n${fenced(excerpt.text, excerpt.language)}\n\n`;
}
