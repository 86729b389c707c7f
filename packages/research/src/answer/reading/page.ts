// The room in one answer. Code and listings are added to it until its budget of tokens is used up.
import { estimateTokens, type SourceRange } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { overlaps } from "../../document/spans";
import type { CountTokens } from "../model/budget";
import { lengthOf, mergeRanges, subtractRanges } from "./ranges";
import { renderCode } from "./render";

export interface PageOptions {
  /** The most tokens of code and listings together. */
  budget: number;
  /** Lines that the reader has already, which are not shown again. */
  shown?: readonly SourceRange[];
  countTokens?: CountTokens;
}

/** A piece of a function that is shorter than this is not worth showing. */
const leastPiece = 8;
/** So few lines of a body are shown again with the rest of it, since holes would make it hard to read. */
const longestScrap = 2;

export function openPage(snapshot: Snapshot, { budget, shown = [], countTokens = estimateTokens }: PageOptions) {
  const taken: SourceRange[] = [];
  let left = budget;
  const isScrapOf = (ranges: readonly SourceRange[], had: SourceRange) =>
    lengthOf(had) <= longestScrap && ranges.some((range) => overlaps(range, had) && lengthOf(range) > lengthOf(had));
  const earlier = mergeRanges(shown);
  const unseen = (ranges: readonly SourceRange[]) =>
    subtractRanges(ranges, [...earlier.filter((had) => !isScrapOf(ranges, had)), ...taken]);
  const costOf = async (ranges: readonly SourceRange[]) => countTokens(await renderCode(snapshot, ranges));

  /** Adds all of the lines or none, and leaves `keep` tokens free. Returns whether the reader now has them all. */
  async function addWhole(ranges: readonly SourceRange[], keep = 0): Promise<boolean> {
    const fresh = unseen(ranges);
    const cost = await costOf(fresh);
    if (fresh.length > 0 && cost > left - keep) return false;
    taken.push(...fresh);
    left -= cost;
    return true;
  }
  /** Adds as much of the start of each range as fits. Returns the lines that did not. */
  async function addStart(ranges: readonly SourceRange[]): Promise<SourceRange[]> {
    for (let piece of unseen(ranges)) {
      while (!(await addWhole([piece])) && lengthOf(piece) > leastPiece) {
        const length = Math.max(leastPiece, Math.floor((lengthOf(piece) * left) / (await costOf([piece]))));
        piece = { ...piece, endLine: piece.startLine + length - 1 };
      }
    }
    return unseen(ranges);
  }
  /** Returns how many of the lines fit. */
  function addListing(lines: readonly string[]): number {
    for (const [at, line] of lines.entries()) {
      const cost = countTokens(line) + 1;
      if (cost > left) return at;
      left -= cost;
    }
    return lines.length;
  }
  return { taken, unseen, costOf, addWhole, addStart, addListing, countTokens, room: () => left };
}

export type Page = ReturnType<typeof openPage>;
