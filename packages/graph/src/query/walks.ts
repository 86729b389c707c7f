import type { ResolvedEdge } from "../resolved";
import type { GraphSymbol, Hop } from "../types";
import type { EdgeSource, Step } from "../walk/trace";
import { handoversFrom, handoversTo } from "./hierarchy";
import { hopsFrom, hopsTo } from "./hops";
import type { Lookup } from "./lookup";
import { distinct, isRoutine } from "./symbols";

/**
 * A node of a walk is a symbol's id. It is negated where a call such as `super.open()` and a dispatch must not
 * follow one another, since that call runs one body only.
 */
export interface WalkStep extends Step<number> {
  hop: Hop;
}

export const symbolsAt = (lookup: Lookup, nodes: Iterable<number>): GraphSymbol[] =>
  distinct(lookup.symbols([...nodes].map(Math.abs)));

const nodeFor = (level: ReadonlySet<number>, { id }: GraphSymbol) => (level.has(id) ? id : -id);

/** From each symbol to what it may run. */
export function downstream(lookup: Lookup, follows: (edge: ResolvedEdge) => boolean): EdgeSource<number, WalkStep> {
  return {
    async *neighbours(nodes) {
      const level = new Set(nodes);
      const symbols = symbolsAt(lookup, nodes);
      for await (const batch of hopsFrom(lookup, symbols, follows)) {
        for (const { hop, edge } of batch) {
          if (hop.kind === "references" && !isRoutine(hop.to)) continue;
          yield { from: nodeFor(level, hop.from), to: edge.exact ? -hop.to.id : hop.to.id, hop };
        }
      }
      for (const hop of await handoversFrom(lookup, symbols)) {
        if (!hop.dispatch || level.has(hop.from.id)) yield { from: nodeFor(level, hop.from), to: hop.to.id, hop };
      }
    },
  };
}

/** From each symbol to what uses it. The walk goes on only from the symbols that pass `spreads`. */
export function upstream(
  lookup: Lookup,
  follows: (edge: ResolvedEdge) => boolean,
  spreads: (symbol: GraphSymbol) => boolean = () => true,
): EdgeSource<number, WalkStep> {
  return {
    async *neighbours(nodes) {
      const level = new Set(nodes);
      const symbols = symbolsAt(lookup, nodes).filter(spreads);
      for (const hop of await handoversTo(lookup, symbols)) {
        yield { from: nodeFor(level, hop.to), to: hop.dispatch ? -hop.from.id : hop.from.id, hop };
      }
      for await (const batch of hopsTo(lookup, symbols, follows)) {
        for (const { hop, edge } of batch) {
          if (!edge.exact || level.has(hop.to.id)) yield { from: nodeFor(level, hop.to), to: hop.from.id, hop };
        }
      }
    },
  };
}
