import type { SegmentRow } from "./tables";

/** In characters of text. It bounds the memory of a build and the time of a merge. */
export const largestSegment = 16_000_000;
const segmentsPerMerge = 6;
const mostRemovedShare = 0.25;

const liveSize = ({ size, removed_size }: SegmentRow) => size - removed_size;

/**
 * The runs of neighbouring segments to write afresh: the newest, once enough of a like size have piled up, and any
 * other that is too much removed documents. A document is rewritten a logarithmic number of times.
 */
export function planMerges(oldestFirst: readonly SegmentRow[]): SegmentRow[][] {
  const newest: SegmentRow[] = [];
  let total = 0;
  for (const segment of oldestFirst.filter((each) => liveSize(each) > 0).reverse()) {
    const size = liveSize(segment);
    if (total + size > largestSegment || (total > 0 && size > 2 * total)) break;
    newest.unshift(segment);
    total += size;
  }
  const merged = newest.length >= segmentsPerMerge ? newest : [];
  const worn = oldestFirst.filter((each) => each.removed_size > each.size * mostRemovedShare && !merged.includes(each));
  return [...worn.map((segment) => [segment]), merged].filter((run) => run.length > 0);
}
