/** Turns stored edges into hops between symbols, in either direction. */
import type { ResolvedEdge } from "../resolved";
import { edgeKinds } from "../store/rows";
import type { EdgeKind, GraphSymbol, Hop, NeighbourOptions } from "../types";
import { type EdgeSite, idsOf, type Lookup, sitesIn } from "./lookup";

/** A hop with the edge that it came from. */
export interface EdgeHop {
  hop: Hop;
  edge: ResolvedEdge;
}

/** The symbols at both ends must be known to the lookup. */
function hopsAt(lookup: Lookup, found: readonly (EdgeSite & { to: number | undefined })[]): EdgeHop[] {
  const hops: EdgeHop[] = [];
  for (const { file, edge, to: id } of found) {
    const [from, to] = [lookup.symbol(edge.source), lookup.symbol(id)];
    if (!from || !to) continue;
    const hop: Hop = { from, to, kind: edge.kind, state: edge.state, path: file.path, line: edge.line };
    if (edge.asValue) hop.asValue = true;
    if (edge.via) hop.via = edge.via;
    if (edge.state === "resolved" && id !== edge.target) hop.dispatch = true;
    hops.push({ hop, edge });
  }
  return hops;
}

/** The resolved hops that are written in the symbols. */
export async function hopsFrom(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  kinds: readonly EdgeKind[],
): Promise<EdgeHop[]> {
  return hopsAt(lookup, await lookup.edgesFrom(symbols, kinds));
}

/** One hop for the target of each site in the symbols' files that passes, and one for each of its candidates. */
async function hopsInFiles(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  test: (edge: ResolvedEdge) => boolean,
): Promise<EdgeHop[]> {
  const sites = sitesIn(await lookup.filesOf(symbols), test);
  await lookup.loadEnds(sites);
  const ends = ({ edge }: EdgeSite) => [edge.target, ...(edge.candidates ?? [])];
  return hopsAt(
    lookup,
    sites.flatMap((site) => ends(site).map((to) => ({ ...site, to }))),
  );
}

/** Like `hopsFrom`, with the candidates of ambiguous sites too. Those have no rows, so it reads the symbols' files. */
export function possibleHopsFrom(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  kinds: readonly EdgeKind[],
): Promise<EdgeHop[]> {
  const ids = new Set(idsOf(symbols));
  return hopsInFiles(lookup, symbols, ({ kind, source }) => ids.has(source) && kinds.includes(kind));
}

const firstPageSize = 1000;

/**
 * The resolved hops that land on the symbols, by path. A symbol may have more users than any walk will visit, so they
 * come in pages, and a page after the first is fetched only if the caller reads on.
 */
export async function hopsTo(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  kinds: readonly EdgeKind[],
): Promise<AsyncIterable<EdgeHop[]>> {
  const query = { end: "target", ids: idsOf(symbols), kinds } as const;
  let page = { offset: 0, limit: firstPageSize };
  let found = await lookup.edgesAt({ ...query, page });
  return (async function* () {
    yield hopsAt(lookup, found);
    while (found.length === page.limit) {
      page = { offset: page.offset + page.limit, limit: page.limit * 4 };
      found = await lookup.edgesAt({ ...query, page });
      yield hopsAt(lookup, found);
    }
  })();
}

/** Most `defines` edges have no rows, so they are read from the symbols' own files. */
async function* neighbourPages(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  direction: NeighbourOptions["direction"],
  kinds: readonly EdgeKind[],
): AsyncGenerator<EdgeHop[]> {
  const ids = new Set(idsOf(symbols));
  const isWanted = ({ kind, state, source }: ResolvedEdge) =>
    state === "resolved" && ids.has(source) && kinds.includes(kind);
  if (direction === "out") {
    yield await (kinds.includes("defines") ? hopsInFiles(lookup, symbols, isWanted) : hopsFrom(lookup, symbols, kinds));
    return;
  }
  if (kinds.includes("defines")) {
    yield await hopsInFiles(lookup, symbols, ({ kind, target = 0 }) => kind === "defines" && ids.has(target));
  }
  yield* await hopsTo(lookup, symbols, kinds);
}

export async function neighbours(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  { direction, kinds = edgeKinds, limit = 1000 }: NeighbourOptions,
): Promise<Hop[]> {
  await lookup.load(idsOf(symbols));
  const hops = new Map<string, Hop>();
  const paths = new Set<string>();
  // The limit is checked after 8 files, then 24, 56 and so on, so that one busy file does not crowd out the others.
  let filesToCheck = 8;
  for await (const page of neighbourPages(lookup, symbols, direction, kinds)) {
    for (const { hop } of page) {
      if (paths.add(hop.path).size > filesToCheck) {
        if (hops.size >= limit) return [...hops.values()];
        filesToCheck = 2 * filesToCheck + 8;
      }
      const pair = `${hop.from.id} ${hop.to.id} ${hop.kind}`;
      if (!hops.has(pair)) hops.set(pair, hop);
    }
  }
  return [...hops.values()];
}
