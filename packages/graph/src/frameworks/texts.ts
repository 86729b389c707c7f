/** Short ways to write the selectors that work on text. */
import type { Selector } from "../facts/wiring/framework";

export const text = (value: string): Selector => ({ text: value });

/** Applies each replacement to the result of the one before it. */
export const rewritten = (start: Selector, ...steps: [pattern: string, replacement: string][]): Selector =>
  steps.reduce<Selector>((of, [replace, replacement]) => ({ replace, with: replacement, of }), start);

/** What the first group of a pattern captures. It is not written if the pattern does not match. */
export const captured = (of: Selector, pattern: string): Selector => ({
  if: of,
  matches: pattern,
  use: rewritten(of, [`^[^]*?${pattern}[^]*`, "$1"]),
});

/** The singular of the English plural at the end of a text. */
export const singular = (plural: Selector): Selector =>
  rewritten(
    plural,
    ["people$", "person"],
    ["children$", "child"],
    ["(?<=[^aeiou])(?<!mov|cook|ser)ies$", "y"],
    ["(?<=ss|x|[^a]ch|[^c]ach|sh|tatus|alias)es$|(?<![su])s$", ""],
  );

/** The words whose patterns match the bearer's heading, which holds a class's supertypes. */
export const wordsByHeading = (patterns: Readonly<Record<string, string>>): Selector => ({
  all: Object.entries(patterns).map(([word, matches]) => ({ if: "@heading", matches, use: text(word) })),
});
