/**
 * Chooses among functions as Kotlin does: of those that can take the arguments, the most specific wins. A type that is
 * not known leaves a function possible but unproved, and such a function never rules out a rival.
 */
import { type Declaration, Flag, has } from "../../facts/model";
import { Passing } from "../../facts/terms";
import { contentOf } from "../../resolve/evaluate";
import { substitute } from "../../resolve/generics";
import { type Arguments, parameterPosition, parameterType, stepsPerFit } from "../../resolve/overloads";
import { mroOf } from "../../resolve/supertypes";
import { type Bindings, isKnown, isLibrary, isTypeParameter, unknownValue, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { isClosed, kotlinName } from "./library";

export const Match = { no: 0, maybe: 1, yes: 2, exact: 3 } as const;

export interface Candidate {
  callee: Declaration;
  /** For each argument, the type that is wanted and how well the argument matches it. */
  wanted: Value[];
  matches: number[];
}

/** The name of a type from outside the repository. Undefined for one of ours. */
function outsideName(type: Value): string | undefined {
  if (type.is === "external") return kotlinName(type.name);
  return type.is === "instance" && isLibrary(type.declaration) ? kotlinName(type.declaration.name) : undefined;
}

/** Tells whether a type parameter is a type in its own right, rather than one that inference failed to fill in. */
type IsFixed = (parameter: Declaration) => boolean;

function matchOfTypeArguments(world: World, given: Value, wanted: Value, isFixed: IsFixed, depth: number): number {
  if (!("args" in given && "args" in wanted)) return Match.yes;
  const matches = wanted.args.map((argument, at) =>
    argument.is === "unknown"
      ? Match.yes
      : matchOf(world, given.args[at] ?? unknownValue, argument, isFixed, depth + 1),
  );
  return Math.min(Match.exact, ...matches);
}

export function matchOf(world: World, given: Value, wanted: Value, isFixed: IsFixed, depth = 0): number {
  world.tracker.spend(stepsPerFit);
  const wantedName = outsideName(wanted);
  if (wantedName === "Any" || given.is === "none" || depth > 3) return Match.yes;
  if (isTypeParameter(wanted)) {
    const { bases, file } = wanted.declaration;
    const bounds = bases.map((bound) => matchOf(world, given, contentOf(world, bound, file), isFixed, depth + 1));
    return Math.min(Match.yes, ...bounds);
  }
  if (wanted.is === "all") return Math.min(...wanted.items.map((part) => matchOf(world, given, part, isFixed, depth)));
  if (given.is === "union") {
    const matches = given.items.map((item) => matchOf(world, item, wanted, isFixed, depth));
    return Math.min(...matches);
  }
  const isOpen = (type: Value) =>
    !isKnown(type) || outsideName(type) === "" || (isTypeParameter(type) && !isFixed(type.declaration));
  const isOurs = wanted.is === "instance" && wantedName === undefined;
  if (!isKnown(wanted) || wantedName === "") return Match.maybe;
  if (given.is === "signature" || given.is === "declared") {
    if (wanted.is === "signature") return Match.exact;
    const mayBeFunctional = isOurs ? wanted.declaration.kind === "interface" : !isClosed(wantedName ?? "");
    return mayBeFunctional ? Match.maybe : Match.no;
  }
  const mro = mroOf(world, given);
  const same = mro.find((type) =>
    isOurs
      ? type.is === "instance" && type.declaration === wanted.declaration
      : wanted.is === "signature"
        ? type.is === "signature"
        : wantedName !== undefined && outsideName(type) === wantedName,
  );
  if (same) {
    const inside = matchOfTypeArguments(world, same, wanted, isFixed, depth);
    return inside < Match.yes ? inside : same === mro[0] ? Match.exact : Match.yes;
  }
  if (mro.some(isOpen) || mro.some((type) => type.is === "union")) return Match.maybe;
  if (isOurs || wantedName === undefined) return Match.no;
  // A literal such as `1` is typed as `Int` here, but takes the type that is wanted.
  if (outsideName(given) === "Int" && depth === 0 && /^(Long|Short|Byte)$/.test(wantedName)) return Match.maybe;
  // The supertypes of an outside type are known only if the library describes it.
  return !isClosed(wantedName) && mro.some((type) => type.is === "external" && type.name !== "Any")
    ? Match.maybe
    : Match.no;
}

/** How a function takes a call. Undefined if it cannot. */
export function tryCall(
  world: World,
  callee: Declaration,
  bindings: Bindings | undefined,
  args: Arguments,
  isFixed: IsFixed,
): Candidate | undefined {
  const { parameters } = callee;
  const isVariadic = has(callee, Flag.variadic);
  const positions = Array.from({ length: args.count }, (_, at) => parameterPosition(callee, args, at));
  if (positions.some((at) => at < 0 || (at >= parameters.length && !isVariadic))) return undefined;
  if (!isVariadic && (args.isOpen || new Set(positions).size < positions.length)) return undefined;
  const isRequired = (at: number) =>
    parameters[at]?.op === "named" ? parameters[at].detail === Passing.required : at < callee.required;
  if (parameters.some((_, at) => isRequired(at) && !positions.includes(at))) return undefined;
  const wanted = positions.map((at) => parameterType(world, callee, at) ?? unknownValue);
  // A `vararg` that is passed by name is given an array.
  const isWholeArray = (at: number) => args.nameAt?.(at) && parameters[positions[at] ?? -1]?.detail === Passing.rest;
  const matches = wanted.map((type, at) =>
    isWholeArray(at) ? Match.maybe : matchOf(world, args.at(at), substitute(type, bindings, undefined), isFixed),
  );
  return matches.includes(Match.no) ? undefined : { callee, wanted, matches };
}

/** Among functions that take the same types: no `vararg`, then fewer defaults, then no type parameters. */
function winsTie(a: Declaration, b: Declaration): boolean {
  const differences = [
    Number(has(b, Flag.variadic)) - Number(has(a, Flag.variadic)),
    b.parameters.length - a.parameters.length,
    Math.sign(b.typeParameters.length) - Math.sign(a.typeParameters.length),
  ];
  return (differences.find(Boolean) ?? 0) > 0;
}

function beats(world: World, a: Candidate, b: Candidate, isListedFirst: boolean): boolean {
  const isWithin = (x: Candidate, y: Candidate, at: number) =>
    matchOf(world, x.wanted[at] ?? unknownValue, y.wanted[at] ?? unknownValue, () => true) >= Match.yes;
  let isBetter = false;
  for (const [at, match] of a.matches.entries()) {
    const isNarrower = isWithin(a, b, at);
    if (isNarrower && isWithin(b, a, at)) continue;
    if (!(match >= Match.yes && (isNarrower || (match === Match.exact && b.matches[at] === Match.maybe)))) return false;
    isBetter = true;
  }
  // Members are listed from the subtype upwards, so an override comes before what it overrides.
  const overrides = isListedFirst && has(a.callee, Flag.overrides) && a.callee.parent !== b.callee.parent;
  return isBetter || winsTie(a.callee, b.callee) || (overrides && !winsTie(b.callee, a.callee));
}

/** The candidates that no other is known to beat. */
export function mostSpecific(world: World, candidates: readonly Candidate[]): readonly Candidate[] {
  const best = candidates.filter(
    (one, at) => !candidates.some((rival, place) => rival !== one && beats(world, rival, one, place < at)),
  );
  return best.length > 0 ? best : candidates;
}
