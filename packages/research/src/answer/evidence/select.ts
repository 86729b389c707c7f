import { type CountTokens, excerptAsSent } from "../synthesis/budget";
import { leastTokens } from "./budget";
import type { RankedChunk, RankedFile } from "./rank";
import type { Excerpt } from "./types";

export interface Selection {
  /** Best first. Files first appear in the order of their rank. */
  excerpts: Excerpt[];
  /** Files that ranked high enough, and of which nothing fitted. */
  leftOut: string[];
}

/** How far below the best a chunk may score: to be missed when it does not fit, to be sent, and to stand for a leading file. */
const reach = { missed: 7, sent: 10, leading: 13 };
const leadingFiles = 10;
/** A larger budget asks for a wider answer. */
const reachPerDoubling = 1.5;
/** What a chunk's length and its place in its file cost it, for each factor of e. */
const cost = { length: 0.5, place: 0.7 };
const shortLines = 10;
/** The budget is full once this many chunks have not fitted. */
const mostMisses = 5;

/** A file's best chunk stands at the file's own score, and each other at its worth for each line. */
function queueOf(file: RankedFile, rank: number) {
  const best = file.chunks[0]?.score ?? 0;
  return file.chunks.map((ranked, at) => {
    const length = Math.max(1, (ranked.chunk.endLine - ranked.chunk.startLine + 1) / shortLines);
    const behind = best - ranked.score + cost.length * Math.log(length) + cost.place * Math.log(at + 1);
    return { ranked, leads: at === 0 && rank < leadingFiles, priority: file.score - (at === 0 ? 0 : behind) };
  });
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
  const further = reachPerDoubling * Math.log2(Math.max(1, budget / leastTokens));
  const queue = ranked
    .flatMap(queueOf)
    .filter(({ priority, leads }) => best - priority <= further + (leads ? reach.leading : reach.sent))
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
    } else if (++misses >= mostMisses) break;
  }
  const kept = new Set(excerpts.map(({ path }) => path));
  const missed = ranked.filter(({ path, score }) => best - score <= reach.missed && !kept.has(path));
  return { excerpts, leftOut: missed.map(({ path }) => path) };
}
