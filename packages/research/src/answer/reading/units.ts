// Finds functions, types and other named units, by the graph where a file has one and by its chunks where it has none.
import { escapePattern, groupBy, type SourceRange } from "@x/common";
import { formatLines, overlaps } from "../../document/spans";
import { outlineOf } from "../../navigation/definitions";
import { lengthOf, lineAt } from "./ranges";
import { preferOwn } from "./scope";
import type { ReadContext, Unit } from "./types";

/** A longer function is shown only around the line that was asked for. */
const longestAround = 90;
const linesAround = 20;
const searchedFiles = 12;

export const unitsOf = ({ snapshot }: ReadContext, path: string): Promise<Unit[]> => outlineOf(snapshot, path);

export const isFunction = ({ kind }: Pick<Unit, "kind">): boolean =>
  ["function", "method", "constructor"].includes(kind);

/** The units that hold a line, outermost first. */
export async function unitsAround(context: ReadContext, path: string, line: number): Promise<Unit[]> {
  const around = (await unitsOf(context, path)).filter((unit) => overlaps(unit, lineAt(path, line)));
  return around.sort((a, b) => lengthOf(b) - lengthOf(a));
}

/** The whole function that holds a line, or the lines near it if there is no short one. */
export async function rangeAround(context: ReadContext, path: string, line: number): Promise<SourceRange> {
  const short = (await unitsAround(context, path, line)).filter((unit) => lengthOf(unit) <= longestAround);
  const unit = short.find(isFunction) ?? short[0];
  return unit ?? { path, startLine: Math.max(1, line - linesAround), endLine: line + linesAround };
}

/** `Cart::save`, `Cart#save()` and Go's `(*Cart).save` are all `Cart.save`. */
const dotted = (name: string) =>
  name
    .replace(/::|#|->/g, ".")
    .replace(/\(\)$/, "")
    .replace(/\(\*?(\w+)\)\./, "$1.");
export const lastName = (name: string): string => dotted(name).split(".").at(-1) ?? name;
export const ownerName = (name: string): string | undefined => dotted(name).split(".").at(-2);
export const isMemberOf = (unit: Unit, type: string): boolean =>
  unit.qualifiedName.split(".").slice(0, -1).includes(type);
const isNamed = (unit: Unit, name: string): boolean => `.${unit.qualifiedName}`.endsWith(`.${dotted(name)}`);

export async function unitsNamedIn(context: ReadContext, path: string, name: string): Promise<Unit[]> {
  const units = await unitsOf(context, path);
  const exact = units.filter((unit) => isNamed(unit, name));
  return exact.length > 0 ? exact : units.filter((unit) => unit.name === lastName(name));
}

/** The definitions of a name. A qualifier that matches nothing, such as a variable's name, is ignored. */
export async function unitsNamed(context: ReadContext, name: string): Promise<Unit[]> {
  const { snapshot, scope } = context;
  for (const spelling of new Set([dotted(name), dotted(name).split(".").slice(-2).join("."), lastName(name)])) {
    const symbols = preferOwn(scope, await snapshot.graph.find(spelling)).filter(({ kind }) => kind !== "file");
    const bodies = symbols.filter(({ declarationOnly }) => !declarationOnly);
    if (symbols.length > 0) return bodies.length > 0 ? bodies : symbols;
  }
  const holders = (await snapshot.search.filesWith([lastName(name)])).map((path) => ({ path }));
  const units: Unit[] = [];
  for (const { path } of preferOwn(scope, holders).slice(0, searchedFiles)) {
    units.push(...(await unitsNamedIn(context, path, name)));
  }
  return units;
}

export const wholeWord = (name: string): string => `\\b${escapePattern(name)}\\b`;

export const labelOf = (unit: SourceRange & { qualifiedName?: string }): string =>
  `${unit.qualifiedName ?? "lines"} ${formatLines(unit)}`;

/** One line for each file: `src/tax.py: add_tax 4-6, TAX_RATE 1`. */
export const listUnits = (units: readonly (SourceRange & { qualifiedName?: string })[]): string[] =>
  [...groupBy(units, ({ path }) => path)].map(
    ([path, inFile]) => `${path}: ${[...new Set(inFile.map(labelOf))].join(", ")}`,
  );
