import { squash } from "../../document/spans";
import type { Excerpt } from "../evidence/types";

/** How many lines a quotation may skip at once: models leave out comments, or write `...` for a body. */
const mostSkippedLines = 30;

const isElision = (line: string) => /^(\/\/|#|\/\*)?(\.\.\.|…)(\*\/)?$/.test(line);

/** The indexes of the first and last line of `excerpt` that a code block quotes, if it has them all, in order. */
export function findQuote(code: string, excerpt: Excerpt): { first: number; last: number } | undefined {
  const [opening, ...wanted] = code
    .split("\n")
    .map(squash)
    .filter((line) => line !== "" && !isElision(line));
  const lines = excerpt.text.split("\n").map(squash);
  const matches = lines.flatMap((line, first) => {
    if (line !== opening) return [];
    let last = first;
    for (const next of wanted) {
      const at = lines.indexOf(next, last + 1);
      if (at === -1 || at - last > mostSkippedLines + 1) return [];
      last = at;
    }
    return [{ first, last }];
  });
  return matches.sort((a, b) => a.last - a.first - (b.last - b.first))[0];
}
