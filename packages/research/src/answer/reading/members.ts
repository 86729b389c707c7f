// `Type.name`, where the type exists but does not itself define that member.
import type { GraphSymbol } from "@x/graph";
import { preferOwn } from "./scope";
import type { ReadContext, Unit } from "./types";
import { isFunction, isMemberOf, ownerName } from "./units";

const mostLevels = 6;

/** The types that a qualified name points at, if none of its namesakes is theirs. A variable's name gives none. */
export async function typesLacking(context: ReadContext, name: string, namesakes: readonly Unit[]) {
  const owner = ownerName(name);
  if (!owner || namesakes.some((unit) => isMemberOf(unit, owner))) return [];
  return preferOwn(context.scope, await context.snapshot.graph.find(owner)).filter(
    (symbol) => !isFunction(symbol) && !["file", "module", "variable", "field"].includes(symbol.kind),
  );
}

/** Those of the namesakes that belong to the nearest supertypes that have one. */
export async function inheritedBy(
  { snapshot }: ReadContext,
  types: readonly GraphSymbol[],
  namesakes: readonly Unit[],
): Promise<Unit[]> {
  let level = types;
  for (let depth = 0; depth < mostLevels && level.length > 0; depth++) {
    level = (await snapshot.graph.neighbours(level, { direction: "out", kinds: ["implements"] })).map(({ to }) => to);
    const found = namesakes.filter((unit) => level.some((base) => isMemberOf(unit, base.name)));
    if (found.length > 0) return found;
  }
  return [];
}
