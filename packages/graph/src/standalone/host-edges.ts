/**
 * Puts a host's edges among those of the source. They are kept as they were written, and their ends are found again
 * after every change, so an edge follows its symbols and waits for one that is not there yet.
 */
import { groupBy, type Notice } from "@x/common";
import type { Registry } from "../profile/profile";
import { viewOf } from "../query/view";
import type { ResolvedEdge, ResolvedFile } from "../resolved";
import { memoryStore } from "../store/memory-store";
import type { GraphSymbol } from "../types";
import type { HostEdge } from "./types";

const listedMatches = 3;

/** A prototype and its definition are one function. */
function bodiesOrAll(symbols: GraphSymbol[]): GraphSymbol[] {
  const bodies = symbols.filter(({ declarationOnly }) => !declarationOnly);
  return bodies.length > 0 ? bodies : symbols;
}

function edgeOf({ to, kind = "calls", via = "host", line }: HostEdge, source: GraphSymbol, targets: GraphSymbol[]) {
  const [target] = targets;
  const site = { kind, source: source.id, name: target?.name ?? to, line: line ?? source.line, via };
  if (!target) return { ...site, state: "pending" } satisfies ResolvedEdge;
  if (targets.length === 1) return { ...site, state: "resolved", target: target.id } satisfies ResolvedEdge;
  const candidates = targets.map(({ id }) => id);
  return { ...site, state: "ambiguous", doubt: "several", candidates } satisfies ResolvedEdge;
}

function noticeOf({ from, to }: HostEdge, outcome: string, end: string, matches: readonly GraphSymbol[]): Notice {
  const places = matches.slice(0, listedMatches).map(({ path, line }) => `${path}:${line}`);
  const cause =
    matches.length === 0
      ? "matches no symbol. Check its spelling, or add its file."
      : `matches ${matches.length} symbols, such as ${places.join(", ")}. Write it as file:name or Type.name.`;
  return {
    code: "edge_unsettled",
    message: `The edge from "${from}" to "${to}" is ${outcome}, because "${end}" ${cause}`,
  };
}

export async function withHostEdges(
  files: readonly ResolvedFile[],
  edges: readonly HostEdge[],
  profiles: Registry,
  normalSpelling: (spelling: string) => string,
): Promise<{ files: readonly ResolvedFile[]; notices: Notice[] }> {
  const notices: Notice[] = [];
  if (edges.length === 0) return { files, notices };
  // Of the edges, finding a symbol needs only those that lead to a type's bases.
  const symbolsOnly = files.map((file) => ({ ...file, edges: file.edges.filter(({ kind }) => kind === "implements") }));
  const view = viewOf(memoryStore(symbolsOnly), profiles);
  const find = async (spelling: string) => bodiesOrAll(await view.find(normalSpelling(spelling)));

  const placed: { path: string; edge: ResolvedEdge }[] = [];
  for (const given of edges) {
    const [sources, targets] = [await find(given.from), await find(given.to)];
    const [source] = sources;
    if (!source || sources.length > 1) {
      notices.push(noticeOf(given, "left out", given.from, sources));
      continue;
    }
    const edge = edgeOf(given, source, targets);
    if (edge.state !== "resolved") notices.push(noticeOf(given, edge.state, given.to, targets));
    placed.push({ path: source.path, edge });
  }
  const byPath = groupBy(placed, ({ path }) => path);
  const joined = files.map((file) => {
    const added = byPath.get(file.path)?.map(({ edge }) => edge);
    return added ? { ...file, edges: [...file.edges, ...added].sort((a, b) => a.line - b.line) } : file;
  });
  return { files: joined, notices };
}
