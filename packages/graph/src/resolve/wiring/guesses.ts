/** Finds what a message may reach when it cannot be followed. These become ambiguous edges, and so gaps of their handlers. */
import { escapePattern, groupBy } from "@x/common";
import type { Declaration } from "../../facts/model";
import { methodIn } from "../../facts/wiring/urls";
import { isOp, wireKeys, wireOf, wiringScope } from "../../facts/wiring/wire";
import type { World } from "../world";
import { isSwitchedOn } from "./applications";
import { keysOf } from "./events";
import { handlersOf } from "./handlers";
import type { Request } from "./requests";
import { contextOf, isText, type Meaning, meaningsOf } from "./values";

const apiPath = /^\W*api\/\w/;
/** Calls that build or compare a URL, mount something on it or answer it. */
const handlesText =
  /^(Request|\w*(url|Url|URL)|use|mount|route|match|test|includes|\w+With|to[A-Z]\w*|describe|it|get|post|put|patch|delete|all)$/;

/** The requests of a call whose function cannot be followed. Few things but a request are given the path of an API. */
export function possibleRequestsAt(world: World, wire: Declaration): Request[] {
  const { value } = wireOf(wire);
  if (!isOp(value, "call") || handlesText.test(value.name ?? "")) return [];
  const method = methodIn(value.name ?? "") ?? "ANY";
  return meaningsOf(contextOf(world, wire), value.parts?.[0])
    .filter(isText)
    .filter((url) => apiPath.test(url))
    .map((url) => ({ framework: "Possible", method, url, isBaseKnown: false, isDoubtful: true }));
}

/** For each key, the handlers that listen for it in a channel, on any emitter. All of them are under `undefined`. */
function handlersByKey(world: World, channel: string) {
  const find = () => {
    const heard = world.catalogue
      .get(wiringScope, wireKeys.listeners(channel))
      .filter((wire) => isSwitchedOn(world, wire))
      .flatMap((wire) => {
        const handlers = handlersOf(contextOf(world, wire), wireOf(wire).handler);
        return [undefined, ...keysOf(world, wire)].map((key) => ({ key, handlers }));
      });
    const groups = [...groupBy(heard, ({ key }) => key)];
    return new Map(groups.map(([key, group]) => [key, group.flatMap(({ handlers }) => handlers)]));
  };
  return world.cached<ReturnType<typeof find>>(world, `possible listeners ${channel}`, find, new Map());
}

export const possibleListenersOf = (world: World, channel: string, key?: Meaning): Declaration[] =>
  handlersByKey(world, channel).get(key) ?? [];

/** The handlers that listen for a pattern such as `cart.*`, which fits only where the emitter is set up for wildcards. */
export function wildcardListenersOf(world: World, channel: string, key: Meaning): Declaration[] {
  const find = () =>
    [...handlersByKey(world, channel)].flatMap(([heard, handlers]) => {
      if (typeof heard !== "string" || !heard.includes("*")) return [];
      return { pattern: new RegExp(`^${heard.split(/\*+/).map(escapePattern).join(".*")}$`), handlers };
    });
  const patterns = isText(key) ? world.cached(world, `wildcards ${channel}`, find, []) : [];
  return patterns.flatMap(({ pattern, handlers }) => (pattern.test(String(key)) ? handlers : []));
}
