// Finds the uses of a symbol, and what a symbol uses. The graph answers first. A language server then resolves the
// sites that the graph left ambiguous or pending, and adds uses that the graph missed.
import {
  type Coverage,
  type GapCause,
  type GraphEdge,
  type GraphSymbol,
  type GraphView,
  type SymbolQuery,
  trace,
} from "@x/graph";
import type { Snapshot } from "@x/indexer";
import type { ServerLocation } from "./language-servers/client";
import { type Resolutions, resolveGaps, type ServerOptions, withoutGaps, withTarget } from "./resolve-gaps";
import { bySourceFirst, type GapPage, gapSearchLimit, siteKey, siteOf } from "./results";
import type { Mention, Site } from "./types";

const MAX_SYMBOLS_ASKED = 5;

export interface FoundSites {
  /** The symbols that the query matched. */
  symbols: GraphSymbol[];
  sites: Site[];
  coverage: Coverage;
}

export interface UsesOptions extends ServerOptions, Partial<GapPage> {
  /** Whether to give `mentions`. True by default. */
  text?: boolean;
}

/** The gaps that are no site of the graph, so that only their text ties them to a symbol. */
const textCauses = new Set<GapCause | undefined>(["no-graph", "template", "unread", "string", "config"]);

type Relation = "callers" | "references";
const lineKey = ({ path, line }: ServerLocation) => `${path}:${line}`;

/** The ids of the methods that the symbols override or implement. */
async function overriddenBy(graph: GraphView, symbols: readonly GraphSymbol[]): Promise<Set<number>> {
  const known = new Map(symbols.map((symbol) => [symbol.id, symbol]));
  const neighbours = async (ids: readonly number[]) => {
    const level = ids.flatMap((id) => known.get(id) ?? []).filter(({ kind }) => kind === "method");
    const hops = await graph.neighbours(level, { direction: "out", kinds: ["implements"] });
    for (const { to } of hops) known.set(to.id, to);
    return hops.map(({ from, to }) => ({ from: from.id, to: to.id }));
  };
  const { nodes } = await trace({ neighbours }, { from: [...known.keys()], maxDepth: 20 });
  return new Set([...nodes].filter(([, { depth }]) => depth > 0).map(([id]) => id));
}

/** The unresolved sites that a server tied to one of the symbols. */
async function confirmedBy(graph: GraphView, resolutions: Resolutions, symbols: readonly GraphSymbol[]) {
  const overridden = resolutions.size > 0 ? await overriddenBy(graph, symbols) : new Set<number>();
  const confirmed: GraphEdge[] = [];
  for (const [{ path, line, name }, targets] of resolutions) {
    const direct = targets.find((target) => symbols.some(({ id }) => id === target.id));
    const target = direct ?? targets.find(({ id }) => overridden.has(id));
    const written = target ? await graph.edgesIn({ path, startLine: line, endLine: line }) : [];
    const edge = written.find((each) => each.name === name && each.state !== "resolved");
    if (edge) confirmed.push({ ...withTarget(edge, target), ...(direct ? {} : { dispatch: true }) });
  }
  return confirmed;
}

/** A use that a server found on a line where the graph has no site of that name. */
async function missedUse(graph: GraphView, { path, line }: ServerLocation, target: GraphSymbol, relation: Relation) {
  if (path === undefined) return [];
  const range = { path, startLine: line, endLine: line };
  const around = await graph.symbolsIn(range);
  const isKnown = (edge: GraphEdge) => edge.name === target.name || edge.target?.name === target.name;
  if (
    (await graph.edgesIn(range)).some(isKnown) ||
    around.some((each) => each.line === line && each.name === target.name)
  )
    return [];
  const source = around.at(-1) ?? (await graph.fileSymbol(path));
  const kind = relation === "callers" ? "calls" : "references";
  return source ? [{ kind, state: "resolved", path, line, name: target.name, source, target } satisfies GraphEdge] : [];
}

async function consultServers(
  snapshot: Snapshot,
  { symbols, coverage }: { symbols: GraphSymbol[]; coverage: Coverage },
  relation: Relation,
  options: ServerOptions,
) {
  const missed = new Map<string, GraphEdge>();
  const resolutions = await resolveGaps(snapshot, coverage, options, async (client, signal) => {
    for (const symbol of symbols.filter(({ path }) => client.serves(path)).slice(0, MAX_SYMBOLS_ASKED)) {
      for (const place of await client[relation](snapshot, symbol, signal)) {
        for (const edge of await missedUse(snapshot.graph, place, symbol, relation)) missed.set(lineKey(edge), edge);
      }
    }
  });
  const found = [...(await confirmedBy(snapshot.graph, resolutions, symbols)), ...missed.values()];
  // Passing a function on is not calling it, so that site stays a gap.
  const passed = new Set(found.filter(({ kind }) => relation === "callers" && kind !== "calls").map(siteKey));
  return {
    edges: found.filter((edge) => !passed.has(siteKey(edge))),
    coverage: withoutGaps(coverage, (gap) => resolutions.has(gap) && !passed.has(siteKey(gap))),
  };
}

/** Who calls or uses a symbol: the graph's sites, a language server's, and the gaps that are only text. */
export async function findUses(
  snapshot: Snapshot,
  symbol: SymbolQuery,
  relation: Relation,
  { text = true, gaps = 0, gapOffset, ...options }: UsesOptions = {},
): Promise<FoundSites & { mentions: Omit<Mention, "text">[] }> {
  const answer = await snapshot.graph[relation](symbol, { maxGaps: gapSearchLimit({ gaps, gapOffset }) });
  const { edges, coverage } = await consultServers(snapshot, answer, relation, options);
  const sites = [...answer.edges.map((edge) => siteOf(edge)), ...edges.map((edge) => siteOf(edge, "language server"))];
  sites.sort((a, b) => Number(a.dispatch ?? false) - Number(b.dispatch ?? false) || bySourceFirst(a, b));
  const written = text ? coverage.gaps.filter(({ cause }) => textCauses.has(cause)) : [];
  const mentions = written.map(({ path, line, name }) => ({ path, line, name, source: "text" as const }));
  return { symbols: answer.symbols, sites, mentions, coverage };
}

/** What a symbol calls. Calls with a target in the repository come first. */
export async function findCallees(
  snapshot: Snapshot,
  symbol: SymbolQuery,
  options: ServerOptions = {},
): Promise<FoundSites> {
  const { symbols, edges, coverage } = await snapshot.graph.callees(symbol);
  const resolutions = [...(await resolveGaps(snapshot, coverage, options))];
  const targets = new Map(
    resolutions.filter(([, found]) => found.length <= 1).map(([gap, found]) => [siteKey(gap), found[0]]),
  );
  const sites = edges.map((edge) =>
    (edge.state === "ambiguous" || edge.state === "pending") && targets.has(siteKey(edge))
      ? siteOf(withTarget(edge, targets.get(siteKey(edge))), "language server")
      : siteOf(edge),
  );
  sites.sort((a, b) => Number(!a.target) - Number(!b.target));
  return { symbols, sites, coverage: withoutGaps(coverage, (gap) => targets.has(siteKey(gap))) };
}

/** The subtypes of a type, or the overrides of a method. */
export async function findImplementations(snapshot: Snapshot, symbol: SymbolQuery): Promise<FoundSites> {
  const { symbols, edges, coverage } = await snapshot.graph.implementations(symbol);
  return { symbols, sites: edges.map((edge) => siteOf(edge)).sort(bySourceFirst), coverage };
}
