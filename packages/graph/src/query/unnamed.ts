/** Finds the uses that do not name a symbol: by the language itself, by code outside the repository, and by shape. */
import { groupBy } from "@x/common";
import type { ResolvedEdge } from "../resolved";
import { keyOf } from "../store/keys";
import { useKinds } from "../store/summary";
import type { CoverageGap, EntryPoint, GraphSymbol } from "../types";
import { gapOf } from "./gaps";
import { idsOf, type Lookup, sitesIn } from "./lookup";
import { addsNothingToRoute } from "./route-handlers";
import { ownerIn } from "./subjects";
import { isTest, isType, ownerName } from "./symbols";

/** A language with no resolver has no rules by which to prove anything, so each of its symbols is a gap. */
export const unresolvedLanguageGaps = (lookup: Lookup, symbols: readonly GraphSymbol[]): CoverageGap[] =>
  symbols
    .filter((symbol) => !lookup.profileOf(symbol))
    .map((symbol) => ({ ...gapOf(symbol, "no-graph"), by: "its language is matched by names alone" }));

/** The symbols that the language or its standard library runs without naming them, such as operators. */
export async function implicitGaps(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<CoverageGap[]> {
  const gaps = unresolvedLanguageGaps(lookup, symbols);
  for (const symbol of symbols) {
    const rule = lookup
      .profileOf(symbol)
      ?.unnamedUses?.find(({ kind, name }) => kind === symbol.kind && name.test(symbol.name));
    if (!rule || (rule.whenUnused && (await isUsed(lookup, symbol)))) continue;
    gaps.push({ ...gapOf(symbol, rule.cause ?? "implicit"), by: rule.by });
  }
  return gaps;
}

/** Whether the repository uses a method or may do so, directly or through an interface of its own. */
async function isUsed(lookup: Lookup, { id, name, path, declarationOnly }: GraphSymbol): Promise<boolean> {
  const implemented = (await lookup.file(path))?.edges.some(
    ({ kind, source }) => kind === "implements" && source === id,
  );
  return (
    !!(declarationOnly || implemented) ||
    (await lookup.store.countUsers([id])).size > 0 ||
    (await lookup.store.pathsWith([keyOf.candidate(id), keyOf.doubt(name)])).length > 0
  );
}

/**
 * The symbols that override a member of an outside type, or that carry an outside annotation. A mark that only makes a
 * function a test is no gap, as its one caller is known: it is returned as `testMark`. Nor is what adds nothing to `routes`.
 */
export async function outsideGaps(lookup: Lookup, symbols: readonly GraphSymbol[], routes: readonly EntryPoint[] = []) {
  const handlers = new Set(routes.map(({ handler }) => handler?.id));
  const ids = new Set(idsOf(symbols));
  const sites = sitesIn(
    await lookup.filesOf(symbols),
    ({ state, kind, source, via }) =>
      state === "external" && !via && (kind === "implements" || kind === "references") && ids.has(source),
  );
  const gaps: CoverageGap[] = [];
  let testMark: string | undefined;
  for (const { edge } of sites) {
    const symbol = lookup.symbol(edge.source);
    // Code that is handed a subtype calls its methods, which have edges of their own, and cannot name the type.
    if (!symbol || (edge.kind === "implements" && isType(symbol))) continue;
    if (handlers.has(symbol.id) && addsNothingToRoute(edge, symbol)) continue;
    if (edge.kind === "references" && isTest(symbol) && lookup.profileOf(symbol)?.testMarks?.test(edge.name)) {
      testMark ??= edge.name;
      continue;
    }
    const relation = edge.kind === "references" ? "is marked with" : edge.doubt ? "may implement" : "implements";
    gaps.push({ ...gapOf(symbol, "outside"), by: `it ${relation} ${edge.name || "an outside type"}` });
  }
  return { gaps, testMark };
}

/** Where an object need only have the right shape: the uses of an interface's member that has a method's name. */
export async function shapeGaps(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  isRelevant: (edge: ResolvedEdge) => boolean,
): Promise<CoverageGap[]> {
  const methods = symbols.filter(
    (symbol) => symbol.kind === "method" && !symbol.declarationOnly && lookup.profileOf(symbol)?.fitsByShape,
  );
  const known = new Set(idsOf(symbols));
  const namesakes = await lookup.symbolsNamed(methods.map(({ name }) => name));
  const members = namesakes.filter(
    (one) => (one.declarationOnly || one.kind === "field") && !known.has(one.id) && lookup.profileOf(one)?.fitsByShape,
  );
  const files = new Map((await lookup.filesOf(members)).map((file) => [file.path, file]));
  const contracts = new Set<number>();
  for (const member of members) {
    const file = files.get(member.path);
    const owner = file && ownerIn(file, member);
    if (owner?.kind === "interface" || owner?.kind === "type") contracts.add(member.id);
  }
  const sites = (await lookup.sitesTo(contracts, useKinds)).filter(
    ({ edge }) => contracts.has(edge.target ?? 0) && isRelevant(edge),
  );
  return sites.map(({ file: { path }, edge }) => ({
    ...gapOf({ path, ...edge }, "shape"),
    by: lookup.symbol(edge.target)?.qualifiedName,
  }));
}

/**
 * The classes and objects that have every method of an interface, or of a method's interface, and do not name it.
 * `family` holds the symbols asked about and their known implementations.
 */
export async function lookalikeGaps(lookup: Lookup, family: readonly GraphSymbol[]): Promise<CoverageGap[]> {
  const known = new Set(idsOf(family));
  const gaps: CoverageGap[] = [];
  for (const symbol of family) {
    const file = lookup.profileOf(symbol)?.fitsByShape ? await lookup.file(symbol.path) : undefined;
    const contract = file && (isType(symbol) ? symbol : ownerIn(file, symbol));
    if (!file || (contract?.kind !== "interface" && contract?.kind !== "type")) continue;
    const declared = file.symbols.filter(
      (member) => member.kind === "method" && ownerIn(file, member)?.id === contract.id,
    );
    const names = new Set(declared.map(({ name }) => name));
    const bodies = (await lookup.symbolsNamed([...names])).filter(
      (method) => method.kind === "method" && !method.declarationOnly && lookup.profileOf(method)?.fitsByShape,
    );
    for (const methods of groupBy(bodies, (method) => `${method.path} ${ownerName(method)}`).values()) {
      const [first] = methods;
      if (!first || new Set(methods.map(({ name }) => name)).size < names.size) continue;
      const home = await lookup.file(first.path);
      const found = isType(symbol)
        ? ((home && ownerIn(home, first)) ?? first)
        : methods.find(({ name }) => name === symbol.name);
      if (found && !known.has(found.id)) gaps.push({ ...gapOf(found, "shape"), by: contract.qualifiedName });
    }
  }
  return gaps;
}
