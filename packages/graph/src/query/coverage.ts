/**
 * Proves that an answer is complete, or finds its gaps. A symbol's resolved edges are the answer. It is complete only if
 * every other way to use the symbol is ruled out:
 *
 * 1. Sites that the resolver could not settle, and regions that did not parse. This file finds those.
 * 2. Occurrences of its name that no site accounts for, in any file (`occurrences.ts`).
 * 3. Uses that do not name it, by the language or by code outside the repository (`unnamed.ts`), and strings that name
 *    the event or job which it handles (`messages.ts`).
 *
 * For the method `Cart.total`, `x.total()` with an untyped `x` is of the first kind, `{{ cart.total }}` of the second,
 * and a dependency's annotation on it of the third. `bill.total()` is resolved to another symbol, and so is no gap.
 */
import { groupBy, nearestFirst } from "@x/common";
import type { ResolvedEdge } from "../resolved";
import { isInDoubt, isUnsettled, keyOf } from "../store/keys";
import type { FileName } from "../store/types";
import type { Coverage, CoverageGap, GraphSymbol } from "../types";
import { entryPointsOf } from "./entry-points";
import { gapsAt, unparsedGaps } from "./gaps";
import { type EdgeSite, growingBatches, idsOf, type Lookup, sitesIn } from "./lookup";
import { messageGaps } from "./messages";
import { type Found, type OccurrenceTest, occurrenceGaps } from "./occurrences";
import { isVisibleAt, type Subject, subjectsOf } from "./subjects";
import { isRoutine } from "./symbols";
import { implicitGaps, outsideGaps, shapeGaps } from "./unnamed";

/** Which of the possible uses could change the answer at hand. */
export interface Relevance {
  edge(edge: ResolvedEdge): boolean;
  /** By default, every occurrence. */
  occurrence?: OccurrenceTest;
  /** The symbols whose unnamed uses count. By default, all. */
  unnamed?: readonly GraphSymbol[];
  /** The symbols whose callers outside the repository count. By default, the same. */
  outside?: readonly GraphSymbol[];
  /** The resolved uses of the symbols, if they have been read already. */
  uses?: readonly EdgeSite[];
}

/** Whether a site with no proven target may stand for a subject that has its name. */
function mayStandFor(subject: Subject, edge: ResolvedEdge, path: string): boolean {
  const { symbol, isMember, isDerived } = subject;
  if (isDerived && isRoutine(symbol)) return false;
  if (edge.doubt !== "receiver") return !subject.localTo || isVisibleAt(subject, path, edge.line);
  if (edge.kind === "calls" && edge.candidates?.length && !edge.moreCandidates && !isDerived) {
    // Every method of this name is among the candidates. A field that holds a function is not.
    return symbol.kind === "field";
  }
  // A receiver of unknown type may be a module, where modules are values.
  const isReached = isMember || (!!subject.profile?.modulesAreValues && isRoutine(symbol) && edge.kind === "calls");
  return isReached && (edge.kind === "calls" && isMember ? true : isVisibleAt(subject, path, edge.line));
}

