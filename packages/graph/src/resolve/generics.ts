/** Binds, infers and substitutes type parameters. */
import { type Declaration, nothing } from "../facts/model";
import { signatureOf } from "./calls";
import { evaluate, typeOf } from "./evaluate";
import { partsOfType } from "./parts";
import { mroOf } from "./supertypes";
import { type Bindings, instanceOf, isKnown, isTypeParameter, unionOf, unknownValue, type Value } from "./values";
import type { World } from "./world";

/** Types nested more deeply than this are not followed. It also ends the growth of recursive types. */
const maxTypeDepth = 6;

function typeParametersOf(world: World, generic: Declaration): readonly (Declaration | undefined)[] {
  if (generic.typeParameters.length === 0) return nothing;
  return generic.typeParameters.map((term) => {
    const value = evaluate(world, term, generic.file);
    return value.is === "type" && value.declaration.kind === "typeParameter" ? value.declaration : undefined;
  });
}

export function bindTypeArguments(world: World, generic: Declaration, args: readonly Value[]): Bindings | undefined {
  if (args.length === 0 || generic.typeParameters.length === 0) return undefined;
  const bindings = new Map<Declaration, Value>();
  for (const part of partsOfType(world, generic)) {
    typeParametersOf(world, part).forEach((parameter, at) => {
      const argument = args[at];
      if (parameter && argument && argument.is !== "unknown") bindings.set(parameter, argument);
    });
  }
  return bindings;
}

/** A generic type's arguments as its own code sees them: its parameters. */
export const ownTypeArguments = (world: World, owner: Declaration): readonly Value[] =>
  typeParametersOf(world, owner).map((parameter) => (parameter ? instanceOf(parameter) : unknownValue));

/** `this`, as the code inside a type or an extension sees it. */
export function ownInstance(world: World, owner: Declaration): Value {
  if (owner.kind === "extension") return typeOf(world, owner);
  return { is: "instance", declaration: owner, args: ownTypeArguments(world, owner), isSelf: true };
}

/** Puts type arguments, and the receiver's type, into a declared type. */
export function substitute(type: Value, bindings: Bindings | undefined, receiver: Value | undefined, depth = 0): Value {
  if (!bindings && !receiver) return type;
  if (depth > maxTypeDepth) return unknownValue;
  const inside = (values: readonly Value[]) => values.map((value) => substitute(value, bindings, receiver, depth + 1));
  switch (type.is) {
    case "instance":
      if (type.isSelf && (receiver?.is === "instance" || receiver?.is === "external")) return receiver;
      return bindings?.get(type.declaration) ?? (type.args.length === 0 ? type : { ...type, args: inside(type.args) });
    case "type": {
      const bound = bindings?.get(type.declaration);
      return bound?.is === "instance" ? { is: "type", declaration: bound.declaration, args: bound.args } : type;
    }
    case "external":
      return type.args.length === 0 ? type : { ...type, args: inside(type.args) };
    case "union":
      return unionOf(inside(type.items));
    case "tuple":
    case "all":
      return { is: type.is, items: inside(type.items) };
    case "signature":
      return {
        is: "signature",
        result: substitute(type.result, bindings, receiver, depth + 1),
        parameters: inside(type.parameters),
      };
    default:
      return type;
  }
}

export function mentionsTypeParameter(type: Value, depth = 0): boolean {
  if (depth > maxTypeDepth) return false;
  if ((type.is === "instance" || type.is === "type") && type.declaration.kind === "typeParameter") return true;
  const parts = type.is === "signature" ? [type.result, ...type.parameters] : "items" in type ? type.items : nothing;
  return ("args" in type ? type.args : parts).some((part) => mentionsTypeParameter(part, depth + 1));
}

/**
 * Finds what the type parameters in `pattern` must be for `actual` to fit it. The first value found for each is kept.
 */
export function infer(world: World, pattern: Value, actual: Value, found: Map<Declaration, Value>, depth = 0): void {
  if (depth > maxTypeDepth || !isKnown(actual) || actual.is === "none") return;
  const pairwise = (patterns: readonly Value[], actuals: readonly Value[]) => {
    for (const [at, part] of patterns.entries()) infer(world, part, actuals[at] ?? unknownValue, found, depth + 1);
  };
  if (isTypeParameter(pattern)) {
    if (found.has(pattern.declaration)) return;
    found.set(pattern.declaration, actual);
    // A bound such as `F: Fn() -> T` tells further parameters.
    for (const bound of pattern.declaration.bases) {
      pairwise([evaluate(world, bound, pattern.declaration.file)], [actual]);
    }
  } else if (pattern.is === "type" && actual.is === "type") {
    pairwise([instanceOf(pattern.declaration, pattern.args)], [instanceOf(actual.declaration, actual.args)]);
  } else if (pattern.is === "union" || pattern.is === "all") {
    const wrappedFirst = pattern.items.toSorted((a, b) => Number(isTypeParameter(a)) - Number(isTypeParameter(b)));
    for (const option of wrappedFirst) pairwise([option], [actual]);
  } else if (pattern.is === "tuple" && actual.is === "tuple") {
    pairwise(pattern.items, actual.items);
  } else if (pattern.is === "external" && actual.is === "external" && pattern.name === actual.name) {
    pairwise(pattern.args, actual.args);
  } else if (pattern.is === "signature" || (pattern.is === "instance" && actual.is === "signature")) {
    const [wanted, given] = [signatureOf(world, pattern), signatureOf(world, actual)];
    if (wanted && given) pairwise([wanted.result, ...wanted.parameters], [given.result, ...given.parameters]);
  } else if (pattern.is === "instance" && pattern.args.length > 0) {
    const isMatch = (type: Value) => type.is === "instance" && type.declaration === pattern.declaration;
    const match = isMatch(actual) ? actual : mroOf(world, actual).find(isMatch);
    if (match?.is === "instance") pairwise(pattern.args, match.args);
  }
}
