/**
 * The edge sources that `path` and `impact` walk. Besides written edges they follow dispatch, from a method to its
 * overrides, with one exception. Say that `Gate` and `Hatch` both override `Door.open`, and `Gate.open` calls
 * `super.open()`. That call is exact: it runs `Door.open` and never `Hatch.open`. So an exact call and a dispatch must
 * not follow one another, and a symbol that is reached by the one is "restricted" from leaving by the other.
 *
 * Each level asks for its written edges and its dispatch edges at once, so that the store gets them as one statement.
 */
import type { ResolvedEdge } from "../resolved";
import type { EdgeKind, GraphSymbol, Hop } from "../types";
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
export function downstream(
  lookup: Lookup,
  kinds: readonly EdgeKind[],
  writtenHops = hopsFrom,
): EdgeSource<WalkNode, WalkStep> {
  return {
    async neighbours(nodes) {
      const { isPlain, nodeOf } = statesOf(nodes);
      const symbols = symbolsAt(lookup, nodes);
      const [written, dispatched] = await Promise.all([
        writtenHops(lookup, symbols, kinds),
        dispatchEdgesFrom(lookup, symbols),
      ]);
      const steps: WalkStep[] = [];
      for (const { hop, edge } of written) {
        if (hop.kind === "references" && !isRoutine(hop.to)) continue;
        steps.push({ from: nodeOf(hop.from), to: edge.exact ? restricted(hop.to) : hop.to.id, hop });
      }
      for (const hop of dispatched) {
        if (!hop.dispatch || isPlain(hop.from)) steps.push({ from: nodeOf(hop.from), to: hop.to.id, hop });
      }
      return steps;
    },
  };
}

/** From each symbol to what uses it, by the edges that pass `follows`. It goes on only from the symbols that pass `spreads`. */
export function upstream(
  lookup: Lookup,
  kinds: readonly EdgeKind[],
  follows: (edge: ResolvedEdge) => boolean = () => true,
  spreads: (symbol: GraphSymbol) => boolean = () => true,
): EdgeSource<WalkNode, WalkStep> {
  return {
    async *neighbours(nodes) {
      const { isPlain, nodeOf } = statesOf(nodes);
      const symbols = symbolsAt(lookup, nodes).filter(spreads);
      const [dispatched, written] = await Promise.all([
        dispatchEdgesTo(lookup, symbols),
        hopsTo(lookup, symbols, kinds),
      ]);
      for (const hop of dispatched) {
        yield { from: nodeOf(hop.to), to: hop.dispatch ? restricted(hop.from) : hop.from.id, hop };
      }
      for await (const page of written) {
        for (const { hop, edge } of page) {
          if (follows(edge) && (!edge.exact || isPlain(hop.to))) yield { from: nodeOf(hop.to), to: hop.from.id, hop };
        }
      }
    },
  };
}
