// What some code uses and what uses it, by the graph. The flow and the leads of a reading are both made from this.
import { groupBy, memoize, type SourceRange } from "@x/common";
import type { GraphEdge, GraphSymbol, Hop } from "@x/graph";
import { containsLine } from "../../document/spans";
import type { ReadContext } from "./types";

/** One symbol naming another. */
export interface Use extends Pick<GraphEdge, "kind" | "line" | "asValue" | "via"> {
  from: GraphSymbol;
  to: GraphSymbol;
  /** False if `to` is only one of the things that the name may mean. */
  isCertain: boolean;
}

/** A name that may mean more things than this says too little. */
const mostCandidates = 2;
/** On a receiver of unknown type, a name such as `select` or `get` more likely belongs to a library. */
const severalWords = /[a-z](_[a-z]|[A-Z])/;
const mostImplementations = 4;
/** The users of a symbol are counted up to about this many. */
const countedUsers = 24;

export const isCall = ({ kind, asValue, via }: Pick<Use, "kind" | "asValue" | "via">): boolean =>
  kind === "calls" || asValue === true || via !== undefined;

export function openUses({ snapshot: { graph }, scope }: ReadContext) {
  const isOwn = ({ path, test }: GraphSymbol) => scope.files.has(path) && !scope.asideAs(path) && !test;
  const hopsInto = (symbol: GraphSymbol, kinds: Hop["kind"][]) =>
    graph.neighbours([symbol], { direction: "in", kinds, limit: countedUsers });

  const basesOf = async (symbol: GraphSymbol) =>
    symbol.kind === "method"
      ? (await graph.neighbours([symbol], { direction: "out", kinds: ["implements"] })).map(({ to }) => to)
      : [];
  const overridesOf = memoize(async (_id: number, symbol: GraphSymbol) =>
    (await hopsInto(symbol, ["implements"])).map(({ from }) => from).filter(isOwn),
  );

  /** A call of a method is taken to reach its few overrides too, and only those if it has no body. */
  async function targetsOf({ name, target, candidates = [] }: GraphEdge): Promise<GraphSymbol[]> {
    if (!target) return candidates.length <= mostCandidates && severalWords.test(name) ? candidates : [];
    if (!target.declarationOnly && target.kind !== "method") return [target];
    const bodies = await overridesOf(target.id, target);
    if (bodies.length === 0 || bodies.length > mostImplementations) return [target];
    return target.declarationOnly ? bodies : [target, ...bodies];
  }

  /** The uses of the project's own symbols that are written in some lines, in order. */
  async function usesIn(ranges: readonly SourceRange[]): Promise<Use[]> {
    const uses: Use[] = [];
    for (const [at, range] of ranges.entries()) {
      const isRepeated = (edge: GraphEdge) => ranges.slice(0, at).some((earlier) => containsLine(earlier, edge));
      for (const edge of await graph.edgesIn(range)) {
        const { kind, line, asValue, via, source: from } = edge;
        if (kind === "imports" || kind === "reexports" || kind === "defines" || isRepeated(edge)) continue;
        const targets = await targetsOf(edge);
        for (const to of targets) {
          const isCertain = edge.state === "resolved" && (targets.length === 1 || to.id === edge.target?.id);
          // A decorator is handed the function below it, which is no use of that function by the code around it.
          const isDecorated = asValue && containsLine(to, edge) && line < to.line;
          if (to.kind !== "file" && to.id !== from.id && isOwn(to) && !isDecorated)
            uses.push({ from, to, kind, line, asValue, via, isCertain });
        }
      }
    }
    return uses;
  }

  /** The resolved uses of a symbol in the project's own code, with those of the methods that it implements. */
  const findUsers = memoize(async (_id: number, symbol: GraphSymbol): Promise<Hop[]> => {
    const hops: Hop[] = [];
    for (const each of [symbol, ...(await basesOf(symbol))])
      hops.push(...(await hopsInto(each, ["calls", "references"])));
    return hops.filter(({ from }) => from.id !== symbol.id && isOwn(from));
  });

  /** The uses, with each use of a method followed by its overrides among some symbols, however many others it has. */
  async function withOverrides(uses: readonly Use[], symbols: readonly GraphSymbol[]): Promise<Use[]> {
    const pairs: { base: number; to: GraphSymbol }[] = [];
    for (const to of symbols) pairs.push(...(await basesOf(to)).map(({ id }) => ({ base: id, to })));
    const overrides = groupBy(pairs, ({ base }) => base);
    return uses.flatMap((use) => [
      use,
      ...(overrides.get(use.to.id) ?? [])
        .filter(({ to }) => to.id !== use.from.id)
        .map(({ to }) => ({ ...use, to, isCertain: false })),
    ]);
  }

  return { usesIn, withOverrides, usersOf: (symbol: GraphSymbol) => findUsers(symbol.id, symbol) };
}

export type Uses = ReturnType<typeof openUses>;
