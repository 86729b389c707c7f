/** Pairs what is sent on a channel with those who listen for it. */

import { groupBy } from "@x/common";
import { type Declaration, isVariable } from "../../facts/model";
import { hole, wireKeys, wireOf, wiringScope } from "../../facts/wiring/wire";
import { evaluate, settle } from "../evaluate";
import { fewNamesakes } from "../namesakes";
import { mroOf } from "../supertypes";
import { instanceOf, isLibrary, unknownValue } from "../values";
import type { World } from "../world";
import { isSwitchedOn } from "./applications";
import { handlersOf } from "./handlers";
import { labelsOf } from "./labels";
import { mountingsFor } from "./routers";
import { contextOf, declarationsAt, isText, type Meaning, meaningsOf } from "./values";

/** What a wire sends or listens for. Something from a dependency, such as a signal, goes by its name. */
export function keysOf(world: World, declaration: Declaration): Meaning[] {
  const context = contextOf(world, declaration);
  const { key, handler, on } = wireOf(declaration);
  if (key === undefined && on !== undefined) {
    const names = mountingsFor(world, declaration).map(({ prefix }) => prefix);
    return names.filter((name) => name !== "" && !name.includes(hole));
  }
  if (key === undefined) return handlersOf(context, handler);
  const meanings = meaningsOf(context, key).filter((one) => !isText(one) || !one.includes(hole));
  const isNamed = typeof key === "object" && /^(name|list|first)$/.test(key.op);
  // Two variables that hold values of one class are still two signals.
  const variables = isNamed && !meanings.some(isText) ? declarationsAt(context, key.term).filter(isVariable) : [];
  return [variables, meanings].find((found) => found.length > 0) ?? (isNamed ? labelsOf(key) : []);
}

export const nameOfKey = (key: Meaning): string => (isText(key) ? key : key.name);

/** The variable that holds a wire's emitter, and those of the emitter's classes that are ours, its own first. */
function emitterOf(world: World, wire: Declaration) {
  const { on } = wireOf(wire);
  const term = typeof on === "object" ? on.term : undefined;
  const value = term ? settle(world, evaluate(world, term, wire.file)) : unknownValue;
  return {
    variable: declarationsAt(contextOf(world, wire), term).find(isVariable),
    classes: mroOf(world, value).flatMap((type) =>
      type.is === "instance" && !isLibrary(type.declaration) ? type.declaration : [],
    ),
  };
}

function sharesEmitter(world: World, sender: Declaration, listener: Declaration): boolean {
  if (wireOf(listener).on === undefined) return true;
  const [one, other] = [emitterOf(world, sender), emitterOf(world, listener)];
  if (one.variable && one.variable === other.variable) return true;
  // Two variables at the top of their files hold two emitters, even of one class.
  if ([one, other].every(({ variable }) => variable?.parent?.kind === "file")) return false;
  return one.classes.some((type) => type === other.classes[0]) || other.classes.some((type) => type === one.classes[0]);
}

/** What a wire's emitter can have in common with another's. A listener on no emitter has nothing, and hears them all. */
function marksOf(world: World, wire: Declaration): (Declaration | undefined)[] {
  if (wireOf(wire).on === undefined) return [undefined];
  const { variable, classes } = emitterOf(world, wire);
  return variable ? [variable, ...classes] : classes;
}

/** Many emitters use a key such as `error`, so a sender looks only at the listeners that share a mark with it. */
function onLikeEmitters(world: World, sender: Declaration, listeners: readonly { wire: Declaration }[]) {
  const wires = () => listeners.map(({ wire }) => wire);
  const sort = () =>
    groupBy(
      wires().flatMap((wire, place) => marksOf(world, wire).map((mark) => ({ mark, wire, place }))),
      ({ mark }) => mark,
    );
  const byMark = listeners.length > fewNamesakes ? world.cached(listeners, "marks", sort, undefined) : undefined;
  if (!byMark) return wires();
  const found = [undefined, ...marksOf(world, sender)].flatMap((mark) => byMark.get(mark) ?? []);
  return [...new Set(found.sort((a, b) => a.place - b.place).map(({ wire }) => wire))];
}

export function listenersOf(world: World, sender: Declaration, channel: string, key: Meaning): Declaration[] {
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
    .flatMap((one) => onLikeEmitters(world, sender, table.get(one) ?? []))
    .filter((wire) => sharesEmitter(world, sender, wire))
    .flatMap((wire) => handlersOf(contextOf(world, wire), wireOf(wire).handler));
}
