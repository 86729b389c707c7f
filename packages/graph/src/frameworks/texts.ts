/** Short ways to write the selectors that work on text. */
import type { Selector } from "../facts/wiring/framework";

export const text = (value: string): Selector => ({ text: value });

/** Applies each replacement to the result of the one before it. */
export const rewritten = (start: Selector, ...steps: [pattern: string, replacement: string][]): Selector =>
  steps.reduce<Selector>((of, [replace, replacement]) => ({ replace, with: replacement, of }), start);

/** The words whose patterns match the bearer's heading, which holds a class's supertypes. */
export const wordsByHeading = (patterns: Readonly<Record<string, string>>): Selector => ({
  all: Object.entries(patterns).map(([word, matches]) => ({ if: "@heading", matches, use: text(word) })),
});
