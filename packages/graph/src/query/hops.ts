/** Turns stored edges into hops between symbols, in either direction. */
import type { ResolvedEdge } from "../resolved";
import { keyOf } from "../store/keys";
import type { GraphSymbol, Hop, NeighbourOptions } from "../types";
import { type EdgeSite, idsOf, type Lookup, sitesIn } from "./lookup";
import { landsOn } from "./uses";

/** A hop with the edge that it came from. */
export interface EdgeHop {
  hop: Hop;
  edge: ResolvedEdge;
}

/** One hop for the target of each site, and one for each of its candidates. */
function hopsAt(lookup: Lookup, sites: readonly EdgeSite[], ends?: ReadonlySet<number>): EdgeHop[] {
  const found: EdgeHop[] = [];
  for (const { file, edge } of sites) {
    const from = lookup.symbol(edge.source);
    for (const id of [edge.target, ...(edge.candidates ?? [])]) {
      const to = lookup.symbol(id);
      if (!from || !to || (ends && !ends.has(to.id))) continue;
      const hop: Hop = { from, to, kind: edge.kind, state: edge.state, path: file.path, line: edge.line };
      if (edge.asValue) hop.asValue = true;
      if (edge.via) hop.via = edge.via;
      if (edge.state === "resolved" && id !== edge.target) hop.dispatch = true;
      found.push({ hop, edge });
    }
  }
  return found;
}

/** The hops written in the symbols, for the edges that pass. */
export async function* hopsFrom(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  follows: (edge: ResolvedEdge) => boolean,
): AsyncGenerator<EdgeHop[]> {
  const ids = new Set(idsOf(symbols));
  for await (const files of lookup.batches([...new Set(symbols.map(({ path }) => path))])) {
    const sites = sitesIn(files, (edge) => ids.has(edge.source) && follows(edge));
    await lookup.loadEnds(sites);
    yield hopsAt(lookup, sites);
  }
}

/** The resolved hops that land on the symbols, for the edges that pass. */
export async function* hopsTo(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  follows: (edge: ResolvedEdge) => boolean,
): AsyncGenerator<EdgeHop[]> {
  const ids = new Set(idsOf(symbols));
  const keys = [...ids].flatMap((id) => [keyOf.use(id), keyOf.subtype(id)]);
  for await (const files of lookup.filesWith(keys)) {
    const sites = sitesIn(files, (edge) => landsOn(edge, ids) && follows(edge));
    await lookup.load(sites.map(({ edge }) => edge.source));
    yield hopsAt(lookup, sites, ids);
  }
}

export async function neighbours(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  { direction, kinds, limit = 1000 }: NeighbourOptions,
): Promise<Hop[]> {
  await lookup.filesOf(symbols);
  const follows = ({ kind, state }: ResolvedEdge) => state === "resolved" && (kinds?.includes(kind) ?? true);
  const hops = new Map<string, Hop>();
  for await (const batch of (direction === "in" ? hopsTo : hopsFrom)(lookup, symbols, follows)) {
    for (const { hop } of batch) {
      const pair = `${hop.from.id} ${hop.to.id} ${hop.kind}`;
      if (!hops.has(pair)) hops.set(pair, hop);
    }
    if (hops.size >= limit) break;
  }
  return [...hops.values()];
}
