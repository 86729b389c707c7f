/** Relations that no call spells out: supertypes, members, prototypes, overrides and constructors. */
import { keyOf } from "../store/keys";
import type { GraphSymbol, Hop } from "../types";
import { type EdgeSite, idsOf, type Lookup, sitesIn } from "./lookup";
import { distinct, isRoutine, isType } from "./symbols";

/** The resolved sites that name the symbols as a supertype, or as the method or prototype that they implement. */
export function subtypeSites(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<EdgeSite[]> {
  const ids = new Set(idsOf(symbols));
  return lookup.sitesWith(
    [...ids].map(keyOf.subtype),
    ({ kind, state, target }) => kind === "implements" && state === "resolved" && ids.has(target ?? 0),
  );
}

async function supertypeSites(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<EdgeSite[]> {
  const ids = new Set(idsOf(symbols));
  const files = await lookup.filesOf(symbols);
  return sitesIn(files, ({ kind, state, source }) => kind === "implements" && state === "resolved" && ids.has(source));
}

/** What the symbols extend or implement directly. */
export async function supertypes(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<GraphSymbol[]> {
  return distinct((await lookup.edges(await supertypeSites(lookup, symbols))).flatMap(({ target }) => target ?? []));
}

/** The members of the symbols, wherever they are declared: a Go or C++ method may be far from its type. */
export async function membersOf(lookup: Lookup, owners: readonly GraphSymbol[]): Promise<Hop[]> {
  const ids = new Set(idsOf(owners));
  const paths = [...owners.map(({ path }) => path), ...(await lookup.store.pathsWith([...ids].map(keyOf.member)))];
  const sites = sitesIn(
    await lookup.read([...new Set(paths)]),
    ({ kind, source }) => kind === "defines" && ids.has(source),
  );
  return (await lookup.edges(sites)).flatMap(({ source, target }) => (target ? hopTo(source, target, "defines") : []));
}

async function constructorsOf(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<Hop[]> {
  const members = await membersOf(
    lookup,
    symbols.filter(({ kind }) => kind === "class"),
  );
  return members.filter(({ to }) => to.kind === "constructor");
}

/** A call of a class lands on its constructor, so a question about the one is about the other too. */
export async function withConstructors(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<GraphSymbol[]> {
  return distinct([...symbols, ...(await constructorsOf(lookup, symbols)).map(({ to }) => to)]);
}

/** A definition may leave out namespaces that its prototype is written in. */
const isSameFunction = (a: GraphSymbol, b: GraphSymbol) => {
  const [left, right] = [`.${a.qualifiedName}`, `.${b.qualifiedName}`];
  return left.endsWith(right) || right.endsWith(left);
};

/** Puts definitions in place of their prototypes and overload signatures, since calls land on those. */
export async function bodiesOf(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<GraphSymbol[]> {
  const declared = symbols.filter((symbol) => symbol.declarationOnly && isRoutine(symbol));
  const implemented = await lookup.edges(await subtypeSites(lookup, declared));
  const bodies = new Map<number, GraphSymbol[]>();
  for (const symbol of declared) {
    const found = implemented.filter(
      ({ source, target }) => target?.id === symbol.id && isSameFunction(source, symbol),
    );
    const beside = lookup.profileOf(symbol)?.overloads === "signatures" ? await lookup.file(symbol.path) : undefined;
    const overloads = beside?.symbols.filter(({ qualifiedName }) => qualifiedName === symbol.qualifiedName) ?? [];
    const main = overloads.find(({ declarationOnly }) => !declarationOnly) ?? overloads[0];
    const all = [...found.map(({ source }) => source), ...(main ? [main] : [])];
    if (all.length > 0) bodies.set(symbol.id, all);
  }
  return distinct(symbols.flatMap((symbol) => bodies.get(symbol.id) ?? symbol));
}

const hopTo = (from: GraphSymbol, to: GraphSymbol, kind: Hop["kind"]): Hop => ({
  from,
  to,
  kind,
  state: "resolved",
  path: to.path,
  line: to.line,
});

const mayBeOverridden = (symbol: GraphSymbol) =>
  symbol.kind === "method" || (symbol.declarationOnly && !isType(symbol));

async function dispatchHops(lookup: Lookup, sites: readonly EdgeSite[]): Promise<Hop[]> {
  return (await lookup.edges(sites)).flatMap(({ source, target }) =>
    target && !isType(target) ? { ...hopTo(target, source, "implements"), dispatch: true } : [],
  );
}

/** A class with no constructor of its own runs that of its base. */
async function inheritedConstruction(lookup: Lookup, sites: readonly EdgeSite[]): Promise<Hop[]> {
  const edges = await lookup.edges(sites);
  const own = new Set(
    (await constructorsOf(lookup, distinct(edges.map(({ source }) => source)))).map(({ from }) => from.id),
  );
  return edges.flatMap(({ source, target, path, line }) =>
    source.kind === "class" && target?.kind === "class" && !own.has(source.id)
      ? { ...hopTo(source, target, "implements"), path, line }
      : [],
  );
}

/** What else may run when the symbols are called, with no call written: overriding methods and constructors. */
export async function dispatchEdgesFrom(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<Hop[]> {
  const classes = symbols.filter(({ kind }) => kind === "class");
  const hops = await dispatchHops(lookup, await subtypeSites(lookup, symbols.filter(mayBeOverridden)));
  hops.push(...(await constructorsOf(lookup, classes)));
  return [...hops, ...(await inheritedConstruction(lookup, await supertypeSites(lookup, classes)))];
}

/** The reverse of `dispatchEdgesFrom`: what may be called to run the symbols. */
export async function dispatchEdgesTo(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<Hop[]> {
  const members = symbols.filter((symbol) => !isType(symbol) && symbol.kind !== "constructor");
  const hops = await dispatchHops(lookup, await supertypeSites(lookup, members));
  const constructors = symbols.filter(({ kind }) => kind === "constructor");
  const ids = new Set(idsOf(constructors));
  const owned = sitesIn(
    await lookup.filesOf(constructors),
    ({ kind, target }) => kind === "defines" && ids.has(target ?? 0),
  );
  for (const { source, target } of await lookup.edges(owned)) {
    if (target && source.kind === "class") hops.push(hopTo(source, target, "defines"));
  }
  const classes = symbols.filter(({ kind }) => kind === "class");
  return [...hops, ...(await inheritedConstruction(lookup, await subtypeSites(lookup, classes)))];
}
