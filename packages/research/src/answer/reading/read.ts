/**
 * Reading: many requests in, exact code out, from one snapshot and with no model.
 *
 * 1. Each request is answered by its kind (`kinds.ts`), with ranges of code, a listing of places, or both.
 * 2. Lines that the reader already has are taken out, and the rest is fitted to the budget. Small answers go first, so
 *    that one long function cannot crowd out ten short look-ups. Whatever is cut is named.
 * 3. The constants that the new code names are added (`constants.ts`), and all of it is put in file order.
 *
 * `read add_tax` and `callers add_tax` give the function, the line `TAX_RATE = 0.2` above it, and a listing that
 * quotes the call in `cart_total`.
 */
import { CairnError, clip, estimateTokens, type SourceRange, someOf, type TaskOptions } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { formatRange } from "../../document/spans";
import type { CountTokens } from "../model/budget";
import { constantsUsedBy } from "./constants";
import { formatRequest, requestKinds } from "./kinds";
import { lengthOf, mergeRanges, subtractRanges } from "./ranges";
import { renderCode, renderListing } from "./render";
import { openScope } from "./scope";
import type { Found, ReadContext, ReadRequest } from "./types";

export interface ReadOptions extends TaskOptions, Pick<ReadContext, "root"> {
  /** The most tokens of code and listings together. The lines that say what was left out come on top. */
  budget: number;
  /** Lines that the reader has already, which are not shown again. */
  shown?: readonly SourceRange[];
  /** Only these files and folders. */
  paths?: readonly string[];
  countTokens?: CountTokens;
}

export interface Reading {
  /** The new code, merged and in file order. */
  ranges: SourceRange[];
  /** Single lines that the listing quotes. */
  quoted: SourceRange[];
  /** The ranges as fenced text. */
  code: string;
  /** Places, misses and whatever was left out, as fenced text under each request. */
  listing: string;
  /** The requests that the budget cut short or left unanswered. */
  leftOut: ReadRequest[];
}

const mostRequests = 40;
const longestTarget = 400;
/** A piece of a function that is shorter than this is not worth showing. */
const leastPiece = 8;
const mostConstants = 12;

async function answer(context: ReadContext, request: ReadRequest): Promise<Found> {
  context.signal?.throwIfAborted();
  const kind = requestKinds.get(request.kind);
  if (!kind) return { listing: [`The kinds of request are ${[...requestKinds.keys()].join(", ")}.`] };
  if (request.target.length > longestTarget)
    return { listing: [`A request takes at most ${longestTarget} characters.`] };
  try {
    const found = await kind.answer(context, request);
    const ranges = (found.ranges ?? [])
      .map(({ path, startLine, endLine }) => ({
        path,
        startLine,
        endLine: Math.min(endLine, context.scope.files.get(path)?.lines ?? 0),
      }))
      .filter((range) => lengthOf(range) > 0);
    return { ...found, ranges };
  } catch (error) {
    const isAboutRequest = error instanceof CairnError && ["invalid_input", "not_found"].includes(error.code);
    if (isAboutRequest) return { listing: [error.message] };
    throw error;
  }
}

/** Collects code and listings until the budget is used up. */
function openPage(snapshot: Snapshot, { budget, shown = [], countTokens = estimateTokens }: ReadOptions) {
  const taken: SourceRange[] = [];
  let left = budget;
  const unseen = (ranges: readonly SourceRange[]) => subtractRanges(ranges, [...shown, ...taken]);
  const costOf = async (ranges: readonly SourceRange[]) => countTokens(await renderCode(snapshot, ranges));

  /** Returns the lines that did not fit. */
  async function addCode(ranges: readonly SourceRange[]): Promise<SourceRange[]> {
    for (const range of unseen(ranges)) {
      let piece = range;
      let cost = await costOf([piece]);
      while (cost > left && lengthOf(piece) > leastPiece) {
        const length = Math.max(leastPiece, Math.floor((lengthOf(piece) * left) / cost));
        piece = { ...piece, endLine: piece.startLine + length - 1 };
        cost = await costOf([piece]);
      }
      if (cost > left) continue;
      taken.push(piece);
      left -= cost;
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
  const sizeOf = async ({ ranges = [], listing = [] }: Found) =>
    (await costOf(unseen(ranges))) + countTokens(listing.join("\n"));
  return { taken, addCode, addListing, sizeOf };
}

export async function readCode(
  snapshot: Snapshot,
  requests: readonly ReadRequest[],
  options: ReadOptions,
): Promise<Reading> {
  const context = {
    snapshot,
    scope: await openScope(snapshot, options.paths),
    root: options.root,
    signal: options.signal,
  };
  const distinct = [...new Map(requests.map((request) => [formatRequest(request), request])).values()];
  const page = openPage(snapshot, options);
  const answers = [];
  for (const request of distinct.slice(0, mostRequests)) {
    const found = await answer(context, request);
    const isLarge = (await page.sizeOf(found)) > (1.5 * options.budget) / distinct.length;
    answers.push({ request, found, isLarge, lines: [] as string[] });
  }

  const quoted: SourceRange[] = [];
  const leftOut = distinct.slice(mostRequests);
  const surplus = leftOut.length > 0 ? [`Only the first ${mostRequests} requests were answered.`] : [];
  for (const { request, found, lines } of answers.toSorted((a, b) => Number(a.isLarge) - Number(b.isLarge))) {
    const { ranges = [], listing = [] } = found;
    const fitted = page.addListing(listing);
    lines.push(...listing.slice(0, fitted));
    quoted.push(...(found.quoted ?? []).filter(({ at }) => at < fitted));
    const missing = await page.addCode(ranges);
    const cut = [
      ...missing.map(formatRange),
      ...(fitted < listing.length ? [`${listing.length - fitted} lines of this list`] : []),
    ];
    if (cut.length > 0) {
      lines.push(`Left out for lack of room: ${someOf(cut, 4)}`);
      leftOut.push(request);
    }
  }
  const constants = subtractRanges(await constantsUsedBy(context, page.taken), [
    ...(options.shown ?? []),
    ...page.taken,
  ]);
  await page.addCode(constants.slice(0, mostConstants));

  const ranges = mergeRanges(page.taken);
  const listing = answers.flatMap(({ request, lines }) =>
    lines.length > 0 ? [`> ${clip(formatRequest(request), 120)}`, ...lines] : [],
  );
  return {
    ranges,
    quoted: mergeRanges(quoted),
    code: await renderCode(snapshot, ranges),
    listing: renderListing([...listing, ...surplus]),
    leftOut,
  };
}
