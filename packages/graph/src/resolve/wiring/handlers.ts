/** Finds the handlers of a route, and what their own declarations say about it. */
import { type Declaration, isFunction, isSymbol, isVariable } from "../../facts/model";
import {
  borneName,
  type Compound,
  type Expression,
  isOp,
  valuesName,
  type Wire,
  wireOf,
} from "../../facts/wiring/wire";
import type { World } from "../world";
import { isSwitchedOn } from "./applications";
import { labelsOf, middlewareNamesOf } from "./labels";
import { methodsOf } from "./methods";
import {
  ancestorsOf,
  type Context,
  calleesOf,
  contextOf,
  enter,
  isDeclaration,
  isText,
  type Meaning,
  meaningsOf,
  membersNamed,
} from "./values";

/** The functions or classes that a handler stands for. Wrappers such as `catchErrors(show)` are seen through. */
export function handlersOf(context: Context, expression: Expression | undefined): Declaration[] {
  const isCode = (one: Meaning): one is Declaration => isDeclaration(one) && (isFunction(one) || one.kind === "class");
  if (typeof expression !== "object") return [];
  if (expression.op === "list")
    return expression.parts?.map((part) => handlersOf(context, part)).findLast((found) => found.length > 0) ?? [];
  if (expression.op === "call") {
    // A class is a handler only if a call makes one of it, as in `guard(Page.as_view())`.
    const isMade = (expression.parts?.[0] as Compound | undefined)?.op === "call";
    const wrapped = handlersOf(context, { op: "list", parts: expression.parts }).filter(
      (one) => isFunction(one) || (isMade && one.kind === "class"),
    );
    const made = [wrapped, calleesOf(context, expression), handlersOf(context, expression.receiver)].find(
      (found) => found.length > 0,
    );
    if (made) return made;
  }
  const meanings = meaningsOf(context, expression).filter(isDeclaration);
  if (meanings.some(isCode)) return [...new Set(meanings.filter(isCode))];
  return [...new Set(meanings.filter(isVariable).flatMap((variable) => wrappedIn(context, variable) ?? variable))];
}

/**
 * What a variable such as `view = guard(show)` wraps. If the function is written inline it has no symbol, and the
 * variable has its calls.
 */
function wrappedIn(context: Context, variable: Declaration): Declaration[] | undefined {
  const inside = enter(context, variable);
  const found = context.world.catalogue.get(variable.id, valuesName).flatMap((held) => {
    const { value } = wireOf(held);
    if (!inside || !isOp(value, "call")) return [];
    const wrappers = calleesOf(inside, value);
    return handlersOf(inside, value).filter((one) => isSymbol(one) && !isVariable(one) && !wrappers.includes(one));
  });
  return found.length > 0 ? found : undefined;
}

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
  const membersFor = (action: string) =>
    wire.renamed === undefined
      ? [action]
      : meaningsOf(context, { op: "member", parts: [wire.renamed, action] }).filter(isText);
  const found = wire.actions
    ?.filter(({ action }) => isKept(context, wire, action))
    .flatMap((one) => membersFor(one.action).map((action) => ({ ...one, action })))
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
