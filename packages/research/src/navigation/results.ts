// Turns the graph's symbols, edges and hops into the plain data that answers carry.
import { compareText } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { Coverage, GraphEdge, GraphSymbol, Hop } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { withText } from "./source-lines";
import type { CoverageReport, Definition, Site, Step, SymbolPlace } from "./types";

const MAX_CANDIDATES = 10;
const MIN_GAPS = 100;

export const placeOf = ({ path, line, name, qualifiedName }: Definition): SymbolPlace => ({
  path,
  line,
  name,
  qualifiedName,
});
export const definitionOf = ({ id: _, ...definition }: GraphSymbol): Definition => definition;
export const siteKey = ({ path, line, name }: { path: string; line: number; name: string }) =>
  `${path}:${line}:${name}`;

/** A symbol's name for display. A file's own symbol is named after its path, which is shown beside it anyway. */
export const nameOf = ({ path, qualifiedName }: SymbolPlace) =>
  qualifiedName === "" || `/${path}`.endsWith(`/${qualifiedName}`) ? "(top level)" : qualifiedName;

/** Sorts source files before tests and docs, because one page may not hold them all. */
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
export async function stepsOf(snapshot: Snapshot, hops: readonly Hop[]): Promise<Step[]> {
  const steps = hops.map(({ from, to, ...hop }) => ({ ...hop, name: to.name, from: placeOf(from), to: placeOf(to) }));
  return withText(snapshot, steps);
}

/** Which of an answer's gaps to list. */
export interface GapPage {
  gaps: number;
  gapOffset?: number;
}

/** How many gaps to look for. It grows in steps, so that the pages within a step are cut from one list. */
export function gapSearchLimit({ gaps, gapOffset = 0 }: GapPage): number {
  return Math.max(MIN_GAPS, 10 ** Math.ceil(Math.log10(gaps + gapOffset + 1)));
}

/** Coverage with one page of its gaps, each with the text of its line. A number asks for that many from the start. */
export async function reportCoverage(
  snapshot: Snapshot,
  { gaps, ...coverage }: Coverage,
  page: GapPage | number,
): Promise<CoverageReport> {
  const { gaps: limit, gapOffset = 0 } = typeof page === "number" ? { gaps: page } : page;
  const end = gapOffset + limit;
  const places = gaps
    .slice(gapOffset, end)
    .map((gap) => ({ ...gap, candidates: gap.candidates?.slice(0, MAX_CANDIDATES).map(placeOf) }));
  const report = { ...coverage, gaps: await withText(snapshot, places), total: gaps.length };
  return end < gaps.length ? { ...report, nextGapOffset: end } : report;
}
