/** Chooses among functions of one name, by the number and the types of the arguments. */
import { constructorName, type Declaration, Flag, has, type Outline } from "../facts/model";
import { lastParameter, Passing } from "../facts/terms";
import { contentOf } from "./evaluate";
import { substitute } from "./generics";
import { ownMembers } from "./members";
import { isSameType } from "./parts";
import { chooseOnce, shortlist } from "./shortlist";
import { mroOf } from "./supertypes";
import { type Bindings, isKnown, isLibrary, isTypeParameter, type Value } from "./values";
import type { World } from "./world";

/** How well an argument fits a parameter. Values in between rank nearer conversions above further ones. */
export const Fit = { never: 0, constructed: 20, generic: 30, converted: 50, exact: 100, unsure: -1 } as const;

/** Comparing two types costs about as much as this many lookups. */
export const stepsPerFit = 4;

/** The arguments of a call. They are evaluated only if a choice or a type parameter depends on them. */
export interface Arguments {
  count: number;
  /** Some argument is spread, so there may be any number. */
  isOpen: boolean;
  at(position: number): Value;
  /** The name by which an argument is passed, if it has one. */
  nameAt?(position: number): string | undefined;
}

/** The arguments with one more before them. */
export const withLeading = (first: Value, args: Arguments): Arguments => ({
  count: args.count + 1,
  isOpen: args.isOpen,
  at: (position) => (position === 0 ? first : args.at(position - 1)),
  nameAt: (position) => (position === 0 ? undefined : args.nameAt?.(position - 1)),
});

/** The position of the parameter that takes an argument. It is -1 for a name that no parameter has. */
export function parameterPosition(callee: Declaration, args: Arguments, position: number): number {
  const { parameters } = callee;
  const wanted = args.nameAt?.(position);
  if (wanted === lastParameter) return parameters.length - 1;
  if (wanted && !isLibrary(callee)) return parameters.findIndex(({ op, name }) => op === "named" && name === wanted);
  if (!has(callee, Flag.variadic)) return position;
  const rest = parameters.findIndex(({ op, detail }) => op === "named" && detail === Passing.rest);
  return rest < 0 ? position : Math.min(position, rest);
}

export function parameterType(world: World, callee: Declaration, position: number): Value | undefined {
  const { parameters, file } = callee;
  const term = parameters[position] ?? (has(callee, Flag.variadic) ? parameters.at(-1) : undefined);
  return term && contentOf(world, term, file);
}

/** The name of a type from outside the repository, which is empty if it is not known. Undefined for one of ours. */
const outsideName = (value: Value) =>
  value.is === "external"
    ? value.name
    : value.is === "instance" && isLibrary(value.declaration)
      ? value.declaration.name
      : undefined;

function fitOfTypeArguments(world: World, given: Value, wanted: Value, file: Outline): number {
  const [argument, parameter] = ["args" in given && given.args[0], "args" in wanted && wanted.args[0]];
  const fit = argument && parameter ? fitOf(world, argument, parameter, file, false) : Fit.exact;
  const { implicitConstructors, exactTypeArguments } = world.languageOf(file);
  if (fit === Fit.never && (implicitConstructors || exactTypeArguments)) return Fit.never;
  return fit === Fit.exact || fit === Fit.unsure ? Fit.exact : Fit.exact - 1;
}

/** Whether a constructor may be run, without being named, to convert an argument. */
export const mayConvert = (candidate: Declaration): boolean =>
  candidate.required <= 1 && candidate.parameters.length > 0 && !has(candidate, Flag.final);

function fitByConstructor(world: World, given: Value, wanted: Value, file: Outline): number {
  if (wanted.is !== "instance" || isLibrary(wanted.declaration)) return Fit.never;
  const converts = ownMembers(world, wanted, constructorName, file).some((candidate) => {
    const parameter = mayConvert(candidate) && parameterType(world, candidate, 0);
    return parameter && fitOf(world, given, parameter, file, false) !== Fit.never;
  });
  return converts ? Fit.constructed : Fit.never;
}

