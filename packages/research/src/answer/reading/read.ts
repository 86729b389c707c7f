/**
 * Reading: many requests in, exact code out, from one snapshot and with no model.
 *
 * 1. Each request is answered by its kind (`kinds.ts`), with ranges of code, a listing of places, or both.
 * 2. Lines that the reader already has are taken out, and the rest is fitted to the budget. Small answers go first, so
 *    that one long function cannot crowd out ten short look-ups. Nothing is cut until all that fits whole is in,
 *    and whatever is cut is named.
 * 3. The constants that the new code names are added (`constants.ts`), and all of it is put in file order.
 *
 * `read add_tax` and `callers add_tax` give the function, the line `TAX_RATE = 0.2` above it, and a listing that
 * quotes the call in `cart_total`.
 */
import { CairnError, clip, type SourceRange, someOf, type TaskOptions } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { formatRange } from "../../document/spans";
import { constantsUsedBy } from "./constants";
import { formatRequest, requestKinds } from "./kinds";
import { openPage, type PageOptions } from "./page";
import { lengthOf, mergeRanges } from "./ranges";
import { renderCode, renderListing } from "./render";
import { openScope } from "./scope";
import type { Found, ReadContext, ReadRequest, Unit } from "./types";

/** The lines that say what was left out come on top of the budget. */
export interface ReadOptions extends TaskOptions, PageOptions, Pick<ReadContext, "root"> {
  /** Whether a long file or class is shown whole if there is room, and not always as an outline. */
  prefersWhole?: boolean;
  /** Only these files and folders. */
  paths?: readonly string[];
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
  /** The requests that name nothing in the repository, each with what is nearest. */
  missed: { request: ReadRequest; listing: string[] }[];
  /** The units that were asked for by name, in that order. */
  named: Unit[];
}

const mostRequests = 40;
const longestTarget = 400;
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
    if (isAboutRequest) return { missed: true, listing: [error.message] };
    throw error;
  }
}

export const openReadContext = async (
  snapshot: Snapshot,
  { paths, root, signal }: ReadOptions,
): Promise<ReadContext> => ({ snapshot, scope: await openScope(snapshot, paths), root, signal });

export async function readCode(
  snapshot: Snapshot,
  requests: readonly ReadRequest[],
  options: ReadOptions,
): Promise<Reading> {
  const context = await openReadContext(snapshot, options);
  const distinct = [...new Map(requests.map((request) => [formatRequest(request), request])).values()];
  const page = openPage(snapshot, options);
  const answers = [];
  for (const request of distinct.slice(0, mostRequests)) {
    const found = await answer(context, request);
    const size =
      (await page.costOf(page.unseen(found.ranges ?? []))) + page.countTokens((found.listing ?? []).join("\n"));
    answers.push({ request, found, isLarge: size > (1.5 * options.budget) / distinct.length, lines: [] as string[] });
  }

  const quoted: SourceRange[] = [];
  const leftOut = distinct.slice(mostRequests);
  const surplus = leftOut.length > 0 ? [`Only the first ${mostRequests} requests were answered.`] : [];
  const inTurn = answers.toSorted((a, b) => Number(a.isLarge) - Number(b.isLarge));
  for (const { found, lines } of inTurn) {
    const { ranges = [], listing = [] } = found;
    lines.push(...listing.slice(0, page.addListing(listing)));
    quoted.push(...(found.quoted ?? []).filter(({ at }) => at < lines.length));
    if (!(await page.addWhole(ranges))) for (const range of ranges) await page.addWhole([range]);
  }
  for (const { request, found, lines } of inTurn) {
    const { ranges = [], listing = [] } = found;
    const cut = [
      ...(await page.addStart(ranges)).map(formatRange),
      ...(lines.length < listing.length ? [`${listing.length - lines.length} lines of this list`] : []),
    ];
    if (cut.length > 0) {
      lines.push(`Left out for lack of room: ${someOf(cut, 4)}`);
      leftOut.push(request);
    }
  }
  for (const { found, lines } of options.prefersWhole ? answers : []) {
    if (found.whole?.length && (await page.addWhole(found.whole))) lines.length = 0;
  }
  const constants = page.unseen(await constantsUsedBy(context, page.taken));
  await page.addStart(constants.slice(0, mostConstants));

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
    missed: answers.flatMap(({ request, found: { missed, listing = [] } }) => (missed ? { request, listing } : [])),
    named: answers.flatMap(({ found }) => found.named ?? []).filter(({ path }) => context.scope.files.has(path)),
  };
}
