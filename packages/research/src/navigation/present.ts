import { compareText } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { Coverage, GraphEdge, GraphSymbol, Hop } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { withText } from "./source-lines";
import type { CoverageReport, Definition, Site, SymbolPlace } from "./types";

const MAX_CANDIDATES = 10;

export const placeOf = ({ path, line, name, qualifiedName }: Definition): SymbolPlace => ({
  path,
  line,
  name,
  qualifiedName,
});
export const definitionOf = ({ id: _, ...definition }: GraphSymbol): Definition => definition;
export const siteKey = ({ path, line, name }: { path: string; line: number; name: string }) =>
  `${path}:${line}:${name}`;

/** Source first, since a page may not hold the tests too. */
export const bySourceFirst = (a: { path: string; line: number }, b: { path: string; line: number }) =>
  a.path === b.path
    ? a.line - b.line
    : Number(roleOf(a.path) !== "source") - Number(roleOf(b.path) !== "source") || compareText(a.path, b.path);

export function siteOf({ source, target, candidates, ...edge }: GraphEdge, by: Site["source"] = "graph"): Site {
  const site: Site = { ...edge, source: by, within: placeOf(source) };
  if (target) site.target = placeOf(target);
  if (candidates) site.candidates = candidates.slice(0, MAX_CANDIDATES).map(placeOf);
  return site;
}

/** Hops with their ends as places, and the line on which each is written. */
export async function stepsOf(snapshot: Snapshot, hops: readonly Hop[]) {
  const steps = hops.map(({ from, to, ...hop }) => ({ ...hop, name: to.name, from: placeOf(from), to: placeOf(to) }));
  return withText(snapshot, steps);
}
export type Step = Awaited<ReturnType<typeof stepsOf>>[number];

export async function reportCoverage(
  snapshot: Snapshot,
  { gaps, ...coverage }: Coverage,
  most: number,
): Promise<CoverageReport> {
  const first = [...gaps].sort(bySourceFirst).slice(0, most);
  const places = first.map((gap) => ({ ...gap, candidates: gap.candidates?.slice(0, MAX_CANDIDATES).map(placeOf) }));
  return { ...coverage, gaps: await withText(snapshot, places), total: gaps.length };
}