/** How well an argument fits a parameter. It says `never` only when that is proved, since it rules an overload out. */
function fitOf(world: World, given: Value, wanted: Value, file: Outline, mayConstruct = true): number {
  const { conversion, implicitConstructors, exactTypeArguments } = world.languageOf(file);
  world.tracker.spend(stepsPerFit);
  const wantedName = outsideName(wanted);
  if (isTypeParameter(wanted))
    return isTypeParameter(given) && given.declaration === wanted.declaration ? Fit.exact : Fit.generic;
  if (!isKnown(given) || !isKnown(wanted) || given.is === "union" || outsideName(given) === "") return Fit.unsure;
  if (wanted.is === "union")
    return Math.max(...wanted.items.map((item) => fitOf(world, given, item, file, false))) || Fit.unsure;
  if (given.is === "signature" || given.is === "declared") {
    return wanted.is === "signature" ? Fit.exact : (conversion?.("@function", wantedName ?? "@ours") ?? Fit.unsure);
  }
  if (given.is !== "instance" && given.is !== "external" && given.is !== "none") return Fit.unsure;
  const mro = mroOf(world, given);
  const distance = mro.findIndex((type) =>
    wantedName === undefined
      ? type.is === "instance" && wanted.is === "instance" && isSameType(world, type.declaration, wanted.declaration)
      : outsideName(type) === wantedName,
  );
  if (distance === 0) return fitOfTypeArguments(world, given, wanted, file);
  const supertype = exactTypeArguments ? mro[distance] : undefined;
  if (supertype && fitOfTypeArguments(world, supertype, wanted, file) === Fit.never) return Fit.never;
  if (distance > 0) return Math.max(Fit.converted, Fit.exact - 1 - distance);
  const givenName = given.is === "none" ? "@none" : (outsideName(given) ?? "@ours");
  const converted = conversion?.(givenName, wantedName ?? "@ours");
  if (converted !== undefined && converted !== Fit.never) return converted;
  if (implicitConstructors && mayConstruct && fitByConstructor(world, given, wanted, file)) return Fit.constructed;
  if (converted !== undefined) return converted;
  if (
    isTypeParameter(given) ||
    mro.some((type) => !isKnown(type)) ||
    (wanted.is !== "instance" && wanted.is !== "external")
  )
    return Fit.unsure;
  // Nothing from outside is a subtype of ours, and our types show all their supertypes unless one is from outside.
  const isListed = (type: Value) =>
    wanted.is === "instance" ? type.is === "instance" : outsideName(type) === undefined;
  return wantedName === undefined || mro.every(isListed) ? Fit.never : Fit.unsure;
}

export const takes = (callee: Declaration, { count, isOpen }: Arguments) =>
  (isOpen || count >= callee.required) &&
  (has(callee, Flag.variadic) || count <= callee.parameters.length + Number(isOpen));

/** The items that pass, or all of them if none does. */
export function narrowed<Item>(items: readonly Item[], test: (item: Item) => boolean): readonly Item[] {
  const passing = items.length > 1 ? items.filter(test) : items;
  return passing.length > 0 ? passing : items;
}

/** Whether `a` is known to fit at least as well everywhere, and better somewhere. */
function beats(a: readonly number[], b: readonly number[]): boolean {
  let isBetter = false;
  for (const [at, fit] of a.entries()) {
    const other = b[at] ?? Fit.unsure;
    if (fit === other) continue;
    if (fit !== Fit.exact && (fit === Fit.unsure || other === Fit.unsure || fit < other)) return false;
    isBetter = true;
  }
  return isBetter;
}

/** An array can stand for all the arguments of a variadic parameter. */
const itemsOf = (value: Value) =>
  value.is === "instance" && value.declaration.name === "@Array" ? value.args[0] : undefined;

/** How well each argument fits its parameter. */
export function fitsOf(
  world: World,
  callee: Declaration,
  bindings: Bindings | undefined,
  args: Arguments,
  file: Outline,
): number[] {
  return Array.from({ length: args.count }, (_, at) => {
    const position = parameterPosition(callee, args, at);
    if (position < 0) return Fit.never;
    const wanted = parameterType(world, callee, position);
    const isRest = has(callee, Flag.variadic) && position === callee.parameters.length - 1 && at === args.count - 1;
    const given = isRest ? (itemsOf(args.at(at)) ?? args.at(at)) : args.at(at);
    return wanted ? fitOf(world, given, substitute(wanted, bindings, undefined), file) : Fit.unsure;
  });
}