async function siteGaps(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  subjects: ReadonlyMap<string, Subject[]>,
  isRelevant: Relevance["edge"],
  limit: number,
): Promise<Found> {
  const ids = new Set(idsOf(symbols));
  const named = (name: string, file: FileName) =>
    subjects.get(name)?.filter(({ profile }) => profile?.family === lookup.profiles.named(file.language)?.family) ?? [];
  const mayMean = (edge: ResolvedEdge, file: FileName) => {
    if (edge.candidates?.some((id) => ids.has(id))) return true;
    const isOpen =
      edge.doubt === "receiver" || edge.moreCandidates || (!edge.candidates?.length && edge.doubt !== "value");
    return isOpen && named(edge.name, file).some((subject) => mayStandFor(subject, edge, file.path));
  };
  const names = [...subjects.keys()];
  // A site may have a symbol among its candidates under another name, so those files are read whole.
  const listing = new Set(await lookup.store.pathsWith([...ids].map(keyOf.candidate)));
  const holders = new Set([...listing, ...(await lookup.store.pathsWith(names.map(keyOf.doubt)))]);
  const paths = nearestFirst([...holders].sort(), symbols[0]?.path ?? "");
  let gaps: CoverageGap[] = [];
  for (const batch of growingBatches(paths)) {
    const files = [
      ...(await lookup.store.read(batch.filter((path) => listing.has(path)))),
      ...(await lookup.store.doubts(
        batch.filter((path) => !listing.has(path)),
        names,
      )),
    ];
    const sites = sitesIn(files, (edge, file) => isInDoubt(edge) && mayMean(edge, file) && isRelevant(edge));
    const unparsed = files.flatMap((file) =>
      unparsedGaps(file, (name) => named(name, file).some((one) => !one.isDerived)),
    );
    gaps = gaps.concat(await gapsAt(lookup, sites), unparsed);
    if (gaps.length >= limit && batch.at(-1) !== paths.at(-1)) return { gaps, stop: "gaps" };
  }
  return { gaps };
}

/** Finds what may use the symbols but is not proved to. Each search reads the nearest files first, up to `limit` gaps. */
export async function possibleUsesOf(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  { edge, occurrence = () => true, unnamed = symbols, outside = unnamed, uses }: Relevance,
  limit = 100,
): Promise<Found & Pick<Coverage, "testMark" | "route">> {
  const subjects = await subjectsOf(lookup, symbols);
  const sites = await siteGaps(lookup, symbols, subjects, edge, limit);
  const written = await occurrenceGaps(lookup, subjects, occurrence, limit);
  const entries = await entryPointsOf(lookup, unnamed, uses);
  const routes = entries.filter(({ kind }) => kind === "route");
  const { gaps: fromOutside, testMark } = await outsideGaps(lookup, outside, routes);
  const byShape = unnamed.length > 0 ? await shapeGaps(lookup, symbols, edge) : [];
  const byMessage = await messageGaps(lookup, entries, occurrence);
  const gaps = sites.gaps.concat(written.gaps, fromOutside, await implicitGaps(lookup, unnamed), byShape, byMessage);
  return {
    gaps,
    stop: sites.stop ?? written.stop,
    testMark,
    route: routes[0] && `${routes[0].method} ${routes[0].name}`,
  };
}

/** A value is taken for an argument of a call that starts at most this many lines above it. */
const argumentLines = 5;

/** Where a function is passed on as a value, and the calls through values in the functions that receive it. */
export async function valueGaps(lookup: Lookup, values: readonly EdgeSite[]): Promise<CoverageGap[]> {
  const ids = [...new Set(values.map(({ edge }) => edge.source))];
  const calls = groupBy(await lookup.edgesAt({ end: "source", ids, kinds: ["calls"] }), ({ edge }) => edge.source);
  const receivers = values.flatMap(({ file: { path }, edge: { source, line } }) =>
    (calls.get(source) ?? [])
      .filter(({ file, edge }) => file.path === path && edge.line <= line && edge.line >= line - argumentLines)
      .map(({ edge }) => edge.target),
  );
  const routines = lookup.symbols(receivers).filter(isRoutine);
  const sources = new Set(idsOf(routines));
  const callbacks = sitesIn(
    await lookup.filesOf(routines),
    ({ doubt, source }) => doubt === "value" && sources.has(source),
  );
  return gapsAt(lookup, [...values, ...callbacks]);
}

export async function unsettled(lookup: Lookup, names: readonly string[]): Promise<CoverageGap[]> {
  const wanted = new Set(names);
  const sites = sitesIn(await lookup.doubtsNamed(names), (edge) => isUnsettled(edge) && wanted.has(edge.name));
  return gapsAt(lookup, sites);
}
