import { type QueryTerm, queryTermsOf } from "./query/parse";
import { termsIn } from "./terms";

/** Weighs the words that `SearchView.termFrequencies` counted. The fewer chunks hold a word, the more it weighs. */
export function weighTerms(frequencies: readonly { word: string; chunks: number }[]): QueryTerm[] {
  return frequencies.flatMap(({ word, chunks }) =>
    queryTermsOf(word).map((term) => ({ term, weight: 1 / Math.log2(chunks + 3) })),
  );
}

const totalWeight = (terms: readonly QueryTerm[]) => terms.reduce((sum, { weight }) => sum + weight, 0);

/** The share of the terms' weight that a text holds, from 0 to 1. */
export function termCoverage(text: string, terms: readonly QueryTerm[]): number {
  const held = termsIn(text);
  return totalWeight(terms.filter(({ term }) => held.has(term))) / (totalWeight(terms) || 1);
}

interface WindowOptions {
  /** How many lines will be shown. */
  size: number;
  /** Give this to quote code. Other lines then count for nothing, and a full block of code beats a lone match. */
  isCode?: (index: number) => boolean;
}

/** The relevance of code that holds no term, so that the fullest block wins when nothing matches. */
const baseRelevance = 0.3;
/** Starting where a block of code starts is worth this many more lines of code. */
const blockStartBonus = 1.5;

/** The index at which the lines that best match the terms start. Of equally good windows, the first wins. */
export function bestWindow(lines: readonly string[], terms: readonly QueryTerm[], options: WindowOptions): number {
  const { size, isCode } = options;
  const termsByLine = lines.map(termsIn);

  function scoreFrom(start: number): number {
    const window = termsByLine.slice(start, start + size).filter((_, at) => isCode?.(start + at) ?? true);
    const mentions = (term: string) => window.filter((line) => line.has(term)).length;
    if (!isCode) return totalWeight(terms.filter(({ term }) => mentions(term) > 0));
    const relevance = terms.reduce((sum, { term, weight }) => sum + weight * Math.sqrt(mentions(term)), 0);
    const startsBlock = start === 0 || !isCode(start - 1);
    return (baseRelevance + relevance) * (window.length + (startsBlock ? blockStartBonus : 0));
  }

  const canStart = isCode ?? ((at: number) => at === 0 || terms.some(({ term }) => termsByLine[at]?.has(term)));
  const windows = [...lines.keys()].filter((at) => canStart(at)).map((start) => ({ start, score: scoreFrom(start) }));
  return windows.sort((a, b) => b.score - a.score)[0]?.start ?? 0;
}