/** Of many overloads, leaves out most of those that cannot take the arguments, without comparing each. */
export const worthComparing = (world: World, overloads: readonly Declaration[], args: Arguments, file: Outline) =>
  shortlist(world, overloads, args, file, (given, wanted) => fitOf(world, given, wanted, file) === Fit.never);

/** The overloads that a call may mean: by arity, then by the argument types that are known. Never empty. */
export function chooseOverloads(
  world: World,
  overloads: readonly Declaration[],
  bindings: Bindings | undefined,
  args: Arguments,
  file: Outline,
): readonly Declaration[] {
  const possible = narrowed(overloads, (callee) => takes(callee, args));
  if (possible.length < 2) return possible;
  const fitsOfCall = (callee: Declaration) => fitsOf(world, callee, bindings, args, file);
  const listed = worthComparing(world, possible, args, file);
  const isEnough = listed === possible || listed.some((callee) => !fitsOfCall(callee).includes(Fit.never));
  const compared = isEnough ? listed : possible;
  const choose = () => bestFitting(world, compared, fitsOfCall, args.count, file);
  return bindings?.size ? choose() : chooseOnce(world, compared, args, file, choose);
}

/** If no overload fits, some type was misjudged, and they are all compared. */
function bestFitting(
  world: World,
  overloads: readonly Declaration[],
  fitsOfCall: (callee: Declaration) => number[],
  count: number,
  file: Outline,
): readonly Declaration[] {
  const scored = narrowed(
    overloads.map((callee) => ({ callee, fits: fitsOfCall(callee) })),
    ({ fits }) => !fits.includes(Fit.never),
  );
  if (scored.length === 1) return scored.map(({ callee }) => callee);
  const distinct = [...new Map(scored.map(({ fits }) => [fits.join(), fits])).values()];
  const best = narrowed(scored, ({ fits }) => !distinct.some((rival) => beats(rival, fits)));
  const { winsTie } = world.languageOf(file);
  const losesTie = ({ callee, fits }: (typeof best)[number]) => {
    if (!winsTie) return false;
    world.tracker.spendOnScan(best);
    return best.some(
      (rival) =>
        rival.fits.every((fit, at) => fit === fits[at]) &&
        winsTie(rival.callee, callee, count, !fits.includes(Fit.unsure)),
    );
  };
  return narrowed(
    narrowed(best, (one) => !losesTie(one)).map(({ callee }) => callee),
    (callee) => !has(callee, Flag.variadic),
  );
}

/** Whether a method takes what an inherited one takes, where a type parameter of the supertype stands for any type. */
export function hasParametersOf(method: Declaration, inherited: Declaration): boolean {
  if (method.shape === inherited.shape) return true;
  if (!inherited.parent?.typeParameters.length || method.parameters.length !== inherited.parameters.length)
    return false;
  const generic = inherited.parent.typeParameters.map(({ declaration }) => declaration?.name);
  const [own, other] = [method.shape.split(","), inherited.shape.split(",")];
  const isAlike = (type: string, at: number) => type === own[at] || generic.includes(type.replace(/\W.*/, ""));
  return other.every(isAlike);
}

/**
 * Whether a call that nobody wrote can be one of this function. An operator that is no method must also take a type of
 * ours that it is given, since its name is in scope wherever the built-in operator is.
 */
export function acceptsImplicitly(world: World, callee: Declaration, args: Arguments, file: Outline): boolean {
  if (!takes(callee, args)) return false;
  if (args.isOpen || world.languageOf(file).overloads === "signatures") return true;
  let takesOurs = callee.kind !== "function";
  for (let at = 0; at < args.count; at++) {
    const wanted = parameterType(world, callee, at);
    const fit = wanted ? fitOf(world, args.at(at), wanted, file) : Fit.unsure;
    if (fit === Fit.never) return false;
    takesOurs ||= fit >= Fit.converted && wanted?.is === "instance" && !isLibrary(wanted.declaration);
  }
  return takesOurs;
}
