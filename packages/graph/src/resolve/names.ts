/** Finds what a bare name means, through enclosing scopes, imports and wildcards. */
import {
  bringsNames,
  type Declaration,
  type DeclarationKind,
  Flag,
  has,
  isFunction,
  isVariable,
  nothing,
  type Outline,
  type Scope,
  Space,
} from "../facts/model";
import { contentOf, evaluate } from "./evaluate";
import { ownInstance, ownTypeArguments } from "./generics";
import { findInheritedMember, findMember } from "./members";
import { fewNamesakes } from "./namesakes";
import { external, instanceOf, isKnown, moduleOf, unknownValue, type Value } from "./values";
import { findThroughWildcards } from "./wildcards";
import type { World } from "./world";

type Ranks = Partial<Record<Exclude<DeclarationKind, "constructor">, number>>;
const types = (rank: number): Ranks => ({ class: rank, enum: rank, interface: rank, type: rank, typeParameter: rank });

/** For each space, the kinds that a name can mean there. Where it names several, the highest rank wins. */
const ranks: Record<Space, Ranks> = {
  [Space.value]: { ...types(1), module: 1, macro: 1, class: 2, enum: 2, function: 3, method: 3, variable: 4, field: 4 },
  [Space.type]: { ...types(2), class: 3, enum: 3, module: 1 },
  [Space.qualifier]: { ...types(2), class: 3, enum: 3, module: 1 },
  [Space.call]: { ...types(1), macro: 2, class: 3, variable: 3, field: 3, function: 4, method: 4 },
  [Space.method]: { function: 1, method: 1 },
  [Space.data]: { ...types(1), module: 1, variable: 2, field: 2 },
  [Space.macro]: { macro: 1 },
};

function rankOf(world: World, declaration: Declaration, space: Space): number {
  // A constructor is found by name only where it is an ordinary method, as `__init__` is.
  const rank = ranks[space][declaration.kind === "constructor" ? "method" : declaration.kind];
  if (rank !== undefined) return rank;
  return space === Space.type && isVariable(declaration) && world.languageOf(declaration.file).typesAreValues ? 1 : 0;
}

/** Of the declarations that share a name, those of the kind that ranks highest in the space. */
export function bestInSpace(world: World, declarations: readonly Declaration[], space: Space): readonly Declaration[] {
  let best = 1;
  for (const declaration of declarations) best = Math.max(best, rankOf(world, declaration, space));
  const isBest = (declaration: Declaration) => rankOf(world, declaration, space) === best;
  return declarations.every(isBest) ? declarations : declarations.filter(isBest);
}

/** What an imported or exported name stands for. The space carries over, since one import can bring several things. */
export function followAlias(world: World, alias: Declaration, space: Space): Value {
  const { type, file } = alias;
  if (!type) return unknownValue;
  const follow = () => {
    if (type.op === "member")
      return findMember(world, contentOf(world, type.operands[0], file), type.name, space, file);
    if (type.op === "name" && type.declaration) return findName(world, type.declaration, type.name, space, true);
    return evaluate(world, type, file);
  };
  return world.cached(alias, space, follow, unknownValue);
}

/** The value of declarations that share a name, all of one rank. */
export function valueOfDeclarations(world: World, declarations: readonly Declaration[], space: Space) {
  const first = declarations.find((declaration) => !has(declaration, Flag.optional)) ?? declarations[0];
  if (!first) return undefined;
  if (first.kind === "alias") return followAlias(world, first, space);
  if (first.kind === "module") return first.type ? evaluate(world, first.type, first.file) : moduleOf(first);
  if (first.kind === "object") return instanceOf(first, ownTypeArguments(world, first));
  if (isFunction(first) || isVariable(first)) {
    return { is: "declared", declarations, receiver: undefined, bindings: undefined } satisfies Value;
  }
  const defined = has(first, Flag.bodiless)
    ? world.languageOf(first.file).link?.(world, first, first.file).target
    : undefined;
  return { is: "type", declaration: defined ?? first, args: nothing } satisfies Value;
}

