/** Pairs what is sent on a channel with those who listen for it. */
import { groupBy } from "@x/common";
import { type Declaration, isVariable } from "../../facts/model";
import { mroOf } from "../../resolve/members";
import { instanceOf } from "../../resolve/values";
import type { World } from "../../resolve/world";
import { hole, wireKeys, wireOf, wiringScope } from "../wire";
import { contextOf, isSwitchedOn } from "./routers";
import { declarationsAt, handlersOf, isText, labelsOf, type Meaning, meaningsOf } from "./values";

/** What a wire sends or listens for. Something from a dependency, such as a signal, goes by its name. */
export function keysOf(world: World, declaration: Declaration): Meaning[] {
  const context = contextOf(world, declaration);
  const { key, handler } = wireOf(declaration);
  if (key === undefined) return handlersOf(context, handler);
  const meanings = meaningsOf(context, key).filter((one) => !isText(one) || !one.includes(hole));
  const isNamed = typeof key === "object" && (key.op === "name" || key.op === "list");
  // Two variables that hold values of one class are still two signals.
  const variables = isNamed && !meanings.some(isText) ? declarationsAt(context, key.term).filter(isVariable) : [];
  return [variables, meanings].find((found) => found.length > 0) ?? (isNamed ? labelsOf(key) : []);
}

export const nameOfKey = (key: Meaning): string => (isText(key) ? key : key.name);

export function listenersOf(world: World, channel: string, key: Meaning): Declaration[] {
  const find = () => {
    const wires = world.catalogue
      .get(wiringScope, wireKeys.listeners(channel))
      .filter((wire) => isSwitchedOn(world, wire));
    return groupBy(
      wires.flatMap((wire) => keysOf(world, wire).map((heard) => ({ heard, wire }))),
      ({ heard }) => heard,
    );
  };
  const table = world.cached<ReturnType<typeof find>>(world, `listeners ${channel}`, find, new Map());
  const supertypes = !isText(key) && key.kind === "class" ? mroOf(world, instanceOf(key)) : [];
  const keys = new Set([key, ...supertypes.flatMap((type) => (type.is === "instance" ? type.declaration : []))]);
  return [...keys]
    .flatMap((one) => table.get(one) ?? [])
    .flatMap(({ wire }) => handlersOf(contextOf(world, wire), wireOf(wire).handler));
}
