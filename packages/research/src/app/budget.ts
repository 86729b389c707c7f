// Fits a page of results into a budget of tokens, without running the operation again.
import { estimateTokens } from "@x/common";
import type { Implementation } from "../commands/operation";
import { offsetOf, type Paging, pagingOf } from "../commands/paging";

/** The longest start of a page whose text fits the budget, with a cursor to the rest. One item is always kept. */
export function fitPage(
  page: object & Partial<Paging>,
  { pageField, shorten }: Implementation<unknown, object>,
  { input, budget, render }: { input: { cursor?: string }; budget: number; render(page: object): string },
): object {
  const { total, nextCursor } = page;
  const fits = (candidate: object) => estimateTokens(render(candidate)) <= budget;
  if (total === undefined || !(pageField || shorten) || fits(page)) return page;

  const start = offsetOf(input);
  const size = (nextCursor ? offsetOf({ cursor: nextCursor }) : total) - start;
  const firstItems = (count: number): object => ({
    ...(shorten?.(page, count, input) ?? page),
    ...(pageField && { [pageField]: Reflect.get(page, pageField).slice(0, count) }),
    ...pagingOf(total, start + count),
  });
  if (size <= 1) return page;

  // Text grows with the number of items, so a binary search finds the most that fit.
  let [fitting, tooMany] = [1, size];
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (fits(firstItems(middle))) fitting = middle;
    else tooMany = middle;
  }
  return firstItems(fitting);
}
