import { type CountTokens, excerptAsSent } from "../synthesis/budget";
import type { RankedChunk, RankedFile } from "./rank";
import type { Excerpt } from "./types";

export interface Selection {
  /** Best first. Files first appear in the order of their rank. */
  excerpts: Excerpt[];
  /** Files that ranked high enough, and of which nothing fitted. */
  leftOut: string[];
}

export const tuning = { window: 8, lengthCost: 0.4, perFile: 0.3 };

const linesOf = ({ chunk }: RankedChunk) => chunk.endLine - chunk.startLine + 1;

/** A file's chunks in the order of their worth for each line. The first stands at the file's own score. */
function queueOf({ score, chunks }: RankedFile) {
  const worthOf = (ranked: RankedChunk) =>
    ranked.score - tuning.lengthCost * Math.log(Math.max(10, linesOf(ranked)) / 10);
  return chunks.map((ranked, at) => ({
    ranked,
    priority: at === 0 ? score : Math.min(score, worthOf(ranked)) - tuning.perFile * Math.log(at + 1),
  }));
}

/** The pieces of a long unit overlap, and no line is sent twice. */
function excerptOf({ chunk }: RankedChunk, score: number, taken: readonly Excerpt[]): Excerpt | undefined {
  const { path, language, symbol, scope, kind, signature, doc } = chunk;
  let { startLine, endLine } = chunk;
  for (const other of taken.filter((each) => each.path === path)) {
    if (other.startLine <= startLine && startLine <= other.endLine) startLine = other.endLine + 1;
    if (other.startLine <= endLine && endLine <= other.endLine) endLine = other.startLine - 1;
  }
  if (startLine > endLine) return undefined;
  const lines = chunk.text.split("\n").slice(startLine - chunk.startLine, endLine - chunk.startLine + 1);
  return { path, startLine, endLine, language, text: lines.join("\n"), symbol, scope, kind, signature, doc, score };
}

/** Fills the budget from the ranked files. The best excerpt is always kept: synthesis splits what is too long. */
export function selectExcerpts(ranked: readonly RankedFile[], budget: number, countTokens: CountTokens): Selection {
  const best = ranked[0]?.score ?? 0;
  const queue = ranked
    .flatMap(queueOf)
    .filter(({ priority }) => priority >= best - tuning.window)
    .sort((a, b) => b.priority - a.priority);
  const excerpts: Excerpt[] = [];
  let left = budget;
  let misses = 0;
  for (const { ranked, priority } of queue) {
    const excerpt = excerptOf(ranked, Math.exp(priority - best), excerpts);
    if (!excerpt) continue;
    const tokens = countTokens(excerptAsSent(excerpt));
    if (tokens <= left || excerpts.length === 0) {
      excerpts.push(excerpt);
      left -= tokens;
    } else if (++misses > 5) break;
  }
  const kept = new Set(excerpts.map(({ path }) => path));
  return {
    excerpts,
    leftOut: [...new Set(queue.map(({ ranked }) => ranked.chunk.path))].filter((path) => !kept.has(path)),
  };
}
