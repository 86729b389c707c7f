/**
 * Finds constants as Ruby does: in the classes that are written around the name, then in the ancestors of the innermost,
 * and then at the top level. Every file is taken to be loaded, which is what an autoloader brings about.
 */
import type { Declaration, Outline } from "../../facts/model";
import { fewNamesakes, ownOrClosest } from "../../resolve/namesakes";
import { narrowed } from "../../resolve/overloads";
import { baseNameOf } from "../../resolve/paths";
import { external, type ModuleValue, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { ancestorsOf, relatedTo } from "./ancestors";
import { coreClasses } from "./library";
import {
  featuresScope,
  gemKey,
  gemsScope,
  impliedScope,
  isNamespace,
  nestingOf,
  pathIn,
  scopeOfPath,
  topScope,
} from "./scopes";

const isNamedAfter = ({ name, file }: Declaration) =>
  baseNameOf(file.path).replaceAll("_", "") === `${name.toLowerCase()}.rb`;

/** Of the statements that open a class, those that may stand for it: by convention, in a file of its name. */
function mainParts(world: World, namesakes: readonly Declaration[]): readonly Declaration[] {
  const find = () => narrowed(narrowed(namesakes.filter(isNamespace), isNamedAfter), ({ bases }) => bases.length > 0);
  return namesakes.length > fewNamesakes ? world.cached(namesakes, "main parts", find, []) : find();
}

/** A `module Rails` in an application adds to the gem's module, and does not define it. */
function belongsToGem({ catalogue }: World, name: string): boolean {
  return catalogue
    .get(gemsScope, gemKey(name))
    .some((gem) => catalogue.get(featuresScope, `${gem.name}.rb`).length === 0);
}

function constantIn(world: World, scope: string, name: string, file: Outline): Value | undefined {
  if (scope === topScope && coreClasses.has(name)) return external(name);
  const found = world.catalogue.get(scope, name);
  const [declaration] = ownOrClosest(mainParts(world, found), file);
  if (declaration?.kind === "module" && scope === topScope && belongsToGem(world, name)) return external(name);
  if (declaration) return { is: "type", declaration, args: [] };
  const declarations = ownOrClosest(
    found.filter(({ kind }) => kind === "variable"),
    file,
  );
  if (declarations.length > 0) return { is: "declared", declarations, receiver: undefined, bindings: undefined };
  // A module that nothing declares goes by its full path, under which its own constants are found.
  const path = pathIn(scope, name);
  return world.catalogue.nearest(impliedScope, path, file.path, 1).length > 0 ? external(path) : undefined;
}

function firstIn(world: World, scopes: readonly string[], name: string, file: Outline): Value | undefined {
  for (const scope of scopes) {
    const found = constantIn(world, scope, name, file);
    if (found) return found;
  }
  return undefined;
}

const inheritedScopes = (world: World, scope: string) => ancestorsOf(world, scope).map((ancestor) => ancestor.scope);

/** `Owner::Name`. */
export function findConstantOf(world: World, scope: string, name: string, file: Outline): Value {
  const found = constantIn(world, scope, name, file) ?? firstIn(world, inheritedScopes(world, scope), name, file);
  return found ?? external(pathIn(scope, name));
}

/** A bare `Name`. `start` holds the class in which it is written, and the `ConstantLookup` as its path. */
export function findConstant(world: World, start: ModuleValue, name: string, file: Outline): Value {
  const context = start.path === "@superclass" ? start.declaration?.parent : start.declaration;
  const nesting = start.path === "@top" ? [] : nestingOf(context);
  const [innermost] = nesting;
  const inherited = () => {
    if (!innermost) return [];
    if (start.path !== "@mixin") return inheritedScopes(world, innermost);
    // The ancestors of a class depend on its mixins, so a mixin's name is sought only in what the superclass brings.
    return relatedTo(world, innermost, "@superclass").flatMap(({ scope }) => inheritedScopes(world, scope));
  };
  // In `class Error < Error`, the class does not exist yet when its superclass is looked up.
  const isBeingDefined = (scope: string) =>
    start.path === "@superclass" && scopeOfPath(pathIn(scope, name)) === start.declaration?.inner;
  const lexical = nesting.filter((scope) => !isBeingDefined(scope));
  return (
    firstIn(world, lexical, name, file) ??
    firstIn(world, [...inherited().filter((scope) => !nesting.includes(scope)), topScope], name, file) ??
    external(name)
  );
}
