/**
 * The rows of `graph_symbols`, `graph_edges` and `graph_doubts`, and the way back from them.
 *
 * Writing costs by the column, so a row has a column only for what SQL searches by. The rest is one JSON array. If `main`
 * (id 11) calls `parse` (id 22) on line 3:
 *
 *     graph_symbols   symbol 11, name "main", details ["function", "main", 2, 2, 4, "def main()", 0]
 *     graph_edges     source 11, target 22, kind 0, site [3, "parse"]
 *
 * The views in `views.ts` read these arrays too. A change to them needs a new fingerprint in `index.ts`.
 */
import { groupBy } from "@x/common";
import type { ResolvedEdge, ResolvedFile } from "../resolved";
import type { EdgeKind, GraphSymbol, SymbolKind } from "../types";
import { isInDoubt } from "./keys";
import type { FileDoubts } from "./types";

/** An edge's kind is stored as its position in this list. */
export const edgeKinds: readonly EdgeKind[] = ["calls", "references", "implements", "imports", "reexports", "defines"];

type SymbolDetails = [
  kind: SymbolKind,
  qualifiedName: string,
  line: number,
  startLine: number,
  endLine: number,
  signature: string,
  flags: number,
];
const [isDeclarationOnly, isTest] = [1, 2];

export function symbolRows({ symbols }: ResolvedFile): [symbol: number, name: string, details: SymbolDetails][] {
  // A join must find one row for an id, even if two declarations were given the same.
  return [...new Map(symbols.map((symbol) => [symbol.id, symbol])).values()].map((symbol) => {
    const { id, name, kind, qualifiedName, line, startLine, endLine, signature = "" } = symbol;
    const flags = (symbol.declarationOnly ? isDeclarationOnly : 0) | (symbol.test ? isTest : 0);
    return [id, name, [kind, qualifiedName, line, startLine, endLine, signature, flags]];
  });
}

export function symbolOfRow(path: string, id: number, name: string, details: string): GraphSymbol {
  const [kind, qualifiedName, line, startLine, endLine, signature, flags]: SymbolDetails = JSON.parse(details);
  const symbol: GraphSymbol = { id, path, kind, name, qualifiedName, line, startLine, endLine };
  if (signature) symbol.signature = signature;
  if (flags & isDeclarationOnly) symbol.declarationOnly = true;
  if (flags & isTest) symbol.test = true;
  return symbol;
}

/** `rest` holds the fields that most edges lack, such as `via`. `repeat` counts the earlier rows of the same edge. */
export type Site = [line: number, name: string, rest?: Partial<ResolvedEdge>, repeat?: number];
export type EdgeRow = [source: number, target: number, kind: number, site: Site];

const commonFields = new Set(["kind", "state", "source", "target", "name", "line"]);

function restOf(edge: ResolvedEdge): Partial<ResolvedEdge> | undefined {
  let rest: Record<string, unknown> | undefined;
  for (const field in edge) {
    const value = commonFields.has(field) ? undefined : edge[field as keyof ResolvedEdge];
    if (value !== undefined) rest = { ...rest, [field]: value };
  }
  return rest;
}

/**
 * A row for each resolved edge. A call of a prototype has one more for each definition behind it, so that it is found
 * from any of them. Most `defines` edges have none, because a walk needs only those that lead to a constructor or
 * into another file.
 */
export function edgeRows({ symbols, edges }: ResolvedFile): EdgeRow[] {
  const kinds = new Map(symbols.map(({ id, kind }) => [id, kind]));
  const rows: EdgeRow[] = [];
  for (const edge of edges) {
    const { state, source, target, line, name, candidates } = edge;
    if (state !== "resolved" || target === undefined) continue;
    if (edge.kind === "defines" && kinds.has(source) && kinds.get(target) !== "constructor") continue;
    const [kind, rest] = [edgeKinds.indexOf(edge.kind), restOf(edge)];
    rows.push([source, target, kind, rest ? [line, name, rest] : [line, name]]);
    candidates?.forEach((id, at) => {
      rows.push([source, id, kind, [line, name, { ...rest, target }, at + 1]]);
    });
  }
  return rows;
}

export function edgeOfRow([source, target, kind, [line, name, rest]]: EdgeRow): ResolvedEdge {
  const edge: ResolvedEdge = { kind: edgeKinds[kind] ?? "references", state: "resolved", source, name, line, target };
  return rest ? Object.assign(edge, rest) : edge;
}

/** The sites of one name that differ only in where they are, so that a list of candidates is stored once. */
type SiteGroup = [
  shared: Omit<ResolvedEdge, "source" | "line">,
  places: [order: number, source: number, line: number][],
];
type Doubts = { sites?: SiteGroup[]; damaged?: ResolvedFile["damaged"] };

/** The name of the row that holds a file's unparsed regions. */
export const damageName = "";

/** A row for each name that the file has in doubt. */
export function doubtRows({ edges, damaged }: ResolvedFile): [name: string, doubts: Doubts][] {
  const groups = new Map<string, SiteGroup>();
  edges.forEach((edge, order) => {
    if (!isInDoubt(edge)) return;
    const { source, line, ...shared } = edge;
    const key = JSON.stringify(shared);
    if (!groups.get(key)?.[1].push([order, source, line])) groups.set(key, [shared, [[order, source, line]]]);
  });
  const byName = groupBy([...groups.values()], ([{ name }]) => name);
  const rows = [...byName].map(([name, sites]): [string, Doubts] => [name, { sites }]);
  return damaged.length > 0 ? [...rows, [damageName, { damaged }]] : rows;
}

/** Joins some rows of one file, with the sites in the order in which they are written. */
export function doubtsOfRows(rows: readonly string[]): Pick<FileDoubts, "edges" | "damaged"> {
  const all = rows.map((row): Doubts => JSON.parse(row));
  const edges = all
    .flatMap(({ sites = [] }) => sites)
    .flatMap(([shared, places]) =>
      places.map(([order, source, line]) => ({ order, edge: { ...shared, source, line } })),
    )
    .sort((a, b) => a.order - b.order)
    .map(({ edge }) => edge);
  return { edges, damaged: all.flatMap(({ damaged = [] }) => damaged) };
}
