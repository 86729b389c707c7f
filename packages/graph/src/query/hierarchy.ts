/** Relations that no call spells out: supertypes, members, prototypes, overrides and constructors. */
import type { GraphSymbol, Hop } from "../types";
import { distinctSites, type EdgeSite, idsOf, inOrderOfFiles, type Lookup, sitesIn } from "./lookup";
import { distinct, isRoutine, isType } from "./symbols";

/** The resolved sites that name the symbols as a supertype, or as the method or prototype that they implement. */
export async function subtypeSites(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<EdgeSite[]> {
  const found = await lookup.edgesAt({ end: "target", ids: idsOf(symbols), kinds: ["implements"] });
  return found.filter(({ edge, to }) => edge.target === to);
}

const supertypeSites = async (lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<EdgeSite[]> =>
  distinctSites(await lookup.edgesFrom(symbols, ["implements"]));

/** What the symbols extend or implement directly. */
export async function supertypes(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<GraphSymbol[]> {
  return distinct((await lookup.edges(await supertypeSites(lookup, symbols))).flatMap(({ target }) => target ?? []));
}

async function memberHops(lookup: Lookup, sites: readonly EdgeSite[]): Promise<Hop[]> {
  return (await lookup.edges(sites)).flatMap(({ source, target }) => (target ? hopTo(source, target, "defines") : []));
}

/** The members of the symbols, wherever they are declared: a Go or C++ method may be far from its type. */
export async function membersOf(lookup: Lookup, owners: readonly GraphSymbol[]): Promise<Hop[]> {
  const ids = new Set(idsOf(owners));
  const files = await lookup.filesOf(owners);
  const near = sitesIn(files, ({ kind, source }) => kind === "defines" && ids.has(source));
  const exceptIn = files.map(({ path }) => path);
  const far = await lookup.edgesAt({ end: "source", ids: [...ids], kinds: ["defines"], exceptIn });
  return memberHops(lookup, [...near, ...far]);
}

const classesAmong = (symbols: readonly GraphSymbol[]) => symbols.filter(({ kind }) => kind === "class");

async function constructorsOf(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<Hop[]> {
  const classes = classesAmong(symbols);
  const found = await lookup.edgesAt({ end: "source", ids: idsOf(classes), kinds: ["defines"] });
  const sites = found.filter(({ to }) => lookup.symbol(to)?.kind === "constructor");
  return memberHops(lookup, inOrderOfFiles(sites, classes));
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

/** A class with no constructor of its own runs that of its base. `constructors` are those of the sites' sources. */
async function inheritedConstruction(
  lookup: Lookup,
  sites: readonly EdgeSite[],
  constructors: readonly Hop[],
): Promise<Hop[]> {
  const own = new Set(constructors.map(({ from }) => from.id));
  return (await lookup.edges(sites)).flatMap(({ source, target, path, line }) =>
    source.kind === "class" && target?.kind === "class" && !own.has(source.id)
      ? { ...hopTo(source, target, "implements"), path, line }
      : [],
  );
}

/** What else may run when the symbols are called, with no call written: overriding methods and constructors. */
export async function dispatchEdgesFrom(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<Hop[]> {
  const [overrides, constructors, bases] = await Promise.all([
    subtypeSites(lookup, symbols.filter(mayBeOverridden)),
    constructorsOf(lookup, symbols),
    supertypeSites(lookup, classesAmong(symbols)),
  ]);
  const inherited = await inheritedConstruction(lookup, bases, constructors);
  return [...(await dispatchHops(lookup, overrides)), ...constructors, ...inherited];
}

/** The reverse of `dispatchEdgesFrom`: what may be called to run the symbols. */
export async function dispatchEdgesTo(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<Hop[]> {
  const members = symbols.filter((symbol) => !isType(symbol) && symbol.kind !== "constructor");
  const constructors = symbols.filter(({ kind }) => kind === "constructor");
  const [overridden, owned, subclasses] = await Promise.all([
    supertypeSites(lookup, members),
    lookup.sitesTo(idsOf(constructors), ["defines"]),
    subtypeSites(lookup, classesAmong(symbols)),
  ]);
  const classes = (await memberHops(lookup, inOrderOfFiles(owned, constructors))).filter(
    ({ from }) => from.kind === "class",
  );
  // Only a level that reaches a class with subclasses needs this second statement.
  const theirOwn = await constructorsOf(lookup, lookup.symbols(subclasses.map(({ edge }) => edge.source)));
  const inherited = await inheritedConstruction(lookup, subclasses, theirOwn);
  return [...(await dispatchHops(lookup, overridden)), ...classes, ...inherited];
}
