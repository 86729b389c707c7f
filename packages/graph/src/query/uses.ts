/** The queries of one step: callers, callees, references, implementations and definitions. */
import type { ResolvedEdge } from "../resolved";
import { isUnsettled } from "../store/keys";
import { useKinds } from "../store/summary";
import type { Coverage, CoverageGap, EdgeAnswer, EdgeKind, GapLimit, GraphSymbol, SymbolQuery } from "../types";
import { trace } from "../walk/trace";
import { possibleUsesOf, type Relevance, valueGaps } from "./coverage";
import { coverageOf, gapsAt, unparsedGaps, unparsedWithin } from "./gaps";
import { bodiesOf, dispatchEdgesTo, subtypeSites, withConstructors } from "./hierarchy";
import { inheritedCalls } from "./inherited-calls";
import { type EdgeSite, idsOf, type Lookup, sitesIn } from "./lookup";
import { placeIn, symbolsOf } from "./spelling";
import { byPlace, distinct, encloses, isRoutine, isType } from "./symbols";
import { lookalikeGaps, unresolvedLanguageGaps } from "./unnamed";

const unbounded = { maxDepth: Number.POSITIVE_INFINITY, maxNodes: Number.POSITIVE_INFINITY };

/** Whether a resolved edge lands on one of the ids, or on a prototype of one. */
const landsOn = (edge: ResolvedEdge, ids: ReadonlySet<number>) =>
  edge.state === "resolved" && (ids.has(edge.target ?? 0) || edge.candidates?.some((id) => ids.has(id)) === true);

/**
 * The symbols that a question about calls is about: bodies rather than prototypes, and functions rather than fields.
 */
export async function callable(lookup: Lookup, query: SymbolQuery): Promise<GraphSymbol[]> {
  const symbols = await bodiesOf(lookup, await symbolsOf(lookup, query));
  const code = symbols.filter((symbol) => isRoutine(symbol) || isType(symbol));
  return code.length > 0 ? code : symbols;
}

/** Reading a property runs its getter. The target must be known to the lookup. */
const readsProperty = (lookup: Lookup, { kind, asValue, target }: ResolvedEdge) =>
  kind === "references" && !asValue && lookup.symbol(target)?.kind === "method";

/** The symbols that a caller may name in order to run these. `virtual` holds those that lead here only by dispatch. */
async function callTargetsFor(lookup: Lookup, symbols: readonly GraphSymbol[]) {
  const neighbours = async (ids: readonly number[]) =>
    (await dispatchEdgesTo(lookup, lookup.symbols(ids))).map((hop) => ({ from: hop.to.id, to: hop.from.id, hop }));
  const walk = await trace({ neighbours }, { from: idsOf(symbols.filter((symbol) => !isType(symbol))), ...unbounded });
  const ids = [...walk.nodes.keys()];
  return {
    targets: distinct([...(await withConstructors(lookup, symbols)), ...lookup.symbols(ids)]),
    virtual: new Set(ids.filter((id) => walk.pathTo(id).some(({ hop }) => hop.dispatch))),
  };
}

async function usesOf(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  kinds: readonly EdgeKind[],
  relevance: Relevance,
  { maxGaps }: GapLimit,
) {
  const wanted = relevance.edge;
  const { targets, virtual } = await callTargetsFor(lookup, symbols);
  const direct = new Set(idsOf(targets).filter((id) => !virtual.has(id)));
  const isDispatch = (edge: ResolvedEdge) => !edge.exact && edge.kind !== "implements" && landsOn(edge, virtual);
  const sites = (await lookup.sitesTo(idsOf(targets), kinds)).filter(
    ({ edge }) => wanted(edge) && (landsOn(edge, direct) || isDispatch(edge)),
  );
  const join = async (chosen: readonly EdgeSite[]) => {
    const plain = await lookup.edges(chosen.filter(({ edge }) => landsOn(edge, direct)));
    const dispatched = await lookup.edges(chosen.filter(({ edge }) => !landsOn(edge, direct)));
    return [...plain.sort(byPlace), ...dispatched.sort(byPlace).map((edge) => ({ ...edge, dispatch: true }))];
  };
  const { gaps, stop, testMark, route } = await possibleUsesOf(lookup, targets, { ...relevance, uses: sites }, maxGaps);
  const coverageWith = (more: readonly CoverageGap[] = []): Coverage => ({
    ...coverageOf([...gaps, ...more], stop),
    ...(testMark && { testMark }),
    ...(route && { route }),
  });
  return { sites, join, coverageWith };
}

