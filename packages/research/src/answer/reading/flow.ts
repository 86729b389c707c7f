// The calls between the functions that a reader has, in the order in which they run:
//
//   POST /orders at src/app.py:9 -> place_order
//   place_order -> cart_total :14, send_receipt :17
//    cart_total -> add_tax :7
import { groupBy, memoize, someOf } from "@x/common";
import type { EntryPoint, GraphSymbol } from "@x/graph";
import { describeEntry } from "./route-requests";
import type { Use } from "./uses";

const listedCallees = 12;
const deepestIndent = 6;

const nameOf = ({ kind, path, qualifiedName }: GraphSymbol) => (kind === "file" ? path : qualifiedName);

function describeCall({ to, line, via, asValue, isCertain }: Use): string {
  const how = via ?? (asValue && "as a value");
  const marks = [how, !isCertain && "not certain"].filter(Boolean);
  return `${to.qualifiedName} :${line}${marks.length > 0 ? ` [${marks.join(", ")}]` : ""}`;
}

/**
 * Each chain starts at an entry point or at a function that none of the others calls, and goes depth first. The chain
 * that reaches the most comes first, since the list is cut from its end.
 */
export function describeFlow(calls: readonly Use[], entries: readonly EntryPoint[]): string[] {
  const callsFrom = groupBy(calls, ({ from }) => from.id);
  const entriesInto = groupBy(entries, ({ handler }) => handler?.id);
  const visited = new Set<number>();
  const lines: string[] = [];
  function visit(symbol: GraphSymbol, depth: number): void {
    if (visited.has(symbol.id)) return;
    visited.add(symbol.id);
    const indent = " ".repeat(Math.min(depth, deepestIndent));
    for (const entry of entriesInto.get(symbol.id) ?? [])
      lines.push(`${indent}${describeEntry(entry)} -> ${nameOf(symbol)}`);
    const firstCalls = [...groupBy(callsFrom.get(symbol.id) ?? [], ({ to }) => to.id).values()].flatMap((same) =>
      same.slice(0, 1),
    );
    if (firstCalls.length === 0) return;
    lines.push(`${indent}${nameOf(symbol)} -> ${someOf(firstCalls.map(describeCall), listedCallees)}`);
    for (const { to } of firstCalls) visit(to, depth + 1);
  }
  const called = new Set(calls.map(({ to }) => to.id));
  const all = [...calls.map(({ from }) => from), ...entries.flatMap(({ handler }) => handler ?? [])];
  const reachOf = memoize((root: number) => {
    const reached = new Set([root]);
    for (const id of reached) for (const { to } of callsFrom.get(id) ?? []) reached.add(to.id);
    return reached.size;
  });
  const roots = all.filter(({ id }) => !called.has(id)).sort((a, b) => reachOf(b.id) - reachOf(a.id));
  // The second pass reaches the functions that only call each other.
  for (const symbol of [...roots, ...all]) visit(symbol, 0);
  return lines;
}
