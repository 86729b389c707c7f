/** Answers what a change to some symbols may affect, by walking up through their users. */
import type { ResolvedEdge } from "../resolved";
import type {
  Dependent,
  EdgeKind,
  EntryPoint,
  GapLimit,
  GraphSymbol,
  ImpactAnswer,
  SymbolQuery,
  WalkLimits,
} from "../types";
import { trace } from "../walk/trace";
import { possibleUsesOf } from "./coverage";
import { entryPoints } from "./entry-points";
import { coverageOf } from "./gaps";
import { bodiesOf, membersOf } from "./hierarchy";
import { idsOf, type Lookup } from "./lookup";
import { fileGaps } from "./occurrences";
import { symbolsOf } from "./spelling";
import { distinct, encloses, isTest, isType } from "./symbols";
import { symbolsAt, upstream } from "./walks";

/** Adds the members of each type, module or file, since a change to one of those may be a change to any of them. */
async function withMembers(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<GraphSymbol[]> {
  const owners = symbols.filter((symbol) => isType(symbol) || symbol.kind === "file" || symbol.kind === "module");
  const files = await lookup.filesOf(owners);
  const members = files.flatMap((file) =>
    file.symbols.filter((inner) => owners.some((outer) => encloses(outer, inner))),
  );
  members.push(...(await membersOf(lookup, owners)).map(({ to }) => to));
  return distinct([...symbols, ...members]);
}

/**
 * Tells the edges that only register a handler, from which a walk must not climb. The code that registers a route or a
 * job does not run it. A function that adds a listener may rely on it, but a class that declares a callback does not.
 */
function registrationTest(lookup: Lookup, entries: readonly EntryPoint[]) {
  const handlersOf = (chosen: readonly EntryPoint[]) => new Set(chosen.map(({ handler }) => handler?.id));
  const [all, notListeners] = [handlersOf(entries), handlersOf(entries.filter(({ kind }) => kind !== "listener"))];
  return ({ kind, source, target = 0, via, asValue }: ResolvedEdge) =>
    kind === "references" &&
    !!(via && asValue) &&
    (lookup.symbol(source)?.kind === "class" ? all : notListeners).has(target);
}

export async function impact(
  lookup: Lookup,
  query: SymbolQuery,
  { maxDepth = 12, maxNodes = 2000, signal, maxGaps }: WalkLimits & GapLimit = {},
): Promise<ImpactAnswer> {
  const symbols = await bodiesOf(lookup, await symbolsOf(lookup, query));
  const seeds = typeof query === "string" ? await withMembers(lookup, symbols) : symbols;
  const changed = new Set(idsOf(seeds));
  const changedFiles = new Set(idsOf(seeds.filter(({ kind }) => kind === "file")));
  const entries = await entryPoints(lookup);
  const onlyRegisters = registrationTest(lookup, entries);
  // Importing a name does not depend on what it does, and an override does not depend on its siblings.
  const follows = (edge: ResolvedEdge) => {
    const { kind, target = 0 } = edge;
    if (onlyRegisters(edge)) return false;
    if (kind === "imports" || kind === "reexports") return changedFiles.has(target);
    if (kind === "implements") return changed.has(target);
    // A class that is reached through its constructor matters to those who make one, not to all who name it.
    return (
      kind === "calls" || (kind === "references" && (changed.has(target) || lookup.symbol(target)?.kind !== "class"))
    );
  };
  const spreads = ({ id, kind }: GraphSymbol) => changed.has(id) || (kind !== "file" && kind !== "module");
  const limits = { maxDepth, maxNodes: maxNodes + changed.size, signal };
  const kinds: EdgeKind[] = ["calls", "references", "implements"];
  if (changedFiles.size > 0) kinds.push("imports", "reexports");
  const { nodes, stop } = await trace(upstream(lookup, kinds, follows, spreads), { from: [...changed], ...limits });

  const found = new Map<number, Dependent>();
  for (const { depth, via } of nodes.values()) {
    const symbol = via?.hop.from;
    if (symbol && !changed.has(symbol.id) && !found.has(symbol.id))
      found.set(symbol.id, { symbol, depth, hop: via.hop });
  }
  const addsDependent = (edge: ResolvedEdge) => !nodes.has(edge.source) && follows(edge);
  const reached = symbolsAt(lookup, nodes.keys()).filter(spreads);
  const relevance = {
    edge: addsDependent,
    unnamed: reached.filter((symbol) => changed.has(symbol.id) || !isTest(symbol)),
    // A dependent that a framework calls is listed already, and its caller is no part of the repository.
    outside: reached.filter((symbol) => changed.has(symbol.id) || symbol.declarationOnly),
  };
  const doubts = await possibleUsesOf(lookup, reached, relevance, maxGaps);
  const files = seeds.filter(({ kind }) => kind === "file").map(({ path }) => path);
  const gaps = [...doubts.gaps, ...(await fileGaps(lookup, files, () => true))];
  const all = [...found.values()];
  return {
    symbols,
    dependents: all.filter(({ symbol }) => !isTest(symbol)),
    tests: all.filter(({ symbol }) => isTest(symbol)),
    entryPoints: entries.filter(
      ({ handler }) => handler && !isTest(handler) && (changed.has(handler.id) || found.has(handler.id)),
    ),
    stop,
    coverage: {
      ...coverageOf(gaps, stop === "exhausted" ? doubts.stop : stop),
      ...(doubts.testMark && { testMark: doubts.testMark }),
    },
  };
}
