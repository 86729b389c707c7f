import { compareText } from "@x/common";
import type { Registry } from "../profile/profile";
import type { GraphStore } from "../store/types";
import type { ExportedSymbol, GraphView } from "../types";
import { unsettled } from "./coverage";
import { deps } from "./deps";
import { entryPoints, entryPointsIn, routesMatching } from "./entry-points";
import { exportEdges } from "./export";
import { neighbours } from "./hops";
import { impact } from "./impact";
import { emptySymbolCache, idsOf, Lookup, sitesIn } from "./lookup";
import { occurrencesOf } from "./occurrences";
import { path } from "./path";
import { find } from "./spelling";
import { byPlace, overlapping } from "./symbols";
import { callees, callers, definition, implementations, references } from "./uses";

const lastLine = Number.POSITIVE_INFINITY;

async function symbolUsage(lookup: Lookup, paths: readonly string[]) {
  const symbols = (await lookup.read(paths)).flatMap((file) => file.symbols.slice(1));
  const counts = await lookup.store.countUsers(idsOf(symbols));
  return symbols
    .map((symbol) => ({ symbol, files: counts.get(symbol.id) ?? 0 }))
    .filter(({ files }) => files > 0)
    .sort((a, b) => b.files - a.files || byPlace(a.symbol, b.symbol));
}

async function unexplained<Occurrence extends ExportedSymbol>(
  lookup: Lookup,
  places: readonly Occurrence[],
): Promise<Occurrence[]> {
  const names = new Set(places.map(({ name }) => name));
  const known = new Set<string>();
  for (const file of await lookup.store.read([...new Set(places.map((place) => place.path))])) {
    for (const written of [file.symbols, file.edges]) {
      for (const { name, line } of written) if (names.has(name)) known.add(`${file.path}:${line}:${name}`);
    }
  }
  return places.filter((place) => !known.has(`${place.path}:${place.line}:${place.name}`));
}

/** The queries over a store. */
export function viewOf(store: GraphStore, profiles: Registry, symbolCache = emptySymbolCache()): GraphView {
  const lookup = new Lookup(store, profiles, symbolCache);
  return {
    outline: async (file) => overlapping(await lookup.file(file), 0, lastLine),
    symbolsIn: async (range) => overlapping(await lookup.file(range.path), range.startLine, range.endLine),
    fileSymbol: async (file) => (await lookup.file(file))?.symbols[0],
    async edgesIn({ path: file, startLine = 0, endLine = lastLine }) {
      const sites = sitesIn(await lookup.read([file]), ({ line }) => line >= startLine && line <= endLine);
      return (await lookup.edges(sites)).sort(byPlace);
    },
    find: (spelling) => find(lookup, spelling),
    definedNames: async (names) => new Set((await lookup.symbolsNamed(names)).map(({ name }) => name)),
    unexplained: (places) => unexplained(lookup, places),
    neighbours: (symbols, options) => neighbours(lookup, symbols, options),
    definition: (symbol) => definition(lookup, symbol),
    references: (symbol, limit) => references(lookup, symbol, limit),
    callers: (symbol, limit) => callers(lookup, symbol, limit),
    callees: (symbol) => callees(lookup, symbol),
    implementations: (symbol) => implementations(lookup, symbol),
    deps: (file, options) => deps(lookup, file, options?.direction),
    path: (from, to, limits) => path(lookup, from, to, limits),
    impact: (symbol, limits) => impact(lookup, symbol, limits),
    unsettled: (names) => unsettled(lookup, names),
    occurrences: (names) => occurrencesOf(lookup, names),
    async entryPoints(url) {
      const entries = await entryPoints(lookup);
      return url === undefined ? entries : routesMatching(entries, url);
    },
    entryPointsIn: (paths) => entryPointsIn(lookup, paths),
    fileUsage: () => store.usage(),
    fileLinks: () => store.links(),
    symbolUsage: (paths) => symbolUsage(lookup, paths),
    stats: async () => (await store.stats()).sort((a, b) => b.files - a.files || compareText(a.language, b.language)),
    edges: () => exportEdges(store),
  };
}
