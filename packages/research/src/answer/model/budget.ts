import type { TextModel } from "@x/providers";

export type CountTokens = (text: string) => number;

const mostOutputTokens = 6000;
/** The instructions, the edges and the question. */
const framingTokens = 900;
/** The model's own tokenizer may need more tokens than the one that we count with. */
const tokenizerMargin = 0.85;

export const outputTokensFor = ({ contextTokens }: Pick<TextModel, "contextTokens">): number =>
  Math.min(mostOutputTokens, Math.floor(contextTokens / 5));

/** How many tokens of excerpts fit the model's context, beside the instructions and the answer. */
export const evidenceCapacity = (model: Pick<TextModel, "contextTokens">): number =>
  Math.max(0, Math.floor((model.contextTokens - outputTokensFor(model)) * tokenizerMargin) - framingTokens);
