import { type Coverage, type GraphEdge, type GraphSymbol, type GraphView, type SymbolQuery, trace } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import type { OperationContext } from "../commands/context";
import type { Place } from "./language-servers/client";
import { findMentions } from "./mentions";
import { bySourceFirst, siteKey, siteOf } from "./present";
import { askServers, settled, type Verdicts, without } from "./settle";
import type { Mention, Site } from "./types";

const MAX_SYMBOLS_ASKED = 5;
const LEAST_GAPS = 100;

export interface Navigation {
  symbols: GraphSymbol[];
  sites: Site[];
  /** What text search alone found. */
  mentions: Mention[];
  coverage: Coverage;
}

export interface NavigateOptions {
  /** Whether a language server may settle what the graph leaves open. True by default. */
  servers?: boolean;
  /** Whether to confirm by text search. True by default. */
  text?: boolean;
  /** How many gaps and mentions will be shown. More make the searches for them go further. */
  gaps?: number;
}

type Relation = "callers" | "references";
const lineKey = ({ path, line }: Place) => `${path}:${line}`;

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

/** The open sites that a server tied to one of the symbols. */
async function confirmedBy(graph: GraphView, verdicts: Verdicts, symbols: readonly GraphSymbol[]) {
  const overridden = verdicts.size > 0 ? await overriddenBy(graph, symbols) : new Set<number>();
  const confirmed: GraphEdge[] = [];
  for (const [{ path, line, name }, targets] of verdicts) {
    const direct = targets.find((target) => symbols.some(({ id }) => id === target.id));
    const target = direct ?? targets.find(({ id }) => overridden.has(id));
    const written = target ? await graph.edgesIn({ path, startLine: line, endLine: line }) : [];
    const edge = written.find((each) => each.name === name && each.state !== "resolved");
    if (edge) confirmed.push({ ...settled(edge, target), ...(direct ? {} : { dispatch: true }) });
  }
  return confirmed;
}

/** A use that a server found on a line where the graph has no site of that name. */
async function unseenUse(graph: GraphView, { path, line }: Place, target: GraphSymbol, relation: Relation) {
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
  context: OperationContext,
  snapshot: Snapshot,
  { symbols, coverage }: { symbols: GraphSymbol[]; coverage: Coverage },
  relation: Relation,
) {
  const unseen = new Map<string, GraphEdge>();
  const verdicts = await askServers(context, snapshot, coverage, async (client, signal) => {
    for (const symbol of symbols.filter(({ path }) => client.serves(path)).slice(0, MAX_SYMBOLS_ASKED)) {
      for (const place of await client[relation](snapshot, symbol, signal)) {
        for (const edge of await unseenUse(snapshot.graph, place, symbol, relation)) unseen.set(lineKey(edge), edge);
      }
    }
  });
  const found = [...(await confirmedBy(snapshot.graph, verdicts, symbols)), ...unseen.values()];
  // Passing a function on is not calling it, so that site stays open.
  const passed = new Set(found.filter(({ kind }) => relation === "callers" && kind !== "calls").map(siteKey));
  return {
    edges: found.filter((edge) => !passed.has(siteKey(edge))),
    coverage: without(coverage, (gap) => verdicts.has(gap) && !passed.has(siteKey(gap))),
  };
}

/** Who calls or uses a symbol: the graph's answer, settled by a language server and confirmed by text search. */
export async function navigate(
  context: OperationContext,
  snapshot: Snapshot,
  symbol: SymbolQuery,
  relation: Relation,
  { servers = true, text = true, gaps = 0 }: NavigateOptions = {},
): Promise<Navigation> {
  const answer = await snapshot.graph[relation](symbol, { maxGaps: Math.max(LEAST_GAPS, 2 * gaps) });
  const { edges, coverage } = servers
    ? await consultServers(context, snapshot, answer, relation)
    : { ...answer, edges: [] };
  const sites = [...answer.edges.map((edge) => siteOf(edge)), ...edges.map((edge) => siteOf(edge, "language server"))];
  sites.sort((a, b) => Number(a.dispatch ?? false) - Number(b.dispatch ?? false) || bySourceFirst(a, b));
  const known = new Set([...sites, ...answer.coverage.gaps].map(siteKey));
  const options = { known, gaps, callsOnly: relation === "callers", signal: context.signal, notice: context.notice };
  const mentions = text ? await findMentions(snapshot, answer.symbols, options) : [];
  return { symbols: answer.symbols, sites, mentions, coverage };
}
