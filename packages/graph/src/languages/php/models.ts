/** What Laravel gives back: a finder's model, as in `Hen::where(…)->first()`, and the class that a container is asked for. */
import type { Term } from "../../facts/model";
import { either, instance, member } from "../../facts/terms";
import { mroOf } from "../../resolve/supertypes";
import { instanceOf, unknownValue, type Value } from "../../resolve/values";
import type { World } from "../../resolve/world";

// Methods are in lower case, as they are looked up.
const finders = /^(?:(?:find|first)(?:orfail|ornew)?|firstwhere|(?:first|update)orcreate|(?:force)?create|sole)$/;
const queries = /^(?:query|(?:or)?where\w*|with\w*|orderby\w*|latest|oldest|select|lockforupdate)$/;
const modelName = "@model";

/** The result of a method's call, which is a model if the call is a finder on a model's class. */
export function withModel(name: string, receiver: Term, result: Term): Term {
  if (!finders.test(name.toLowerCase())) return result;
  let start: Term | undefined = receiver;
  while (start?.op === "call" && queries.test(start.operands[0]?.name ?? "")) start = start.operands[0]?.operands[0];
  return start && /^(?:member|declared)$/.test(start.op) ? either(instance(member(start, modelName)), result) : result;
}

/** Answers only for `@model`, which is the class itself if that extends one of Eloquent's. */
export function findModel(world: World, owner: Value, name: string): Value | undefined {
  if (name !== modelName) return undefined;
  const supertypes = owner.is === "type" ? mroOf(world, instanceOf(owner.declaration)) : [];
  const isModel = supertypes.some(
    (one) => one.is === "external" && /^(?:Model|User|Authenticatable|Pivot)$/i.test(one.name),
  );
  return isModel ? owner : unknownValue;
}

/** The result of a call, which is an object of the class if the call is `app(Cart::class)` or the like. */
export function withService(callText: string, result: Term): Term {
  const isLookup =
    /^(?:app|resolve|(?:App::|(?:app\(\)|\$(?:this->)?(?:app|container))->)(?:make|get))\([\w\\]+::class\b/.test(
      callText,
    );
  const type = result.operands[1];
  return isLookup && type ? instance(type) : result;
}
