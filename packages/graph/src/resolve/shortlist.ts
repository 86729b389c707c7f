/**
 * Keeps a call from being compared with each of very many overloads, such as the `visit` of every node type.
 *
 * Most such overloads want a type of ours. An argument fits that only if it is among the argument's supertypes, so the
 * overloads are filed once by the type that they want, and a call looks up its argument's few supertypes. Where the
 * arguments rule nothing out, the choice is made once for all calls with arguments like them.
 */
import { mix } from "../facts/hash";
import { constructorName, type Declaration, Flag, has, nothing, type Outline, type Scope } from "../facts/model";
import { ownMembers } from "./members";
import { type Arguments, mayConvert, parameterType } from "./overloads";
import { mroOf } from "./supertypes";
import { isKnown, isLibrary, isTypeParameter, type Value } from "./values";
import type { World } from "./world";

/** Up to this many overloads are all compared. */
const maxCompared = 16;
/** Only the first few arguments are tried. */
const maxPositions = 3;

/** The overloads, as places in their list, by the type of ours that they want at one position. */
interface ByParameter {
  byType: Map<Scope, { wanted: Value; places: number[] }>;
  others: number[];
}

function fileByParameter(world: World, overloads: readonly Declaration[], position: number, file: Outline) {
  const table: ByParameter = { byType: new Map(), others: [] };
  const { implicitConstructors } = world.languageOf(file);
  for (const [place, callee] of overloads.entries()) {
    const wanted = has(callee, Flag.variadic) ? undefined : parameterType(world, callee, position);
    if (
      wanted?.is !== "instance" ||
      isLibrary(wanted.declaration) ||
      isTypeParameter(wanted as Value) ||
      (implicitConstructors && ownMembers(world, wanted, constructorName, file).some(mayConvert))
    ) {
      table.others.push(place);
    } else if (!table.byType.get(wanted.declaration.inner)?.places.push(place)) {
      table.byType.set(wanted.declaration.inner, { wanted, places: [place] });
    }
  }
  return table;
}

/** Tells one list of declarations from another, whichever array holds it. */
export function identityOf(overloads: readonly Declaration[]): string {
  let [low, high] = [0, 0];
  for (const { id } of overloads) {
    low = mix(low, id | 0);
    high = mix(high, (id / 2 ** 32) | 0);
  }
  return `${overloads.length} ${low} ${high}`;
}

/**
 * Leaves out overloads that cannot take the arguments, and keeps the order of the rest. `rulesOut` is the language's
 * proof that a value does not fit a type. It must say the same for all types of ours that are not the value's supertypes.
 */
export function shortlist(
  world: World,
  overloads: readonly Declaration[],
  args: Arguments,
  file: Outline,
  rulesOut: (given: Value, wanted: Value) => boolean,
): readonly Declaration[] {
  const [first] = overloads;
  if (!first || overloads.length <= maxCompared || isLibrary(first)) return overloads;
  world.tracker.spendOnScan(overloads);
  const identity = identityOf(overloads);
  let shortest = overloads;
  for (let position = 0; position < Math.min(args.count, maxPositions) && shortest.length > maxCompared; position++) {
    const given = args.at(position);
    if (args.nameAt?.(position) || (given.is !== "instance" && given.is !== "external")) continue;
    const question = `${file.language} ${position} ${identity}`;
    const table = world.cached(first, question, () => fileByParameter(world, overloads, position, file), undefined);
    if (!table) continue;
    const supertypes = new Set(mroOf(world, given).map((type) => type.is === "instance" && type.declaration.inner));
    if (!rulesOutStrangers(table, supertypes, (wanted) => rulesOut(given, wanted))) continue;
    const related = [...supertypes].flatMap((type) => (type === false ? [] : (table.byType.get(type)?.places ?? [])));
    const places = [...related, ...table.others].sort((a, b) => a - b);
    if (places.length < shortest.length) shortest = places.flatMap((place) => overloads[place] ?? nothing);
  }
  return shortest;
}

/** Asks about one type that is no supertype of the argument, which stands for them all. */
function rulesOutStrangers(table: ByParameter, supertypes: ReadonlySet<unknown>, rulesOut: (wanted: Value) => boolean) {
  for (const [type, { wanted }] of table.byType) if (!supertypes.has(type)) return rulesOut(wanted);
  return false;
}

/** All that a choice among overloads can depend on in a value. Undefined if that is not simple to say. */
function describe(value: Value, depth = 0): string | undefined {
  if (value.is !== "instance" && value.is !== "external") return depth === 0 || !isKnown(value) ? value.is : undefined;
  const args = value.args.map((argument) => (depth < 2 ? describe(argument, depth + 1) : undefined));
  if (args.includes(undefined)) return undefined;
  if (value.is === "external") return `${value.name}<${args}>`;
  const { id, name, file, kind } = value.declaration;
  // The library's type parameters have nothing to tell them apart by.
  return id === 0 && kind === "typeParameter" ? undefined : `${id} ${file.language} ${name}<${args}>`;
}

/** Makes a choice among many overloads once, for all calls whose arguments have the same types. */
export function chooseOnce(
  world: World,
  overloads: readonly Declaration[],
  args: Arguments,
  file: Outline,
  choose: () => readonly Declaration[],
): readonly Declaration[] {
  const [first] = overloads;
  if (!first || overloads.length <= maxCompared || isLibrary(first)) return choose();
  const types = Array.from({ length: args.count }, (_, at) => (args.nameAt?.(at) ? undefined : describe(args.at(at))));
  if (types.includes(undefined)) return choose();
  return world.cached(first, `${file.language} ${identityOf(overloads)} ${types}`, choose, overloads);
}
