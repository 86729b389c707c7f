import { isFunction, nothing, type Outline, type Term } from "../../facts/model";
import { signatureOf } from "../../resolve/calls";
import { contentOf, evaluate, settle, typeOf } from "../../resolve/evaluate";
import { substitute } from "../../resolve/generics";
import { mroOf } from "../../resolve/supertypes";
import { external, isLibrary, isTypeParameter, noValue, unknownValue, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { objectsOf } from "./levels";

/** The nearest supertype that all the branches of an `if` or a `when` share. */
export function commonType(world: World, value: Value): Value {
  if (value.is !== "union") return value;
  const [first = nothing, ...others] = value.items.map((item) => mroOf(world, item));
  const isShared = (type: Value) =>
    type.is === "instance" &&
    others.every((mro) => mro.some((one) => one.is === "instance" && one.declaration === type.declaration));
  return first.find(isShared) ?? value;
}

/** The value of a name: an object for a class, and for a Java getter its result. */
function valueOfName(world: World, found: Value): Value {
  if (found.is === "type") return objectsOf(world, found)[0] ?? found;
  if (found.is === "external" && !found.isInstance) return { ...found, name: "", isInstance: true };
  const [getter] = found.is === "declared" && !found.isGuess ? found.declarations.filter(isFunction) : nothing;
  if (!getter || found.is !== "declared") return commonType(world, settle(world, found));
  return substitute(typeOf(world, getter), found.bindings, found.receiver);
}

/** Answers the questions of `ask`. A function type keeps its receiver last, in a tuple. */
export function answer(world: World, { name, operands: [subject, otherwise] }: Term, file: Outline): Value {
  if (name === "@value") return subject ? valueOfName(world, evaluate(world, subject, file)) : unknownValue;
  const value = contentOf(world, subject, file);
  if (name === "@this") return (value.is === "tuple" && value.items.find((one) => one.is !== "none")) || unknownValue;
  const parameters = signatureOf(world, value)?.parameters;
  if (!parameters)
    return name === "@it" && value.is === "external" && value.args.length === 0
      ? valueOfName(world, external())
      : unknownValue;
  const [first, last] = [parameters[0], parameters.at(-1)];
  const known = (type: Value = unknownValue) =>
    isTypeParameter(type) && isLibrary(type.declaration) ? unknownValue : type;
  if (name === "@receiver") return last?.is === "tuple" ? known(last.items[0]) : noValue;
  // A lambda that takes nothing has no `it` of its own.
  return first && first.is !== "tuple" ? known(first) : contentOf(world, otherwise, file);
}
