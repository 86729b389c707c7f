// Lists are answered in pages. A cursor is the offset of the next page, as text.
import { CairnError, type Notice } from "@x/common";

export interface PageInput {
  limit: number;
  cursor?: string | undefined;
}

/** The fields that every paged answer has beside its list. */
export interface Paging {
  /** How many results there are, on all pages. */
  total: number;
  /** Pass it as `cursor` for the next page. Absent on the last one. */
  nextCursor?: string;
}

export function offsetOf({ cursor }: Pick<PageInput, "cursor">): number {
  if (cursor === undefined || cursor === "") return 0;
  if (/^\d{1,9}$/.test(cursor)) return Number(cursor);
  throw new CairnError("invalid_input", "That is not a cursor. Pass the nextCursor of an earlier answer.", {
    value: cursor,
  });
}

export const pagingOf = (total: number, nextOffset: number | undefined): Paging =>
  nextOffset !== undefined && nextOffset < total ? { total, nextCursor: String(nextOffset) } : { total };

/** Cuts one page from a whole list: `const { items, ...paging } = pageOf(edges, input)`. */
export function pageOf<Item>(all: readonly Item[], input: PageInput): Paging & { items: Item[] } {
  const start = offsetOf(input);
  return { items: all.slice(start, start + input.limit), ...pagingOf(all.length, start + input.limit) };
}

/** Says so when a page is empty only because its cursor lies past the end, which would look like "no results". */
export function overrunNotice({ cursor }: Pick<PageInput, "cursor">, { total }: Partial<Paging>): Notice | undefined {
  if (!total || offsetOf({ cursor }) < total) return undefined;
  return {
    code: "cursor_past_end",
    message: `The cursor is past the last of ${total} results. Start again without it.`,
  };
}
