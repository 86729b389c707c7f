// Ranges of lines, and the ways of cutting them to size that all formats share.
import type { LineTable } from "@x/common";
import type { Limits } from "../options";
import type { Chunk } from "../types";

/** What a chunk says about the unit that it belongs to. */
export type Label = Pick<Chunk, "kind" | "symbol" | "scope" | "signature" | "parameters" | "doc">;

/** Whole lines, 1-based and inclusive. */
export interface LineRange {
  first: number;
  last: number;
}

export interface Span extends LineRange {
  label: Label;
}

/** The text that is being cut, and the sizes to cut it to. */
export interface SourceText extends Limits {
  lines: LineTable;
  /** Absent when there is no limit in tokens. */
  fitsInTokens?: (text: string) => boolean;
}

/** A name, and the offset at which it is defined. */
export interface Definition {
  name: string;
  offset: number;
}

export const lengthOf = ({ first, last }: LineRange): number => last - first + 1;

/** Whether the text between two offsets is within the size cap, in characters and in tokens. */
export const fitsBetween = ({ lines, maxChars, fitsInTokens }: SourceText, start: number, end: number): boolean =>
  end - start <= maxChars && (fitsInTokens?.(lines.text.slice(start, end)) ?? true);

export const fits = (source: SourceText, first: number, last: number): boolean =>
  fitsBetween(source, source.lines.start(first), source.lines.end(last));

/** The highest number from `low` to `high` that passes, or else `low`. It bisects, as counting tokens can be slow. */
export function highestPassing(low: number, high: number, passes: (value: number) => boolean): number {
  for (let tried = high; low < high; tried = (low + high + 1) >> 1) {
    if (passes(tried)) low = tried;
    else high = tried - 1;
  }
  return low;
}

/** The range without the blank lines at its ends, or `undefined` if that leaves nothing. */
export function trim({ lines }: SourceText, { first, last }: LineRange): LineRange | undefined {
  while (first <= last && lines.isBlank(first)) first += 1;
  while (first <= last && lines.isBlank(last)) last -= 1;
  return first <= last ? { first, last } : undefined;
}

/** The span itself if it is short enough, else its pieces. */
export function wholeOrPieces(source: SourceText, span: Span): Span[] {
  const range = trim(source, span);
  if (!range) return [];
  const whole = lengthOf(range) <= source.maxUnitLines && fits(source, range.first, range.last);
  return whole ? [{ ...range, label: span.label }] : pieces(source, span);
}

/** Overlapping windows over a span, each with its label. A line over the size cap is a window of its own. */
export function pieces(source: SourceText, span: Span): Span[] {
  const result: Span[] = [];
  const { first: start, last: end } = trim(source, span) ?? { first: 1, last: 0 };
  for (let first = start; first <= end; ) {
    const last = highestPassing(first, Math.min(end, first + source.pieceLines - 1), (to) => fits(source, first, to));
    const range = trim(source, { first, last });
    if (range && range.last > (result.at(-1)?.last ?? 0)) result.push({ ...range, label: span.label });
    if (last === end) break;
    first = last + 1 - Math.min(source.overlapLines, lengthOf({ first, last }) >> 1);
  }
  return result;
}

/** Packs whole paragraphs into spans. Only a paragraph that is too long by itself is cut. */
export function paragraphs(source: SourceText, { first, last, label }: Span): Span[] {
  const packed: Span[] = [];
  for (let line = first; line <= last; line += 1) {
    if (source.lines.isBlank(line)) continue;
    const start = line;
    while (line < last && !source.lines.isBlank(line + 1)) line += 1;
    const open = packed.at(-1);
    if (open && line - open.first < source.pieceLines && fits(source, open.first, line)) open.last = line;
    else packed.push({ first: start, last: line, label });
  }
  return packed.flatMap((span) => pieces(source, span));
}
