/** Small tests and orderings of symbols. */
import { compareText } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { ResolvedFile } from "../resolved";
import type { GraphSymbol, SymbolKind } from "../types";

const typeKinds: readonly SymbolKind[] = ["class", "interface", "type", "enum"];
const routineKinds: readonly SymbolKind[] = ["function", "method", "constructor", "macro"];

export const isType = ({ kind }: GraphSymbol) => typeKinds.includes(kind);
export const isRoutine = ({ kind }: GraphSymbol) => routineKinds.includes(kind);
export const isTest = (symbol: GraphSymbol) => symbol.test === true || roleOf(symbol.path) === "test";

export const byPlace = (a: { path: string; line: number }, b: { path: string; line: number }) =>
  compareText(a.path, b.path) || a.line - b.line;

export const distinct = (symbols: readonly GraphSymbol[]) => [
  ...new Map(symbols.map((symbol) => [symbol.id, symbol])).values(),
];

/** `Door` for `Door.open`, and nothing for a symbol at the top level. */
export const ownerName = ({ name, qualifiedName }: GraphSymbol) => qualifiedName.slice(0, -name.length - 1);

export function encloses(outer: GraphSymbol, inner: GraphSymbol): boolean {
  if (outer.path !== inner.path) return false;
  if (outer.id === inner.id || outer.kind === "file") return true;
  const isWithin = outer.startLine <= inner.startLine && inner.endLine <= outer.endLine;
  return isWithin && inner.qualifiedName.startsWith(`${outer.qualifiedName}.`);
}

/** The symbols that overlap some lines, outermost first, without the file's own. */
export const overlapping = (file: ResolvedFile | undefined, first: number, last: number): GraphSymbol[] =>
  (file?.symbols ?? [])
    .filter(({ kind, startLine, endLine }) => kind !== "file" && startLine <= last && endLine >= first)
    .sort((a, b) => a.startLine - b.startLine || b.endLine - a.endLine);

/** Source before tests, bodies before declarations, and code before data. */
export function ranked(symbols: readonly GraphSymbol[]): GraphSymbol[] {
  const cost = (symbol: GraphSymbol) =>
    (symbol.test || roleOf(symbol.path) !== "source" ? 4 : 0) +
    (isType(symbol) || isRoutine(symbol) ? 0 : 2) +
    (symbol.declarationOnly ? 1 : 0);
  return symbols
    .map((symbol) => ({ symbol, cost: cost(symbol) }))
    .sort((a, b) => a.cost - b.cost || byPlace(a.symbol, b.symbol))
    .map(({ symbol }) => symbol);
}
