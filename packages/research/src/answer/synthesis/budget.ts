import { clip } from "@x/common";
import type { TextModel } from "@x/providers";
import { fenced } from "../../document/markdown";
import { oneLine } from "../../document/spans";
import type { Excerpt } from "../evidence/types";
import { qualifiedName } from "../report/sections";

export type CountTokens = (text: string) => number;

const mostOutputTokens = 6000;
/** The instructions, the edges and the question. */
const framingTokens = 900;
/** The model's own tokenizer may need more tokens than the one that we count with. */
const tokenizerMargin = 0.85;

/** An excerpt exactly as a prompt holds it. Count this to count what is really sent. */
export function excerptAsSent(excerpt: Excerpt, number = 100): string {
  const name = qualifiedName(excerpt);
  const header = oneLine(`Source [${number}]: ${excerpt.path}${name ? `, ${clip(name, 100)}` : ""}`);
  return `${header}\n${fenced(excerpt.text, excerpt.language)}\n\n`;
}

export const outputTokensFor = ({ contextTokens }: Pick<TextModel, "contextTokens">): number =>
  Math.min(mostOutputTokens, Math.floor(contextTokens / 5));

/** How many tokens of excerpts fit the model's context, beside the instructions and the answer. */
export const evidenceCapacity = (model: Pick<TextModel, "contextTokens">): number =>
  Math.max(0, Math.floor((model.contextTokens - outputTokensFor(model)) * tokenizerMargin) - framingTokens);
