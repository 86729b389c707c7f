import { fenced } from "../../document/markdown";
import { clip, dedent, oneLine } from "../../document/spans";
import { qualifiedName } from "../evidence/excerpt";
import type { Excerpt } from "../evidence/types";
import type { CountTokens } from "../model/budget";

/** An excerpt that a model may be shown, with its rank in the evidence. */
export interface Source {
  number: number;
  excerpt: Excerpt;
  tokens: number;
}

/** Lines as a prompt holds them: under their path and the name of their unit, each after its number. */
export function numberedListing(excerpt: Excerpt): string {
  const name = qualifiedName(excerpt);
  const lines = dedent(excerpt.text.split("\n"))
    .split("\n")
    .flatMap((line, at) => (line === "" ? [] : [`${excerpt.startLine + at} ${line}`]));
  return `${oneLine(excerpt.path + (name ? `, in ${clip(name, 100)}` : ""))}\n${fenced(lines.join("\n"), "")}\n`;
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
    const tokens = countTokens(numberedListing(excerpt));
    if (tokens <= maxTokens) sources.push({ number: sources.length + 1, excerpt, tokens });
    else if (excerpt.text.includes("\n")) halves(excerpt).forEach(add);
    else tooLong.push(excerpt);
  };
  excerpts.forEach(add);
  return { sources, tooLong };
}
