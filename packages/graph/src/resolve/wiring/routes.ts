/** Turns the wires of routes into whole routes. */
import type { Declaration } from "../../facts/model";
import { type Compound, type Expression, hole, wireKeys, wireOf, wiringScope } from "../../facts/wiring/wire";
import type { World } from "../world";
import { contextOf, joinPaths, mountingsFor } from "./routers";
import { type Context, handlersOf, isText, labelsOf, meaningsOf, membersNamed, textsOf } from "./values";

export interface Route {
  wire: Declaration;
  /** In capitals, or `ANY`. */
  method: string;
  route: string;
  handlers: readonly Declaration[];
  middleware: readonly string[];
}

const methodPattern = /get|post|put|patch|delete|head|options|trace|connect|^query$/i;
/** A path may start with its method, as in `GET /notes`. */
const leadingMethod = /^([A-Z]+) +/;

export const methodIn = (text: string): string | undefined => methodPattern.exec(text)?.[0].toUpperCase();

/** A constant from a dependency has no value here, but its name tells the method. */
export function methodsOf(context: Context, expression: Expression | undefined): string[] {
  if (typeof expression === "object" && expression.op === "list")
    return (expression.parts ?? []).flatMap((part) => methodsOf(context, part));
  const texts = meaningsOf(context, expression).filter(isText);
  return (texts.length > 0 ? texts : labelsOf(expression)).flatMap((text) => methodIn(text) ?? []);
}

/** The routes that a resource stands for. Undefined if the wire is a single route. */
function actionsOf(context: Context, wire: Declaration, owners: readonly Declaration[]) {
  const { actions, only, except, onlyDefined } = wireOf(wire);
  const [kept, dropped] = [only, except].map((list) => meaningsOf(context, list));
  const found = actions
    ?.filter(({ action }) => (only === undefined || kept?.includes(action)) && !dropped?.includes(action))
    .map((one) => ({ ...one, handlers: owners.flatMap((owner) => membersNamed(context, owner, one.action)) }))
    .filter(({ handlers }) => !onlyDefined || handlers.length > 0);
  return onlyDefined && found?.length === 0 ? undefined : found;
}

function findRoutes(world: World, declaration: Declaration): Route[] {
  const wire = wireOf(declaration);
  const context = contextOf(world, declaration);
  const mountings = mountingsFor(world, declaration);
  if (mountings.length === 0) return [];
  const handlers = handlersOf(context, wire.handler);
  const actions = actionsOf(context, declaration, handlers);
  const tokens = ((wire.tokens as Compound | undefined)?.parts ?? []) as Compound[];
  const written = methodsOf(context, wire.method);
  const paths = textsOf(context, wire.path);
  const routes = new Map<string, Route>();
  for (const mounting of mountings) {
    const middleware = [...new Set([...mounting.middleware, ...labelsOf(wire.middleware)])];
    for (const path of paths) {
      const own = path.replace(leadingMethod, "");
      const relative = wire.absolute === undefined ? own : own.replace(new RegExp(wire.absolute), "");
      let whole = joinPaths(relative === own ? mounting.prefix : "", relative);
      whole = mounting.exemptions?.find((one) => joinPaths(one.prefix, one.path) === whole)?.path ?? whole;
      for (const { name = "", parts } of tokens) whole = whole.replaceAll(name, textsOf(context, parts?.[0])[0] ?? "");
      const inherited = [leadingMethod.exec(path)?.[1] ?? [], mounting.methods ?? []]
        .flat()
        .flatMap((one) => methodIn(one) ?? []);
      const methods = [written, inherited].find((list) => list.length > 0) ?? ["ANY"];
      for (const one of actions ?? methods.map((method) => ({ method, path: "", handlers }))) {
        const route = joinPaths("/", joinPaths(whole, one.path)).replaceAll(hole, "{?}");
        routes.set(`${one.method} ${route}`, {
          wire: declaration,
          method: one.method,
          route,
          handlers: one.handlers,
          middleware,
        });
      }
    }
  }
  return [...routes.values()];
}

export const routesOf = (world: World, wire: Declaration): readonly Route[] =>
  world.cached(wire, "routes", () => findRoutes(world, wire), []);

export const allRoutes = (world: World): readonly Route[] =>
  world.cached(
    world,
    "routes",
    () => world.catalogue.get(wiringScope, wireKeys.routes).flatMap((wire) => routesOf(world, wire)),
    [],
  );
