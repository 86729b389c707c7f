/**
 * The edge sources that `path` and `impact` walk. Besides written edges they follow dispatch, from a method to its
 * overrides, with one exception. Say that `Gate` and `Hatch` both override `Door.open`, and `Gate.open` calls
 * `super.open()`. That call is exact: it runs `Door.open` and never `Hatch.open`. So an exact call and a dispatch must
 * not follow one another, and a symbol that is reached by the one is "restricted" from leaving by the other.
 */
import type { ResolvedEdge } from "../resolved";
import type { GraphSymbol, Hop } from "../types";
import type { EdgeSource, Step } from "../walk/trace";
import { dispatchEdgesFrom, dispatchEdgesTo } from "./hierarchy";
import { hopsFrom, hopsTo } from "./hops";
import type { Lookup } from "./lookup";
import { distinct, isRoutine } from "./symbols";

/**
 * A symbol in one of two states, as a number so that a walk can key its maps by it. A symbol's id is its plain node,
 * and `restricted` gives the other.
 */
type WalkNode = number;

const restricted = ({ id }: GraphSymbol): WalkNode => -id;

export const symbolIdOf = (node: WalkNode): number => Math.abs(node);

export interface WalkStep extends Step<WalkNode> {
  hop: Hop;
}

export const symbolsAt = (lookup: Lookup, nodes: Iterable<WalkNode>): GraphSymbol[] =>
  distinct(lookup.symbols([...nodes].map(symbolIdOf)));

/** Tells in which state each symbol of a level was reached. Where it was reached in both, the plain one counts. */
function statesOf(level: readonly WalkNode[]) {
  const nodes = new Set(level);
  const isPlain = ({ id }: GraphSymbol) => nodes.has(id);
  return { isPlain, nodeOf: (symbol: GraphSymbol) => (isPlain(symbol) ? symbol.id : restricted(symbol)) };
}

/** From each symbol to what it may run. */
export function downstream(lookup: Lookup, follows: (edge: ResolvedEdge) => boolean): EdgeSource<WalkNode, WalkStep> {
  return {
    async *neighbours(nodes) {
      const { isPlain, nodeOf } = statesOf(nodes);
      const symbols = symbolsAt(lookup, nodes);
      for await (const batch of hopsFrom(lookup, symbols, follows)) {
        for (const { hop, edge } of batch) {
          if (hop.kind === "references" && !isRoutine(hop.to)) continue;
          yield { from: nodeOf(hop.from), to: edge.exact ? restricted(hop.to) : hop.to.id, hop };
        }
      }
      for (const hop of await dispatchEdgesFrom(lookup, symbols)) {
        if (!hop.dispatch || isPlain(hop.from)) yield { from: nodeOf(hop.from), to: hop.to.id, hop };
      }
    },
  };
}

/** From each symbol to what uses it. The walk goes on only from the symbols that pass `spreads`. */
export function upstream(
  lookup: Lookup,
  follows: (edge: ResolvedEdge) => boolean,
  spreads: (symbol: GraphSymbol) => boolean = () => true,
): EdgeSource<WalkNode, WalkStep> {
  return {
    async *neighbours(nodes) {
      const { isPlain, nodeOf } = statesOf(nodes);
      const symbols = symbolsAt(lookup, nodes).filter(spreads);
      for (const hop of await dispatchEdgesTo(lookup, symbols)) {
        yield { from: nodeOf(hop.to), to: hop.dispatch ? restricted(hop.from) : hop.from.id, hop };
      }
      for await (const batch of hopsTo(lookup, symbols, follows)) {
        for (const { hop, edge } of batch) {
          if (!edge.exact || isPlain(hop.to)) yield { from: nodeOf(hop.to), to: hop.from.id, hop };
        }
      }
    },
  };
}
