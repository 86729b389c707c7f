/** Evaluates terms to values. `resolve-file.ts` has an overview of the resolver. */

import { type Declaration, Flag, has, isVariable, nothing, type Outline, type Space, type Term } from "../facts/model";
import type { StoredTerm } from "../facts/unpack";
import { expectedArgument, resultOfCall, signatureOf } from "./calls";
import { directKey } from "./catalogue";
import { bindTypeArguments, ownInstance, substitute } from "./generics";
import { findMember } from "./members";
import { findName, valueOfDeclarations } from "./names";
import { narrowed } from "./overloads";
import { supertypesOf } from "./supertypes";
import {
  externalInstance,
  instanceOf,
  isKnown,
  isLibrary,
  missing,
  noValue,
  unionOf,
  unknownValue,
  type Value,
} from "./values";
import type { World } from "./world";

/** What a term of `file` denotes. A variable is still itself here; `contentOf` gives what it holds. */
export function evaluate(world: World, term: Term, file: Outline): Value {
  if (term.op === "unknown" || term.op === "spread") return unknownValue;
  // Any file may reach a term of an outline, so the tracker caches it with its lookups. A term of a body serves one run,
  // and needs only a plain cache. A term of a library has neither mark.
  const stored = term as Partial<StoredTerm>;
  if (stored.isShared)
    return world.tracker.remember(term as StoredTerm, () => compute(world, term, file), unknownValue);
  if (stored.isShared === undefined) return compute(world, term, file);
  stored.memo ??= compute(world, term, file);
  return stored.memo as Value;
}

/** Like `evaluate`, but a variable gives the value that it holds. This is what most callers want. */
export const contentOf = (world: World, term: Term | undefined, file: Outline): Value =>
  term ? settle(world, evaluate(world, term, file)) : unknownValue;

/** The declared type of a variable, or the result of a function, before type arguments are put in. */
export function typeOf(world: World, declaration: Declaration): Value {
  const { type, file } = declaration;
  if (!type) return unknownValue;
  const value = evaluate(world, type, file);
  // A variable that is set from another can be part of a cycle.
  return value.is === "declared" ? world.cached(declaration, "type", () => settle(world, value), unknownValue) : value;
}

/** Replaces a variable by what it holds. */
export function settle(world: World, value: Value): Value {
  if (value.is === "union") return unionOf(value.items.map((item) => settle(world, item)));
  if (value.is !== "declared") return value;
  const holds = (declaration: Declaration) => isVariable(declaration) || has(declaration, Flag.getter);
  const first = value.declarations.find(holds);
  if (!first) return value;
  const holder = value.declarations.find((one) => holds(one) && !has(one, Flag.setter)) ?? first;
  return value.isGuess ? unknownValue : substitute(typeOf(world, holder), value.bindings, value.receiver);
}

/** A value of the type that `type` denotes. */
export function instantiate(world: World, type: Value, given: readonly Value[] = nothing): Value {
  switch (type.is) {
    case "type": {
      const { declaration } = type;
      const args = given.length > 0 ? given : type.args;
      if (declaration.kind !== "type" || !declaration.type) return instanceOf(declaration, args);
      return substitute(typeOf(world, declaration), bindTypeArguments(world, declaration, args), undefined);
    }
    case "external":
      return externalInstance(type.name, given.length > 0 ? given : type.args);
    case "union":
      return unionOf(type.items.map((item) => instantiate(world, item, given)));
    case "module":
    case "missing":
    case "none":
      return type;
    default:
      return unknownValue;
  }
}

/** A value of a library type. One that the description does not list is simply external. */
export function builtinValue(world: World, name: string, args: readonly Value[], file: Outline): Value {
  const declaration = world.libraryOf(file).find(name);
  return declaration?.kind === "class" ? instanceOf(declaration, args) : externalInstance(name, args);
}

