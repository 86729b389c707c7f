import { keyOf } from "../store/keys";
import type { GraphSymbol, Hop } from "../types";
import { idsOf, type Lookup, type Site, sitesIn } from "./lookup";
import { distinct, isType, ownerName } from "./symbols";

/** The resolved sites that name the symbols as a supertype, or as the method or prototype that they implement. */
export function subtypeSites(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<Site[]> {
  const ids = new Set(idsOf(symbols));
  return lookup.sitesWith(
    [...ids].map(keyOf.subtype),
    ({ kind, state, target }) => kind === "implements" && state === "resolved" && ids.has(target ?? 0),
  );
}

async function supertypeSites(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<Site[]> {
  const ids = new Set(idsOf(symbols));
  const files = await lookup.filesOf(symbols);
  return sitesIn(files, ({ kind, state, source }) => kind === "implements" && state === "resolved" && ids.has(source));
}

/** What the symbols extend or implement directly. */
export async function supertypes(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<GraphSymbol[]> {
  return distinct((await lookup.edges(await supertypeSites(lookup, symbols))).flatMap(({ target }) => target ?? []));
}

export async function constructorsOf(lookup: Lookup, type: GraphSymbol): Promise<GraphSymbol[]> {
  if (type.kind !== "class") return [];
  const symbols = (await lookup.file(type.path))?.symbols ?? [];
  return symbols.filter((symbol) => symbol.kind === "constructor" && ownerName(symbol) === type.qualifiedName);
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

async function dispatchHops(lookup: Lookup, sites: readonly Site[]): Promise<Hop[]> {
  return (await lookup.edges(sites)).flatMap(({ source, target }) =>
    target && !isType(target) ? { ...hopTo(target, source, "implements"), dispatch: true } : [],
  );
}

/** A class with no constructor of its own runs that of its base. */
async function inheritedConstruction(lookup: Lookup, sites: readonly Site[]): Promise<Hop[]> {
  const hops: Hop[] = [];
  for (const { source, target, path, line } of await lookup.edges(sites)) {
    if (source.kind !== "class" || target?.kind !== "class") continue;
    if ((await constructorsOf(lookup, source)).length > 0) continue;
    hops.push({ ...hopTo(source, target, "implements"), path, line });
  }
  return hops;
}

/** What else may run when the symbols are called, with no call written: overriding methods and constructors. */
export async function handoversFrom(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<Hop[]> {
  const classes = symbols.filter(({ kind }) => kind === "class");
  const hops = await dispatchHops(lookup, await subtypeSites(lookup, symbols.filter(mayBeOverridden)));
  for (const type of classes) {
    for (const maker of await constructorsOf(lookup, type)) hops.push(hopTo(type, maker, "defines"));
  }
  return [...hops, ...(await inheritedConstruction(lookup, await supertypeSites(lookup, classes)))];
}

/** The reverse of `handoversFrom`: what may be called to run the symbols. */
export async function handoversTo(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<Hop[]> {
  const members = symbols.filter((symbol) => !isType(symbol) && symbol.kind !== "constructor");
  const hops = await dispatchHops(lookup, await supertypeSites(lookup, members));
  for (const maker of symbols.filter(({ kind }) => kind === "constructor")) {
    const siblings = (await lookup.file(maker.path))?.symbols ?? [];
    const type = siblings.find(({ kind, qualifiedName }) => kind === "class" && qualifiedName === ownerName(maker));
    if (type) hops.push(hopTo(type, maker, "defines"));
  }
  const classes = symbols.filter(({ kind }) => kind === "class");
  return [...hops, ...(await inheritedConstruction(lookup, await subtypeSites(lookup, classes)))];
}
