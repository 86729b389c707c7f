/** Finds the gaps of an answer: the places that the graph could not settle, and that could change it. */
import { nearestFirst } from "@x/common";
import type { ResolvedEdge, ResolvedFile } from "../resolved";
import { isUnsettled, keyOf } from "../store/keys";
import type { Coverage, CoverageGap, GraphSymbol, StopReason } from "../types";
import { type EdgeSite, idsOf, type Lookup, sitesIn } from "./lookup";
import { byPlace, isRoutine } from "./symbols";

export function coverageOf(gaps: readonly CoverageGap[], stop?: StopReason | "gaps"): Coverage {
  const once = new Map(gaps.map((gap) => [`${gap.path}:${gap.line}:${gap.name}`, gap]));
  const coverage: Coverage = { complete: once.size === 0, gaps: [...once.values()].sort(byPlace) };
  return stop === "depth" || stop === "nodes" || stop === "gaps"
    ? { ...coverage, complete: false, bound: stop }
    : coverage;
}

function reasonOf({ state, kind, doubt }: ResolvedEdge): CoverageGap["reason"] {
  if (state === "ambiguous") return kind === "calls" && doubt === "value" ? "callback" : state;
  return state === "pending" ? state : "value";
}

export async function gapsAt(lookup: Lookup, sites: readonly EdgeSite[]): Promise<CoverageGap[]> {
  await lookup.loadEnds(sites);
  return sites.map(({ file: { path }, edge }) => {
    const gap: CoverageGap = { path, line: edge.line, name: edge.name, reason: reasonOf(edge) };
    return edge.candidates ? { ...gap, candidates: lookup.symbols(edge.candidates) } : gap;
  });
}

/** The regions of a file that did not parse and hold a name that passes the test. */
export function unparsedGaps(
  { path, damaged }: ResolvedFile,
  test: (name: string, region: ResolvedFile["damaged"][number]) => boolean,
): CoverageGap[] {
  return damaged.flatMap((region) => {
    const name = region.names.find((written) => test(written, region));
    if (name === undefined) return [];
    const gap: CoverageGap = { path, line: region.startLine, name, reason: "unparsed" };
    return region.failure ? { ...gap, failure: region.failure } : gap;
  });
}

/** The regions inside the symbols that did not parse. */
export async function unparsedWithin(lookup: Lookup, symbols: readonly GraphSymbol[], names?: ReadonlySet<string>) {
  return (await lookup.filesOf(symbols)).flatMap((file) => {
    const own = file.damaged.length > 0 ? symbols.filter(({ path }) => path === file.path) : [];
    return unparsedGaps(
      file,
      (name, { startLine, endLine }) =>
        (names?.has(name) ?? true) && own.some((symbol) => symbol.startLine <= endLine && symbol.endLine >= startLine),
    );
  });
}

/**
 * Finds what may use the symbols but is not proved to: relevant unsettled sites that may mean one of them, and regions
 * that did not parse and hold one of their names. The nearest files come first, and reading stops at `limit` gaps.
 */
export async function possibleUsesOf(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  isRelevant: (edge: ResolvedEdge) => boolean,
  limit = 100,
): Promise<{ gaps: CoverageGap[]; stop?: "gaps" }> {
  const ids = new Set(idsOf(symbols));
  const names = new Set(symbols.map((symbol) => `${lookup.profileOf(symbol)?.family} ${symbol.name}`));
  const isNamed = (name: string, file: ResolvedFile) => names.has(`${lookup.profileOf(file)?.family} ${name}`);
  const mayMean = (edge: ResolvedEdge, file: ResolvedFile) => {
    if (edge.candidates?.some((id) => ids.has(id))) return true;
    const isOpen = edge.moreCandidates || (!edge.candidates?.length && edge.doubt !== "value");
    return isOpen && isNamed(edge.name, file);
  };
  const keys = symbols.flatMap(({ id, name }) => [keyOf.doubt(name), keyOf.candidate(id)]);
  let gaps: CoverageGap[] = [];
  const paths = nearestFirst(await lookup.store.pathsWith(keys), symbols[0]?.path ?? "");
  for await (const files of lookup.batches(paths)) {
    const sites = sitesIn(files, (edge, file) => isUnsettled(edge) && isRelevant(edge) && mayMean(edge, file));
    const unparsed = files.flatMap((file) => unparsedGaps(file, (name) => isNamed(name, file)));
    gaps = gaps.concat(await gapsAt(lookup, sites), unparsed);
    if (gaps.length >= limit && files.at(-1)?.path !== paths.at(-1)) return { gaps, stop: "gaps" };
  }
  return { gaps };
}

/** A value is taken for an argument of a call that starts at most this many lines above it. */
const argumentLines = 5;

/** Where a function is passed on as a value, and the calls through values in the functions that receive it. */
export async function valueGaps(lookup: Lookup, values: readonly EdgeSite[]): Promise<CoverageGap[]> {
  const receivers = values.flatMap(({ file, edge: value }) =>
    file.edges
      .filter(
        ({ kind, source, line }) =>
          kind === "calls" && source === value.source && line <= value.line && line >= value.line - argumentLines,
      )
      .map(({ target }) => target),
  );
  await lookup.load(receivers);
  const routines = lookup.symbols(receivers).filter(isRoutine);
  const ids = new Set(idsOf(routines));
  const callbacks = sitesIn(
    await lookup.filesOf(routines),
    ({ doubt, source }) => doubt === "value" && ids.has(source),
  );
  return gapsAt(lookup, [...values, ...callbacks]);
}

export async function unsettled(lookup: Lookup, names: readonly string[]): Promise<CoverageGap[]> {
  const wanted = new Set(names);
  const sites = await lookup.sitesWith(names.map(keyOf.doubt), (edge) => isUnsettled(edge) && wanted.has(edge.name));
  return gapsAt(lookup, sites);
}
