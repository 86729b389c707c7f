import { excerptAsSent } from "../evidence/excerpt";
import type { Excerpt } from "../evidence/types";
import type { CountTokens } from "../model/budget";

/** An excerpt that a model may be shown, under its number in the whole report. */
export interface Source {
  number: number;
  excerpt: Excerpt;
  tokens: number;
}

function halves(excerpt: Excerpt): Excerpt[] {
  const lines = excerpt.text.split("\n");
  const middle = Math.floor(lines.length / 2);
  const startLine = excerpt.startLine + middle;
  return [
    { ...excerpt, endLine: startLine - 1, text: lines.slice(0, middle).join("\n") },
    { ...excerpt, startLine, text: lines.slice(middle).join("\n") },
  ];
}

/** Numbers the excerpts from 1, cutting between lines any that is over `maxTokens`. */
export function numberSources(excerpts: readonly Excerpt[], maxTokens: number, countTokens: CountTokens) {
  const sources: Source[] = [];
  const tooLong: Excerpt[] = [];
  const add = (excerpt: Excerpt) => {
    const tokens = countTokens(excerptAsSent(excerpt));
    if (tokens <= maxTokens) sources.push({ number: sources.length + 1, excerpt, tokens });
    else if (excerpt.text.includes("\n")) halves(excerpt).forEach(add);
    else tooLong.push(excerpt);
  };
  excerpts.forEach(add);
  return { sources, tooLong };
}
