/** Decides which declarations a C or C++ file sees, and pairs prototypes with their definitions. */
import { sharedDepth } from "@x/common";
import {
  constructorName,
  type Declaration,
  extensionScope,
  Flag,
  has,
  isFunction,
  isVariable,
  nothing,
  type Outline,
  Space,
} from "../../facts/model";
import { typeOf } from "../../resolve/evaluate";
import type { Linked } from "../../resolve/language";
import { findInScope } from "../../resolve/names";
import { type Arguments, narrowed } from "../../resolve/overloads";
import { closest } from "../../resolve/paths";
import { external, isLibrary, type ModuleValue, moduleOf, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { reachOf } from "./includes";
import { isSystemFunction } from "./platform";

export const globalScope = "c:";
/** The scope in which a namespace is found by the name of its own scope. */
export const namespacesScope = "c@namespaces";
/** The scope in which a function whose head is a macro, as in `HOOK(on_start) { … }`, is found by the first argument. */
export const macroFunctionsScope = "c@macroFunctions";
export const namespaceScope = (outer: string | number, name: string): string => `${outer}${name}::`;

const pathOf = (declaration: Declaration) => declaration.file.path;
const isHeader = (file: Outline) => !/\.(c|cc|cpp|cxx|c\+\+)$/i.test(file.path);
const isShared = (declaration: Declaration) => !has(declaration, Flag.private);

export function findNamespace(world: World, scope: string, name: string): Value | undefined {
  const [namespace] =
    name === "std" ? nothing : world.catalogue.nearest(namespacesScope, namespaceScope(scope, name), "", 1);
  return namespace && moduleOf(namespace);
}

/** A file sees what it and its includes declare. A header may also lean on what was included before it. */
export function visible(world: World, declarations: readonly Declaration[], file: Outline): readonly Declaration[] {
  const [first] = declarations;
  // A stand-in for a system function is built only where the system lacks it.
  if (first?.scope === globalScope && isSystemFunction(first.name)) {
    return declarations.filter(
      (one) => !isFunction(one) || (one.file === file && !has(one, Flag.optional | Flag.bodiless)),
    );
  }
  if (declarations.every((one) => one.file === file)) return declarations;
  const reach = reachOf(world, file);
  const reached = declarations.filter((one) => reach.has(one.file));
  if (reached.length > 0) return narrowed(reached, (one) => isFunction(one) || !has(one, Flag.bodiless));
  if (!isHeader(file)) return nothing;
  const beside = declarations.filter((one) => isHeader(one.file) && sharedDepth(pathOf(one), file.path) > 0);
  return closest(beside, file.path, pathOf);
}

/** A function that no include declares may still be linked in, if its prototype is hidden in a macro or left out. */
export function findGlobal(world: World, name: string, file: Outline, space: Space): Value | undefined {
  if (space !== Space.call) return undefined;
  const functions = world.catalogue
    .get(globalScope, name)
    .filter((one) => one.kind === "function" && (isShared(one) || one.file === file));
  const possible =
    functions.length > 0 || isSystemFunction(name) ? functions : world.catalogue.get(macroFunctionsScope, name);
  const declarations = closest(possible, file.path, pathOf);
  if (declarations.length === 0) return undefined;
  return { is: "declared", declarations, receiver: undefined, bindings: undefined, isGuess: true };
}

const keyNameOf = ({ kind, name }: Declaration) => (kind === "constructor" ? constructorName : name);

/** The scope that a declaration's name belongs to. For `A::f` that is A's. */
function homeOf(world: World, { parent, scope }: Declaration) {
  if (parent?.kind !== "extension") return scope ?? parent?.inner;
  const owner = typeOf(world, parent);
  return owner.is === "module" ? owner.scope : owner.is === "instance" ? owner.declaration.inner : undefined;
}

/** The other declarations of the same function, variable or class, in any file. */
function counterpartsOf(world: World, declaration: Declaration, isWanted: (one: Declaration) => boolean) {
  const home = homeOf(world, declaration);
  if (home === undefined) return nothing;
  const name = keyNameOf(declaration);
  const ownerName = declaration.parent?.parent ? declaration.parent.name : undefined;
  const qualified = ownerName ? world.catalogue.get(extensionScope("c", ownerName), name) : nothing;
  const sameSort = (one: Declaration) =>
    one.kind !== "macro" &&
    one.kind !== "alias" &&
    isFunction(one) === isFunction(declaration) &&
    isVariable(one) === isVariable(declaration);
  const others = [...world.catalogue.get(home, name), ...qualified.filter((one) => homeOf(world, one) === home)].filter(
    (one) => one !== declaration && sameSort(one),
  );
  // Parameters can be spelled differently in the two places, so their text decides only among overloads.
  const isC = [declaration, ...others].some((one) => one.file.language === "c" && !isHeader(one.file));
  const alike = others.filter((one) => isC || one.parameters.length === declaration.parameters.length);
  const isOverloaded = alike.some(
    (one) =>
      has(one, Flag.bodiless) === has(declaration, Flag.bodiless) &&
      one.file === declaration.file &&
      one.shape !== declaration.shape,
  );
  const exact = alike.filter((one) => isWanted(one) && one.shape === declaration.shape);
  if (!isC && exact.length > 0) return exact;
  return alike.filter((one) => isWanted(one) && (isC || !isOverloaded || isSpelledAlike(one, declaration, alike)));
}

/** Among overloads, a definition that matches no declaration exactly belongs to one that has no exact match either. */
const isSpelledAlike = (one: Declaration, declaration: Declaration, all: readonly Declaration[]) =>
  has(one, Flag.readOnly) === has(declaration, Flag.readOnly) &&
  !all.some((other) => other !== one && other.shape === one.shape);

function definitionsOf(world: World, prototype: Declaration): readonly Declaration[] {
  const find = () => {
    const definitions = counterpartsOf(world, prototype, (one) => !has(one, Flag.bodiless));
    const isLinked = (one: Declaration) => one.file === prototype.file || reachOf(world, one.file).has(prototype.file);
    const linkable = definitions.filter((one) => (isShared(one) && isShared(prototype)) || isLinked(one));
    // Same-name functions of unrelated projects never include this header.
    const linked = linkable.length > 1 ? linkable.filter(isLinked) : nothing;
    return linked.length > 0 ? linked : closest(linkable, pathOf(prototype), pathOf);
  };
  return world.cached(prototype, "definitions", find, nothing);
}

/** A macro that one file defines under several conditions is one macro, and its first definition stands for it. */
function linkMacro(world: World, macro: Declaration): Linked {
  const variants = world.catalogue
    .get(globalScope, macro.name)
    .filter((one) => one.kind === "macro" && one.file === macro.file);
  const [target = macro] = narrowed(variants, (one) => !has(one, Flag.optional));
  return { target, alternatives: variants.length > 1 ? variants : undefined };
}

/** Where each platform has its own definition, and none is nearer to the caller, the prototype stands for them all. */
export function link(world: World, declaration: Declaration, file: Outline): Linked {
  if (declaration.kind === "macro") return linkMacro(world, declaration);
  if (!has(declaration, Flag.bodiless)) return { target: declaration };
  const definitions = definitionsOf(world, declaration);
  const own = narrowed(
    narrowed(definitions, (one) => one.file === file),
    (one) => !has(one, Flag.optional),
  );
  const [first, rival] = closest(own, file.path, pathOf);
  if (!first) {
    // Macros are not expanded, so one that is given the prototype's name is only a candidate for its definition.
    const headed =
      declaration.kind === "function" ? world.catalogue.get(macroFunctionsScope, declaration.name) : nothing;
    return { target: declaration, alternatives: headed.length > 0 ? headed : undefined };
  }
  const alternatives = definitions.length > 1 ? definitions : undefined;
  return { target: rival && isFunction(declaration) ? declaration : first, alternatives };
}

export function prototypesOf(world: World, definition: Declaration): readonly Declaration[] {
  if (!isFunction(definition) || definition.kind === "macro" || has(definition, Flag.bodiless)) return nothing;
  if (definition.parent?.kind === "class") return nothing;
  const isOwn = has(definition, Flag.private) || definition.name === "main";
  if (isOwn) return nothing;
  const prototypes = counterpartsOf(world, definition, (one) => has(one, Flag.bodiless) && !has(one, Flag.hidden));
  return prototypes.filter((one) => one.file === definition.file || reachOf(world, definition.file).has(one.file));
}

/** The global namespace also holds all of the system's names. */
export const findSubmodule = (_: World, { scope }: ModuleValue, name: string): Value | undefined =>
  scope === globalScope ? external(name) : undefined;

/** C++ also looks for a function in the namespaces of its arguments' types. */
export function findByArguments(world: World, name: string, args: Arguments, file: Outline): Value | undefined {
  for (let at = 0; file.language === "cpp" && at < args.count; at++) {
    const argument = args.at(at);
    const [type] = argument.is === "instance" && isLibrary(argument.declaration) ? argument.args : [argument];
    const namespace = type?.is === "instance" ? type.declaration.parent : undefined;
    const found =
      namespace?.kind === "module" ? findInScope(world, namespace.inner, name, Space.method, file) : undefined;
    if (found?.is === "declared") return found;
  }
  return undefined;
}
