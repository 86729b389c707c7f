/**
 * Extension functions are declared apart from a type and called as if they were its methods:
 *
 *     static int Words(this string text) { … }
 *     "a b".Words()
 *
 * Such a function lists its receiver as its first parameter. It is tried only when no real method takes the call. The
 * language says which functions of the name are in scope, and the first group with one that takes the call wins.
 */
import { type Declaration, Flag, has, isFunction, type Outline } from "../facts/model";
import { signatureOf } from "./calls";
import { settle } from "./evaluate";
import { type Arguments, Fit, fitsOf, takes, withLeading, worthComparing } from "./overloads";
import { isLeftOut } from "./parts";
import { mroOf } from "./supertypes";
import { external, isKnown, isLibrary, type Value } from "./values";
import type { World } from "./world";

interface MethodCall {
  /** Undefined when the call is written with no receiver. */
  receiver: Value | undefined;
  name: string;
  args: Arguments;
  file: Outline;
}

const isOutside = (type: Value) => type.is === "external" || (type.is === "instance" && isLibrary(type.declaration));

/** Whether a member that was found by its name can take the call. */
function canTake(world: World, found: Value, { args, file }: MethodCall): boolean {
  if (found.is !== "declared") return false;
  const held = settle(world, found);
  if (held !== found) return !isKnown(held) || signatureOf(world, held) !== undefined;
  return worthComparing(world, found.declarations, args, file).some(
    (one) => takes(one, args) && !fitsOf(world, one, found.bindings, args, file).includes(Fit.never),
  );
}

function findExtension(world: World, found: Value, { receiver, name, args, file }: MethodCall): Value | undefined {
  // A receiver of unknown type may have a method of the name, so such a call is left to be matched by its name.
  if (!receiver || !isKnown(receiver) || receiver.is === "type" || receiver.is === "module") return undefined;
  const all = withLeading(receiver, args);
  for (const group of world.languageOf(file).extensionFunctions?.(world, name, file) ?? []) {
    const fitting = worthComparing(world, group, all, file)
      .filter((one) => takes(one, all))
      .map((one) => ({ one, fits: fitsOf(world, one, undefined, all, file) }))
      .filter(({ fits }) => !fits.includes(Fit.never));
    if (fitting.length === 0) continue;
    const isProved = fitting.some(
      ({ one, fits }) => fits[0] !== Fit.unsure && !(isOutside(receiver) && isLeftOut(world, one)),
    );
    // A method that the library describes would come first, but its description does not say which calls it takes.
    const hasRival = found.is === "declared" && found.declarations.some((one) => isLibrary(one) && isFunction(one));
    const isGuess = !isProved || hasRival;
    const declarations = fitting.map(({ one }) => one);
    return { is: "declared", declarations, receiver, bindings: undefined, isGuess, leading: receiver };
  }
  return undefined;
}

/** Whether the call must be meant for a method that the type inherits from outside the repository. */
function isInheritedFromOutside(world: World, found: Value, { name, args, file }: MethodCall): boolean {
  if (found.is !== "declared" || !found.receiver) return false;
  const mayBeMeant = (one: Declaration) =>
    isLibrary(one) || (isFunction(one) && !has(one, Flag.getter) && takes(one, args));
  if (found.declarations.some(mayBeMeant) || settle(world, found).is === "external") return false;
  const library = world.libraryOf(file);
  const anyType = library.find("@Any");
  return Boolean(anyType && library.membersOf(anyType, name)) || mroOf(world, found.receiver).some(isOutside);
}

/** What a call means in a language with extension functions. `found` is the member of that name, whatever it takes. */
export function methodOrExtension(world: World, found: Value, call: MethodCall): Value {
  const isOurs = found.is === "declared" && !found.declarations.some(isLibrary);
  if (isOurs && canTake(world, found, call)) return found;
  const extension = findExtension(world, found, call);
  return extension ?? (isInheritedFromOutside(world, found, call) ? external() : found);
}
