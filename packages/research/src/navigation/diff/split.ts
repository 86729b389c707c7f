// Some things are declared several times: a function with overload signatures or a prototype, and a field that each
// member of a union type has. When a diff renames only one of those declarations, every use still finds another, so
// comparing what the uses mean shows nothing. The compiler objects all the same.
import { groupBy } from "@x/common";
import type { GraphSymbol, GraphView } from "@x/graph";
import { profileOf } from "@x/graph/internal";

/** Whether declarations that share a qualified name describe one thing, unlike the overloads of Java. */
function areOneThing(namesakes: readonly GraphSymbol[], language: string): boolean {
  if (namesakes.every(({ kind }) => kind === "field")) return true;
  if (!namesakes.some(({ declarationOnly }) => declarationOnly)) return false;
  return namesakes.every(({ kind }) => kind === "function") || profileOf(language)?.overloads === "signatures";
}

/** Compares the two outlines of a file, and gives the declarations that remain of each thing that has lost one. */
export function splitDeclarations(old: readonly GraphSymbol[], present: readonly GraphSymbol[], language: string) {
  const [before, after] = [old, present].map((outline) => groupBy(outline, ({ qualifiedName }) => qualifiedName));
  const newKinds = new Set(present.filter(({ qualifiedName }) => !before?.has(qualifiedName)).map(({ kind }) => kind));
  const bodies = (symbols: readonly GraphSymbol[]) => symbols.filter(({ declarationOnly }) => !declarationOnly).length;
  return [...(before ?? [])].flatMap(([name, namesakes]) => {
    const left = after?.get(name) ?? [];
    if (left.length === 0 || left.length >= namesakes.length || !areOneThing(namesakes, language)) return [];
    // Dropping one signature of a function is harmless in itself, and its calls are judged by their arguments.
    const lostBody = bodies(left) < bodies(namesakes);
    return lostBody || left.some(({ kind }) => newKinds.has(kind)) ? [{ left, lostBody }] : [];
  });
}

export type Split = ReturnType<typeof splitDeclarations>[number];

/** The places that a split may break: the signatures that remain, and the uses of what has lost a body or a field. */
export async function placesAround(graph: GraphView, { left, lostBody }: Split) {
  const signatures = left.filter(({ kind }) => kind !== "field");
  if (!lostBody && signatures.length > 0) return signatures;
  const { edges, coverage } = await graph.references(left, { maxGaps: Number.POSITIVE_INFINITY });
  return [...signatures, ...edges, ...coverage.gaps];
}
