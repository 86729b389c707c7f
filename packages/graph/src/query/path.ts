/** Answers how one symbol comes to run another. */
import { groupBy } from "@x/common";
import type { ResolvedEdge } from "../resolved";
import type { Coverage, CoverageGap, GraphSymbol, PathAnswer, SymbolQuery, WalkLimits } from "../types";
import { type Trace, trace } from "../walk/trace";
import { possibleUsesOf } from "./coverage";
import { coverageOf, gapOf, gapsAt, unparsedWithin } from "./gaps";
import { withConstructors } from "./hierarchy";
import { hopsFrom, possibleHopsFrom } from "./hops";
import { idsOf, type Lookup, sitesIn } from "./lookup";
import { isTest } from "./symbols";
import { callable } from "./uses";
import { downstream, symbolIdOf, symbolsAt, upstream, type WalkStep } from "./walks";

type Walk = Trace<number, WalkStep>;

function sharedFolders(a: string, b: string): number {
  const [left, right] = [a.split("/"), b.split("/")];
  const differs = left.findIndex((part, at) => part !== right[at]);
  return differs === -1 ? left.length : differs;
}

/** Where a walk that failed came nearest to its goal, judged by shared folders. Of equals, the deepest wins. */
function furthestNode(lookup: Lookup, { nodes }: Walk, goals: readonly GraphSymbol[]): number | undefined {
  let best: { node: number; nearness: number } | undefined;
  for (const [node, { depth }] of nodes) {
    const path = lookup.symbol(symbolIdOf(node))?.path ?? "";
    const nearness = Math.max(...goals.map((goal) => sharedFolders(path, goal.path)));
    if (depth > 0 && nearness >= (best?.nearness ?? 0)) best = { node, nearness };
  }
  return best?.node;
}

/**
 * What could hide a path, once every candidate of every ambiguous call has been followed: calls into files that are
 * not indexed, calls through values if anything that leads to the goal is used as one, and unproven uses of what leads
 * to the goal, where they are written in code that the walk reached or in a file with no graph.
 */
async function pathCoverage(lookup: Lookup, walk: Walk, goals: readonly GraphSymbol[]): Promise<Coverage> {
  const back = await trace(upstream(lookup, ["calls"]), { from: idsOf(goals), maxDepth: 20, maxNodes: 2000 });
  const reached = symbolsAt(lookup, walk.nodes.keys());
  // A test leads to the goal too, but only its runner or another test calls it.
  const hasTests = reached.some(isTest) || goals.some(isTest);
  const leading = symbolsAt(lookup, back.nodes.keys()).filter((symbol) => hasTests || !isTest(symbol));
  const names = new Set(leading.map(({ name }) => name));
  const mayBeCallback =
    back.stop !== "exhausted" ||
    (await lookup.sitesTo(idsOf(leading), ["references"])).some(({ edge }) => edge.asValue);
  const hides = (edge: ResolvedEdge) => {
    if (edge.state !== "ambiguous") return edge.state === "pending";
    if (edge.doubt === "value") return mayBeCallback;
    return (edge.moreCandidates || !edge.candidates?.length) && names.has(edge.name);
  };
  const sources = new Set(idsOf(reached));
  const files = await lookup.filesOf(reached);
  const sites = sitesIn(files, (edge) => edge.kind === "calls" && sources.has(edge.source) && hides(edge));
  const byPath = groupBy(reached, ({ path }) => path);
  const isReached = (path: string, line: number) =>
    !!byPath.get(path)?.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
  const { gaps, stop } = await possibleUsesOf(lookup, leading, {
    edge: ({ source, candidates }) => sources.has(source) && !candidates?.length,
    occurrence: ({ origin, line }, path) => (origin !== "code" && origin !== "string") || isReached(path, line),
  });
  // Regions that did not parse matter only inside what the walk reached.
  const unproven = gaps.filter(({ cause }) => cause !== "unparsed");
  const all = [...(await gapsAt(lookup, sites)), ...(await unparsedWithin(lookup, reached, names)), ...unproven];
  const coverage = coverageOf(all, walk.stop === "exhausted" ? stop : walk.stop);
  // A path most likely goes on where the walk lost it, so the gaps in the code that it reached come first.
  const rank = ({ path, line }: CoverageGap) => Number(!isReached(path, line));
  return { ...coverage, gaps: coverage.gaps.toSorted((a, b) => rank(a) - rank(b)) };
}

/** Tries proven calls first, then properties and functions passed as values, and only then the candidates of ambiguous calls. */
export async function path(
  lookup: Lookup,
  start: SymbolQuery,
  end: SymbolQuery,
  { maxDepth = 20, maxNodes = 10_000, signal }: WalkLimits = {},
): Promise<PathAnswer> {
  const from = await callable(lookup, start);
  const to = await callable(lookup, end);
  const bodies = to.filter(({ declarationOnly }) => !declarationOnly);
  const goals = new Set(idsOf(await withConstructors(lookup, bodies.length > 0 ? bodies : to)));
  const options = {
    from: idsOf(from),
    until: (node: number) => goals.has(symbolIdOf(node)),
    maxDepth,
    maxNodes,
    signal,
  };
  const hopsTo = (walk: Walk, node?: number) => (node === undefined ? [] : walk.pathTo(node).map(({ hop }) => hop));

  const proven = await trace(downstream(lookup, ["calls"]), options);
  let widest = proven;
  for (const writtenHops of [hopsFrom, possibleHopsFrom]) {
    if (widest.stop !== "found")
      widest = await trace(downstream(lookup, ["calls", "references"], writtenHops), options);
  }
  if (widest.stop === "found") {
    const hops = hopsTo(widest, widest.goal);
    const doubts = hops.filter(({ state }) => state !== "resolved");
    const gaps = doubts.map(({ path, line, to }) => ({
      ...gapOf({ path, line, name: to.name }, "candidate"),
      candidates: [to],
    }));
    return { from, to, found: true, hops, stop: "found", coverage: coverageOf(gaps) };
  }
  const node = furthestNode(lookup, proven, to);
  const hops = hopsTo(proven, node);
  const coverage = await pathCoverage(lookup, widest, to);
  return { from, to, found: false, hops, furthest: hops.at(-1)?.to ?? from[0], stop: widest.stop, coverage };
}
