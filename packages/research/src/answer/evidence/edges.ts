import { roleOf } from "@x/files/roles";
import type { GraphEdge, GraphSymbol, GraphView } from "@x/graph";
import type { StoredChunk } from "@x/search";
import type { Lead } from "./pool";
import type { Excerpt } from "./types";

/** A chunk to explore from. Its weight is 1 for the best chunk, and less for those that score lower. */
export interface Seed {
  chunk: StoredChunk;
  weight: number;
}

const mostUsers = 40;
/** An ambiguous site with more candidates than this says too little to follow. */
const mostCandidates = 3;
const followed = ["calls", "references", "implements"] as const;

/** The symbols that a chunk defines; for a later piece of a long unit, that unit. */
export async function symbolsOf(graph: GraphView, chunk: Omit<Excerpt, "score">): Promise<GraphSymbol[]> {
  const around = await graph.symbolsIn(chunk);
  return around.filter(({ line, name }) => (line >= chunk.startLine && line <= chunk.endLine) || name === chunk.symbol);
}

function targetsOf({ kind, target, candidates = [] }: GraphEdge): GraphSymbol[] {
  if (!followed.some((each) => each === kind)) return [];
  return [...(target ? [target] : []), ...(candidates.length <= mostCandidates ? candidates : [])];
}

/** A seed's weight is spread over its leads, so that a hub does not drown the rest. */
export function spread(seed: Seed, route: Lead["route"], places: readonly { path: string; line: number }[]): Lead[] {
  const { path: home, startLine, endLine } = seed.chunk;
  const outside = places.filter(({ path, line }) => path !== home || line < startLine || line > endLine);
  const distinct = [...new Map(outside.map((place) => [`${place.path}:${place.line}`, place])).values()];
  return distinct.map(({ path, line }) => ({ path, line, route, strength: seed.weight / Math.sqrt(distinct.length) }));
}

/** Leads to the symbols that a seed calls, extends or names, and to the code that uses the seed in those ways. */
export async function followEdges(graph: GraphView, seed: Seed): Promise<Lead[]> {
  const used = (await graph.edgesIn(seed.chunk)).flatMap(targetsOf);
  const symbols = await symbolsOf(graph, seed.chunk);
  const users = await graph.neighbours(symbols, { direction: "in", kinds: followed, limit: mostUsers });
  return [...spread(seed, "uses", used), ...spread(seed, "usedBy", users)];
}

/** The methods that a call of some declarations may run. */
export async function bodiesOf(graph: GraphView, targets: readonly GraphSymbol[]): Promise<GraphSymbol[]> {
  const declared = targets.filter(({ declarationOnly }) => declarationOnly);
  if (declared.length === 0) return [];
  const hops = await graph.neighbours(declared, { direction: "in", kinds: ["implements"], limit: mostUsers });
  return hops.map(({ from }) => from).filter(({ path }) => roleOf(path) !== "test");
}

/**
 * As `followEdges`, but as the program runs. A call through an interface leads to the methods behind it, and back. An
 * edge that a framework wires, such as a request or a queued job, is also a lead of its own kind.
 */
export async function followControl(graph: GraphView, seed: Seed): Promise<Lead[]> {
  const edges = await graph.edgesIn(seed.chunk);
  const used = edges.flatMap(targetsOf);
  const symbols = await symbolsOf(graph, seed.chunk);
  const overridden = edges.flatMap(({ kind, target }) =>
    kind === "implements" && target?.kind === "method" ? target : [],
  );
  const hops = await graph.neighbours([...symbols, ...overridden], {
    direction: "in",
    kinds: followed,
    limit: mostUsers,
  });
  const users = hops.filter(({ path }) => roleOf(path) !== "test");
  const wired = [...edges.filter(({ via }) => via).flatMap(targetsOf), ...users.filter(({ via }) => via)];
  return [
    ...spread(seed, "uses", [...used, ...(await bodiesOf(graph, used))]),
    ...spread(seed, "usedBy", users),
    ...spread(seed, "wired", wired),
  ];
}
