import { groupBy } from "@x/common";
import type { Coverage, CoverageGap, GraphEdge, GraphSymbol, GraphView } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import type { OperationContext } from "../commands/context";
import type { LanguageClient, Place } from "./language-servers/client";
import { withServer } from "./language-servers/pool";
import { languagesOf } from "./per-generation";
import { bySourceFirst } from "./present";

const MAX_SITES = 200;

/** What a server says that a site stands for. With no symbols, it leaves the repository. */
export type Verdicts = Map<CoverageGap, GraphSymbol[]>;

/** A variable or parameter only holds what is called, so pointing at one settles nothing. */
const isCode = ({ kind }: GraphSymbol) => kind !== "variable" && kind !== "field";

async function symbolsAt(graph: GraphView, places: readonly Place[], name: string): Promise<GraphSymbol[] | undefined> {
  const symbols = new Map<number, GraphSymbol>();
  for (const { path, line } of places) {
    if (path === undefined) continue;
    const declared = (await graph.symbolsIn({ path, startLine: line, endLine: line })).filter(
      (each) => each.line === line,
    );
    const symbol =
      declared.findLast((each) => each.name === name) ?? declared.find(({ kind }) => kind === "constructor");
    if (!symbol || !isCode(symbol)) return undefined;
    // A server may point at a prototype or an overload's signature, where the graph's calls land on the body.
    const meant = (await graph.definition([symbol])).symbols;
    for (const each of meant.length > 1 ? meant.slice(0, -1) : meant) symbols.set(each.id, each);
  }
  return [...symbols.values()];
}

/**
 * Asks each language's server what its open sites stand for, then lets `more` ask its own questions. No server is
 * started for an answer with no such site.
 */
export async function askServers(
  context: OperationContext,
  snapshot: Snapshot,
  { gaps }: Coverage,
  more?: (client: LanguageClient, signal: AbortSignal) => Promise<void>,
): Promise<Verdicts> {
  const verdicts: Verdicts = new Map();
  const open = gaps.filter(({ reason }) => reason === "ambiguous" || reason === "pending");
  if (open.length === 0 || context.config.language_servers?.enabled === false) return verdicts;
  const languages = await languagesOf(snapshot);
  const byLanguage = groupBy(open.sort(bySourceFirst).slice(0, MAX_SITES), ({ path }) => languages.get(path) ?? "");
  const ask = ([language, sites]: [string, CoverageGap[]]) =>
    withServer(context, snapshot, language, async (client, signal) => {
      for (const site of sites) {
        const answers = await client.definitions(snapshot, site, signal);
        if (answers.length === 0 || answers.some((places) => places.length === 0)) continue;
        const symbols = await symbolsAt(snapshot.graph, answers.flat(), site.name);
        if (symbols) verdicts.set(site, symbols);
      }
      await more?.(client, signal);
    });
  await Promise.all([...byLanguage].map(ask));
  return verdicts;
}

export function without(coverage: Coverage, isSettled: (gap: CoverageGap) => boolean): Coverage {
  const gaps = coverage.gaps.filter((gap) => !isSettled(gap));
  return { ...coverage, gaps, complete: gaps.length === 0 && !coverage.bound };
}

/** The edge with the target that a server gave it. */
export function settled({ candidates: _, ...edge }: GraphEdge, target: GraphSymbol | undefined): GraphEdge {
  return target ? { ...edge, state: "resolved", target } : { ...edge, state: "external" };
}