/** The value of a name's declarations in one scope: the scope's own first, and then its imports. */
export function pick(world: World, found: readonly Declaration[], space: Space): Value | undefined {
  if (found.length === 0) return undefined;
  const own = valueOfDeclarations(world, bestInSpace(world, found, space), space);
  if (own) return own;
  let fallback: Value | undefined;
  for (const alias of found) {
    if (alias.kind !== "alias") continue;
    const value = followAlias(world, alias, space);
    if (value.is === "module" && space === Space.macro) continue;
    if (isKnown(value) && value.is !== "external" && !has(alias, Flag.optional)) return value;
    if (!fallback || !isKnown(fallback)) fallback = value;
  }
  return fallback;
}

export interface Search {
  name: string;
  space: Space;
  /** The file that asks. */
  file: Outline;
  visited?: Set<Scope>;
  /** The answer if nothing else is found. A wildcard import of an external or missing module may provide any name. */
  otherwise?: Value;
}

/** The declarations that a name can mean in a space. A long list is remembered, so that a language can sort it once. */
function usableIn(world: World, declarations: readonly Declaration[], space: Space): readonly Declaration[] {
  const find = () => declarations.filter((one) => one.kind === "alias" || rankOf(world, one, space) > 0);
  return declarations.length > fewNamesakes ? world.cached(declarations, space, find, []) : find();
}

export function findDeclared(world: World, scope: Scope, { name, space, file }: Search, seesPrivate = true) {
  let found = world.catalogue.get(scope, name);
  if (!seesPrivate) found = found.filter((declaration) => !has(declaration, Flag.private));
  if (typeof scope === "number") return pick(world, found, space);
  const { visible, findNamespace } = world.languageOf(file);
  if (visible && found.length > 0) {
    found = visible(world, usableIn(world, found, space), file);
  }
  return pick(world, found, space) ?? (space === Space.qualifier ? findNamespace?.(world, scope, name) : undefined);
}

/** A name from outside the repository, with what the library's description says of it. */
export function outside(world: World, name: string, file: Outline): Value {
  const described = world.libraryOf(file).find(name);
  return (described && valueOfDeclarations(world, [described], Space.value)) ?? external(name);
}

/** A name that a module declares, imports or takes from a wildcard. */
export function findInScope(world: World, scope: Scope, name: string, space: Space, file: Outline): Value | undefined {
  const search: Search = { name, space, file };
  return findDeclared(world, scope, search) ?? findThroughWildcards(world, scope, search) ?? search.otherwise;
}

function findInOwner(world: World, owner: Declaration, search: Search, withWildcards: boolean): Value | undefined {
  let found: Value | undefined;
  if (owner.kind === "file" || owner.kind === "module") {
    // What only this file sees, such as its imports, comes before what it shares with others.
    const ownsMore = owner.inner !== owner.id;
    found = (ownsMore ? findDeclared(world, owner.id, search) : undefined) ?? findDeclared(world, owner.inner, search);
    const { namespacesAreNames, findNamespace } = world.languageOf(owner.file);
    if (namespacesAreNames && search.space !== Space.call)
      found ??= findNamespace?.(world, String(owner.inner), search.name);
  } else if (!isFunction(owner) && world.languageOf(owner.file).implicitMembers) {
    const inside = ownInstance(world, owner);
    found =
      inside.is === "module"
        ? findDeclared(world, inside.scope, search)
        : findInheritedMember(world, inside, search.name, search.space);
  }
  if (found || !withWildcards || !has(owner, Flag.wildcards)) return found;
  return findThroughWildcards(world, owner.id, search);
}

/**
 * Looks a name up in `context` and then in each owner around it. Local names were replaced when the file was packed.
 */
export function findName(
  world: World,
  context: Declaration,
  name: string,
  space: Space,
  withWildcards: boolean,
): Value {
  const { file } = context;
  const language = world.languageOf(file);
  const search: Search = { name, space, file };
  for (let owner: Declaration | undefined = context; owner; owner = owner.parent) {
    const found = bringsNames(owner, language) ? findInOwner(world, owner, search, withWildcards) : undefined;
    if (found && isKnown(found)) return found;
    if (found && space !== Space.macro) return language.findGlobal?.(world, name, file, space, true) ?? found;
    if (language.closedModules && owner.kind === "module") break;
  }
  return (
    language.findGlobal?.(world, name, file, space, search.otherwise !== undefined) ??
    search.otherwise ??
    outside(world, name, file)
  );
}
