/**
 * Chooses the chunks that become evidence. All chunks go into one queue, which is taken in order until the budget is
 * full or the rest score too far below the best.
 *
 * A file's best chunk has the file's score as its priority, so files first appear in the order of their rank. Its other
 * chunks come later, the more so the lower they score and the longer they are. With files that score 9 and 8, a
 * 40-line second chunk of the first has a priority below 8, and waits for the best chunk of the second.
 */

import type { CountTokens } from "../model/budget";
import { leastTokens } from "./budget";
import { withoutPreamble } from "./code-lines";
import { excerptAsSent } from "./excerpt";
import type { RankedChunk, RankedFile } from "./rank";
import type { Excerpt } from "./types";

export interface Selection {
  /** Best first. Files first appear in the order of their rank. */
  excerpts: Excerpt[];
  /** Files that ranked high enough, and of which nothing fitted. */
  leftOut: string[];
}

/** The most that a chunk's priority may fall below the best file's score, in log-odds. */
const maxGap = {
  /** For a chunk to be selected. */
  anyChunk: 10,
  /** For the best chunk of one of the leading files to be selected. */
  leadingFile: 13,
  /** For a file that did not fit to be reported as left out. */
  reported: 7,
  reportedIfBroad: 1,
};
const leadingFiles = 10;
/** Both limits on selection widen by this each time the budget doubles, since a larger budget asks for more. */
const gapPerDoubling = 1.5;
/** Multiplied by the logarithms of a chunk's length and of its rank in its file. */
const penalty = { length: 0.5, rankInFile: 0.7, broadLength: 1 };
/** A chunk of up to this many lines has no penalty for length. */
const shortLines = 10;
/** The budget counts as full once this many chunks have not fitted. */
const maxMisses = 5;

interface QueuedChunk {
  ranked: RankedChunk;
  priority: number;
  allowedGap: number;
}

const lengthOf = ({ chunk }: RankedChunk) => Math.log(Math.max(1, (chunk.endLine - chunk.startLine + 1) / shortLines));

function queueOf(file: RankedFile, fileRank: number): QueuedChunk[] {
  const bestScore = file.chunks[0]?.score ?? 0;
  return file.chunks.map((ranked, rank) => {
    if (rank === 0) {
      return {
        ranked,
        priority: file.score,
        allowedGap: fileRank < leadingFiles ? maxGap.leadingFile : maxGap.anyChunk,
      };
    }
    const behind =
      bestScore - ranked.score + penalty.length * lengthOf(ranked) + penalty.rankInFile * Math.log(rank + 1);
    return { ranked, priority: file.score - behind, allowedGap: maxGap.anyChunk };
  });
}

/** The chunk without the lines that are already taken, since the pieces of a long unit overlap. */
function excerptOf({ chunk }: RankedChunk, score: number, taken: readonly Excerpt[]): Excerpt | undefined {
  const { path, language, symbol, scope, kind, definitions, signature, doc } = chunk;
  let { startLine, endLine } = chunk;
  for (const other of taken.filter((each) => each.path === path)) {
    if (other.startLine <= startLine && startLine <= other.endLine) startLine = other.endLine + 1;
    if (other.startLine <= endLine && endLine <= other.endLine) endLine = other.startLine - 1;
  }
  if (startLine > endLine) return undefined;
  const lines = chunk.text.split("\n").slice(startLine - chunk.startLine, endLine - chunk.startLine + 1);
  return {
    path,
    startLine,
    endLine,
    language,
    text: lines.join("\n"),
    symbol,
    scope,
    kind,
    definitions,
    signature,
    doc,
    score,
  };
}

/** For a broad question each chunk stands for itself, and a long one must be likelier to be worth its lines. */
const broadQueueOf = ({ chunks }: RankedFile): QueuedChunk[] =>
  chunks.map(({ chunk, score }) => {
    const ranked = { chunk: withoutPreamble(chunk), score };
    return { ranked, priority: score - penalty.broadLength * lengthOf(ranked), allowedGap: maxGap.anyChunk };
  });

/** Fills the budget from the ranked files. The best excerpt is always kept: synthesis splits what is too long. */
export function selectExcerpts(
  ranked: readonly RankedFile[],
  budget: number,
  countTokens: CountTokens,
  isBroad = false,
): Selection {
  const best = ranked[0]?.score ?? 0;
  const widening = gapPerDoubling * Math.log2(Math.max(1, budget / leastTokens));
  const queue = ranked
    .flatMap(isBroad ? broadQueueOf : queueOf)
    .filter(({ priority, allowedGap }) => best - priority <= allowedGap + widening)
    .sort((a, b) => b.priority - a.priority);
  const excerpts: Excerpt[] = [];
  let left = budget;
  let misses = 0;
  for (const { ranked, priority } of queue) {
    const excerpt = excerptOf(ranked, Math.exp((isBroad ? ranked.score : priority) - best), excerpts);
    if (!excerpt) continue;
    const tokens = countTokens(excerptAsSent(excerpt));
    if (tokens <= left || excerpts.length === 0) {
      excerpts.push(excerpt);
      left -= tokens;
    } else if (++misses >= maxMisses) break;
  }
  const kept = new Set(excerpts.map(({ path }) => path));
  const missed = ranked.filter(
    ({ path, score }) => best - score <= (isBroad ? maxGap.reportedIfBroad : maxGap.reported) && !kept.has(path),
  );
  return { excerpts, leftOut: missed.map(({ path }) => path) };
}
