/** Finds the handlers of a route, and what their own declarations say about it. */
import { type Declaration, isFunction } from "../../facts/model";
import { borneName, type Wire, wireOf } from "../../facts/wiring/wire";
import type { World } from "../world";
import { methodsOf } from "./methods";
import { contextOf, isSwitchedOn } from "./routers";
import { ancestorsOf, type Context, isText, labelsOf, meaningsOf, membersNamed, middlewareNamesOf } from "./values";

/** The `describe` wires of a handler and of its class, from the most distant supertype inwards. */
function descriptionsOf(world: World, handler: Declaration, owner = handler.parent): Declaration[] {
  const type = handler.kind === "class" ? handler : owner;
  const types = type?.kind === "class" ? [type, ...ancestorsOf(world, type)].reverse() : [];
  return [...new Set([...types, handler])]
    .flatMap(({ id }) => world.catalogue.get(id, borneName("describe")))
    .filter((wire) => isSwitchedOn(world, wire));
}

/** Whether an action is among a wire's `only`, and not among its `except`. */
function isKept(context: Context, { only, except }: Wire, action: string): boolean {
  const isAmong = (list: Wire["only"]) => meaningsOf(context, list).includes(action);
  return (only === undefined || isAmong(only)) && !isAmong(except);
}

/** The methods to which a handler limits itself, and the route's middleware as the handler changes it. */
export function describe(
  world: World,
  handler: Declaration | undefined,
  owner: Declaration | undefined,
  above: readonly string[],
) {
  let [methods, middleware] = [[] as string[], above];
  for (const description of handler ? descriptionsOf(world, handler, owner) : []) {
    const [wire, context] = [wireOf(description), contextOf(world, description)];
    if (!isKept(context, wire, handler?.name ?? "")) continue;
    if (wire.method !== undefined) methods = methodsOf(context, wire.method);
    const removed = labelsOf(wire.without);
    middleware = [...middleware, ...middlewareNamesOf(wire.middleware)].filter((name) => !removed.includes(name));
  }
  return { methods, middleware: [...new Set(middleware)] };
}

/** The routes that a resource stands for. Undefined if the wire is a single route. */
export function actionsOf(context: Context, wire: Wire, owners: readonly Declaration[]) {
  const { world } = context;
  const provides = (owner: Declaration, action: string) =>
    descriptionsOf(world, owner).some((one) =>
      meaningsOf(contextOf(world, one), wireOf(one).provides).filter(isText).includes(action),
    );
  // Where a dependency provides the action, the class is the nearest thing to a handler that we have.
  const handlersOf = (owner: Declaration, action: string) => {
    const defined = membersNamed(context, owner, action);
    return defined.length === 0 && owner.kind === "class" && provides(owner, action) ? [owner] : defined;
  };
  const found = wire.actions
    ?.filter(({ action }) => isKept(context, wire, action))
    .map((one) => ({ ...one, handlers: owners.flatMap((owner) => handlersOf(owner, one.action)) }))
    .filter(({ handlers }) => !wire.onlyDefined || handlers.length > 0);
  return wire.onlyDefined && found?.length === 0 ? undefined : found;
}

/**
 * What a controller runs for a method that it inherits: its override, if it has one. Undefined if the override has a
 * route of its own, which takes the place of the inherited one.
 */
export function servedBy(context: Context, controller: Declaration | undefined, handlers: readonly Declaration[]) {
  const [method] = handlers;
  if (!controller || !method || !isFunction(method) || method.parent === controller) return handlers;
  const namesakes = membersNamed(context, controller, method.name);
  const [override, ...overloads] = namesakes.filter(({ parameters }) => parameters.length === method.parameters.length);
  if (!override || override === method || overloads.length > 0) return handlers;
  const { world } = context;
  return world.catalogue.get(override.id, borneName("route")).some((one) => isSwitchedOn(world, one))
    ? undefined
    : [override];
}