export async function callers(lookup: Lookup, query: SymbolQuery, limit: GapLimit = {}): Promise<EdgeAnswer> {
  const inherited = typeof query === "string" && (await inheritedCalls(lookup, query, limit));
  if (inherited) return inherited;
  const symbols = await callable(lookup, query);
  const mayRun = (edge: ResolvedEdge) =>
    edge.kind === "calls" ||
    !!edge.asValue ||
    edge.doubt === "receiver" ||
    edge.state === "pending" ||
    readsProperty(lookup, edge);
  // A key sets a field or supplies a method. It runs nothing.
  const relevance: Relevance = {
    edge: (edge) => !edge.isKey && mayRun(edge),
    occurrence: ({ form }) => form !== "key",
  };
  const { sites, join, coverageWith } = await usesOf(lookup, symbols, ["calls", "references"], relevance, limit);
  // Where a function is handed to a framework whose rules are known, that place says who calls it.
  const isPassedOn = ({ edge }: EdgeSite) => edge.asValue && !edge.via;
  const values = await valueGaps(lookup, sites.filter(isPassedOn));
  const edges = await join(sites.filter((site) => !isPassedOn(site)));
  return { symbols, edges, coverage: coverageWith(values) };
}

/** Each member of a union type may declare a field of one name. A use lands on the first, and may mean any of them. */
async function sameFields(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<GraphSymbol[]> {
  const fields = symbols.filter(({ kind }) => kind === "field");
  const keyOfField = ({ path, kind, qualifiedName }: GraphSymbol) => `${path} ${kind} ${qualifiedName}`;
  const wanted = new Set(fields.map(keyOfField));
  return (await lookup.filesOf(fields)).flatMap((file) => file.symbols.filter((one) => wanted.has(keyOfField(one))));
}

/** The definitions of an overloaded function's other signatures, which a rename of one must follow. */
async function otherSignatures(lookup: Lookup, symbols: readonly GraphSymbol[]) {
  const routines = symbols.filter((one) => isRoutine(one) && lookup.profileOf(one)?.overloads === "signatures");
  const files = await lookup.filesOf(routines);
  const others = files.flatMap((file) =>
    routines.flatMap(({ path, qualifiedName }) => {
      const all = path === file.path ? file.symbols.filter((one) => one.qualifiedName === qualifiedName) : [];
      return all.some(({ declarationOnly }) => declarationOnly) ? idsOf(all) : [];
    }),
  );
  const wanted = new Set(others.filter((id) => !symbols.some((one) => one.id === id)));
  return lookup.edges(sitesIn(files, ({ kind, target = 0 }) => kind === "defines" && wanted.has(target)));
}

export async function references(lookup: Lookup, query: SymbolQuery, limit: GapLimit = {}): Promise<EdgeAnswer> {
  const inherited = typeof query === "string" && (await inheritedCalls(lookup, query, limit));
  if (inherited) return inherited;
  const symbols = await symbolsOf(lookup, query);
  const meant = distinct([...symbols, ...(await bodiesOf(lookup, symbols)), ...(await sameFields(lookup, symbols))]);
  const { sites, join, coverageWith } = await usesOf(
    lookup,
    meant,
    [...useKinds, "implements"],
    { edge: ({ kind }) => kind !== "defines" },
    limit,
  );
  const edges = [...(await join(sites)), ...(await otherSignatures(lookup, symbols))];
  return { symbols, edges, coverage: coverageWith() };
}

export async function callees(lookup: Lookup, query: SymbolQuery): Promise<EdgeAnswer> {
  const symbols = await callable(lookup, query);
  const files = await lookup.filesOf(symbols);
  const inside = files.flatMap((file) => {
    const own = symbols.filter(({ path }) => path === file.path);
    return file.symbols.filter((inner) => own.some((outer) => encloses(outer, inner)));
  });
  const ids = new Set(idsOf(inside));
  const sites = sitesIn(files, ({ kind, source }) => kind === "calls" && ids.has(source));
  const doubts = await gapsAt(
    lookup,
    sites.filter(({ edge }) => isUnsettled(edge)),
  );
  const coverage = coverageOf([
    ...doubts,
    ...(await unparsedWithin(lookup, symbols)),
    ...unresolvedLanguageGaps(lookup, symbols),
  ]);
  return { symbols, edges: (await lookup.edges(sites)).sort(byPlace), coverage };
}

export async function implementations(lookup: Lookup, query: SymbolQuery): Promise<EdgeAnswer> {
  const symbols = await symbolsOf(lookup, query);
  const found = new Map<string, EdgeSite>();
  const neighbours = async (ids: readonly number[]) => {
    const sites = await subtypeSites(lookup, lookup.symbols(ids));
    await lookup.loadEnds(sites);
    for (const site of sites) {
      const key = `${site.edge.source} ${site.file.path}:${site.edge.line}`;
      if (!found.has(key)) found.set(key, site);
    }
    return sites.map(({ edge }) => ({ from: edge.target ?? 0, to: edge.source }));
  };
  const { nodes } = await trace({ neighbours }, { from: idsOf(symbols), ...unbounded });
  const family = lookup.symbols(nodes.keys());
  const doubts = await possibleUsesOf(lookup, family, {
    edge: ({ kind }) => kind === "implements",
    // Only code can declare a subtype or an override.
    occurrence: ({ origin, form }) =>
      origin === "foreign" || origin === "script" || (origin === "code" && form !== "member"),
    unnamed: [],
  });
  const lookalikes = await lookalikeGaps(lookup, family);
  const edges = await lookup.edges([...found.values()]);
  return { symbols, edges: edges.sort(byPlace), coverage: coverageOf([...doubts.gaps, ...lookalikes], doubts.stop) };
}

/** What the names written on a line stand for, unless the line itself defines something. */
async function usedOnLine(lookup: Lookup, path: string, line: number) {
  const file = await lookup.file(path);
  if (!file || file.symbols.some((symbol) => symbol.kind !== "file" && symbol.line === line)) return undefined;
  const sites = sitesIn([file], (edge) => edge.line === line && edge.state !== "external");
  if (sites.length === 0) return undefined;
  const edges = await lookup.edges(sites.filter(({ edge }) => !isUnsettled(edge)));
  return {
    symbols: distinct(edges.flatMap(({ target, candidates = [] }) => [...(target ? [target] : []), ...candidates])),
    coverage: coverageOf(
      await gapsAt(
        lookup,
        sites.filter(({ edge }) => isUnsettled(edge)),
      ),
    ),
  };
}

export async function definition(
  lookup: Lookup,
  query: SymbolQuery,
): Promise<{ symbols: GraphSymbol[]; coverage: Coverage }> {
  const place = typeof query === "string" ? placeIn(query) : undefined;
  const used = place?.line === undefined ? undefined : await usedOnLine(lookup, place.file, place.line);
  if (used) return used;
  const matches = await symbolsOf(lookup, query);
  const symbols = distinct([...(await bodiesOf(lookup, matches)), ...matches]);
  const names = new Set(place || typeof query !== "string" ? [] : symbols.map(({ name }) => name));
  const files = await lookup.doubtsNamed([...names]);
  return { symbols, coverage: coverageOf(files.flatMap((file) => unparsedGaps(file, (name) => names.has(name)))) };
}
