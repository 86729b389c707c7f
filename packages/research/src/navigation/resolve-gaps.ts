// Asks language servers about the sites that the graph could not resolve, which are the gaps in an answer's coverage.
import { groupBy, type TaskOptions } from "@x/common";
import type { Coverage, CoverageGap, GraphEdge, GraphSymbol, GraphView } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import type { LanguageClient, ServerLocation } from "./language-servers/client";
import { type ServerAccess, withServer } from "./language-servers/pool";
import { bySourceFirst } from "./results";

const MAX_SITES = 200;
/** The gaps that are sites in code, where a server can look for a definition. */
const causesToAsk = new Set<CoverageGap["cause"]>(["candidate", "receiver", "member", "pending"]);

export interface ServerOptions extends TaskOptions {
  /** Lets language servers resolve what the graph cannot. Without it, none is asked. */
  servers?: ServerAccess;
}

/** The symbols that a server says each gap stands for. An empty list means that the target is outside the repository. */
export type Resolutions = Map<CoverageGap, GraphSymbol[]>;

/** A variable or parameter only holds what is called, so a server that points at one has not found the target. */
const canBeTarget = ({ kind }: GraphSymbol) => kind !== "variable" && kind !== "field";

/** The symbols declared at the places, or undefined when one of the places cannot be the target. */
async function symbolsAt(
  graph: GraphView,
  places: readonly ServerLocation[],
  name: string,
): Promise<GraphSymbol[] | undefined> {
  const symbols = new Map<number, GraphSymbol>();
  for (const { path, line } of places) {
    if (path === undefined) continue;
    const declared = (await graph.symbolsIn({ path, startLine: line, endLine: line })).filter(
      (each) => each.line === line,
    );
    const symbol =
      declared.findLast((each) => each.name === name) ?? declared.find(({ kind }) => kind === "constructor");
    if (!symbol || !canBeTarget(symbol)) return undefined;
    // A server may point at a prototype or an overload's signature, where the graph's calls land on the body.
    const definitions = (await graph.definition([symbol])).symbols;
    for (const each of definitions.length > 1 ? definitions.slice(0, -1) : definitions) symbols.set(each.id, each);
  }
  return [...symbols.values()];
}

/**
 * Asks each language's server what its ambiguous and pending sites stand for. `askMore` may then put further questions
 * to the same server. No server is started for an answer that has no such site.
 */
export async function resolveGaps(
  snapshot: Snapshot,
  { gaps }: Coverage,
  { servers, ...task }: ServerOptions,
  askMore?: (client: LanguageClient, signal: AbortSignal) => Promise<void>,
): Promise<Resolutions> {
  const resolutions: Resolutions = new Map();
  const open = gaps.filter(({ cause }) => causesToAsk.has(cause));
  if (open.length === 0 || !servers) return resolutions;
  const asked = open.sort(bySourceFirst).slice(0, MAX_SITES);
  const files = await snapshot.files(asked.map(({ path }) => path));
  const languages = new Map(files.map(({ path, language }) => [path, language]));
  const byLanguage = groupBy(asked, ({ path }) => languages.get(path) ?? "");
  const ask = ([language, sites]: [string, CoverageGap[]]) =>
    withServer(snapshot, language, { ...servers, ...task }, async (client, signal) => {
      for (const site of sites) {
        const answers = await client.definitions(snapshot, site, signal);
        if (answers.length === 0 || answers.some((places) => places.length === 0)) continue;
        const symbols = await symbolsAt(snapshot.graph, answers.flat(), site.name);
        if (symbols) resolutions.set(site, symbols);
      }
      await askMore?.(client, signal);
    });
  await Promise.all([...byLanguage].map(ask));
  return resolutions;
}

export function withoutGaps(coverage: Coverage, isResolved: (gap: CoverageGap) => boolean): Coverage {
  const gaps = coverage.gaps.filter((gap) => !isResolved(gap));
  return { ...coverage, gaps, complete: gaps.length === 0 && !coverage.bound };
}

/** The edge with the target that a server gave it. */
export function withTarget({ candidates: _, ...edge }: GraphEdge, target: GraphSymbol | undefined): GraphEdge {
  return target ? { ...edge, state: "resolved", target } : { ...edge, state: "external" };
}