function classOf(value: Value): Value {
  if (value.is === "instance") return { is: "type", declaration: value.declaration, args: value.args };
  if (value.is === "union") return unionOf(value.items.map(classOf));
  if (value.is === "all" && value.items[0]) return classOf(value.items[0]);
  return value.is === "external" ? { ...value, isInstance: false } : value.is === "missing" ? value : unknownValue;
}

export function applyTypeArguments(world: World, generic: Value, args: readonly Value[]): Value {
  if (generic.is === "type" || generic.is === "external") return { ...generic, args };
  if (generic.is !== "declared") return generic;
  const bindings = new Map(generic.bindings);
  for (const declaration of generic.declarations) {
    for (const [parameter, value] of bindTypeArguments(world, declaration, args) ?? []) bindings.set(parameter, value);
  }
  const takesThem = (one: Declaration) =>
    !world.languageOf(one.file).exactTypeArguments || one.typeParameters.length === args.length;
  return { ...generic, declarations: narrowed(generic.declarations, takesThem), bindings };
}

function firstKnown(world: World, choices: readonly Term[], file: Outline): Value {
  let fallback = unknownValue;
  for (const choice of choices) {
    const value = evaluate(world, choice, file);
    if (isKnown(value) && value.is !== "none") return value;
    if (value === missing) fallback = missing;
  }
  return fallback;
}

function computeFromDeclaration(world: World, term: Term, declaration: Declaration): Value {
  const { op, name, detail } = term;
  if ((term as StoredTerm).isShared && !isLibrary(declaration)) world.tracker.note(directKey(declaration));
  switch (op) {
    case "name":
    case "ownName":
      return findName(world, declaration, name, detail as Space, op === "name");
    case "module":
      return world.languageOf(declaration.file).findModule(world, name, declaration);
    case "self":
      return ownInstance(world, declaration);
    case "super":
      return { is: "all", items: supertypesOf(world, ownInstance(world, declaration)) };
    default:
      return valueOfDeclarations(world, [declaration], detail as Space) ?? unknownValue;
  }
}

/** Whether a name or a member has the further operands that a language's `lookUp` reads. */
export const carriesScope = ({ op, operands }: Term): boolean =>
  operands.length > 1 && (op === "name" || op === "member");

function compute(world: World, term: Term, file: Outline): Value {
  if (carriesScope(term)) {
    if (term.declaration && (term as StoredTerm).isShared) world.tracker.note(directKey(term.declaration));
    return world.languageOf(file).lookUp?.(world, term, file) ?? unknownValue;
  }
  if (term.declaration) return computeFromDeclaration(world, term, term.declaration);
  const { operands } = term;
  const first = operands[0];
  const contents = (from: number) =>
    operands.length > from ? operands.slice(from).map((operand) => contentOf(world, operand, file)) : nothing;
  switch (term.op) {
    case "member":
      return findMember(world, contentOf(world, first, file), term.name, term.detail as Space, file);
    case "call":
      return resultOfCall(world, term, file);
    case "instance":
      return instantiate(world, contentOf(world, first, file), contents(1));
    case "local":
    case "named":
      return contentOf(world, first, file);
    case "builtin":
      return builtinValue(world, term.name, contents(0), file);
    case "classOf":
      return classOf(contentOf(world, first, file));
    case "apply":
      return first ? applyTypeArguments(world, evaluate(world, first, file), contents(1)) : unknownValue;
    case "tuple":
    case "all":
      return { is: term.op, items: contents(0) };
    case "union":
      return unionOf(contents(0));
    case "either":
      return firstKnown(world, operands, file);
    case "signature":
      return { is: "signature", result: contentOf(world, first, file), parameters: contents(1) };
    case "expected":
      return first ? expectedArgument(world, first, term.detail, file) : unknownValue;
    case "parameter": {
      const callable = contentOf(world, first, file);
      if (callable.is === "external") return callable.args.length === 0 ? externalInstance("") : unknownValue;
      const signature = signatureOf(world, callable);
      return (term.detail < 0 ? signature?.result : signature?.parameters[term.detail]) ?? unknownValue;
    }
    default:
      return term.op === "none" ? noValue : unknownValue;
  }
}
