/**
 * Turns the wires of routes into whole routes. One wire gives a route for each way down to its router, each of its paths,
 * and each method or action. The path is put together from the root's prefix, the base, the routers' prefixes and the
 * wire's own path, and then its tokens are replaced: `api` + `[version]` + `cats` + `:id` gives `/api/v2/cats/:id`.
 */
import type { Declaration } from "../../facts/model";
import { methodIn } from "../../facts/wiring/urls";
import { type Compound, hole, isWire, type Wire, wireKeys, wireOf, wiringScope } from "../../facts/wiring/wire";
import type { World } from "../world";
import { actionsOf, describe, handlersOf, servedBy } from "./handlers";
import { labelsOf, middlewareNamesOf } from "./labels";
import { methodsOf } from "./methods";
import { joinPaths, type Mounting, mountingsFor, type Tokens, tokensOf } from "./routers";
import { type Context, contextOf, isDeclaration, isText, meaningsOf, textsOf } from "./values";

export interface Route {
  wire: Declaration;
  /** In capitals, or `ANY`. */
  method: string;
  route: string;
  /** The route without its base, as a test's client or a page below that base asks for it. */
  withoutBase: string;
  /** The names by which code may ask for its URL. */
  names: readonly string[];
  handlers: readonly Declaration[];
  middleware: readonly string[];
}

/** A path may start with its method, as in `GET /notes`. */
const leadingMethod = /^([A-Z]+) +/;

const replaceTokens = (path: string, tokens: Tokens): string[] =>
  Object.entries(tokens).reduce(
    (paths, [token, values]) =>
      paths.flatMap((one) => (one.includes(token) ? values.map((value) => one.replaceAll(token, value)) : one)),
    [path],
  );

/** Of the templates whose tokens are all known, those that use the most of what the routers above say. */
function templatesFor(mounting: Mounting, tokens: Tokens, otherwise: string[]): string[] {
  const known = (mounting.templates ?? []).filter((one) => !/\[\w+\]/.test(replaceTokens(one, tokens).join()));
  const used = (template: string) => Object.keys(mounting.tokens ?? {}).filter((one) => template.includes(one)).length;
  const most = Math.max(...known.map(used));
  return known.length > 0 ? known.filter((one) => used(one) === most) : otherwise;
}

function ownPathsOf(context: Context, wire: Wire, mounting: Mounting, tokens: Tokens): string[] {
  if (wire.path === undefined && wire.template !== undefined && mounting.prefix === "")
    return templatesFor(mounting, tokens, textsOf(context, wire.template));
  // An annotation that stands for another need not give a path.
  const isOptional = (wire.path as Compound | undefined)?.op === "aliased";
  return isOptional && meaningsOf(context, wire.path).length === 0 ? [""] : textsOf(context, wire.path);
}

function wholePathsOf({ absolute }: Wire, mounting: Mounting, base: string, own: string, tokens: Tokens): string[] {
  const relative = absolute === undefined ? own : own.replace(new RegExp(absolute), "");
  const below = joinPaths(relative === own ? mounting.prefix : "", relative);
  const isExempt = mounting.exemptions?.some((path) => joinPaths("/", path) === joinPaths("/", below));
  const whole = [isExempt ? "" : mounting.root, base, below].reduce(joinPaths, "/");
  return replaceTokens(whole, tokens).map((path) => {
    const cleaned = path.replace(/\/{2,}/g, "/").replaceAll(hole, "{?}");
    // An empty token at the end leaves a slash that nobody wrote.
    return whole.endsWith("/") ? cleaned : cleaned.replace(/(.)\/$/, "$1");
  });
}

function middlewareOf(wire: Wire, { prefix, middleware }: Mounting, path: string): string[] {
  const asFolder = (text: string) => joinPaths(joinPaths("/", text), "/");
  const whole = asFolder(joinPaths(prefix, path));
  const above = middleware.filter(({ under }) => !under || whole.startsWith(asFolder(under))).map(({ name }) => name);
  const removed = labelsOf(wire.without);
  return [...above, ...middlewareNamesOf(wire.middleware)].filter((name) => !removed.includes(name));
}

/** A handler that is itself a router, as in `mux.Handle("/api/", api)`, has its own routes. */
const handsOn = (context: Context, { handler }: Wire) =>
  meaningsOf(context, handler).some(
    (one) => isDeclaration(one) && isWire(one) && /^(router|mount)$/.test(wireOf(one).is),
  );

function findRoutes(world: World, declaration: Declaration): Route[] {
  const wire = wireOf(declaration);
  const context = contextOf(world, declaration);
  const mountings = mountingsFor(world, declaration);
  if (mountings.length === 0) return [];
  const named = handlersOf(context, wire.handler);
  if (named.length === 0 && handsOn(context, wire)) return [];
  const actions = actionsOf(context, wire, named);
  const written = methodsOf(context, wire.method);
  const [base = ""] = meaningsOf(context, wire.base).filter(isText);
  const [itemPath] = meaningsOf(context, wire.itemPath).filter(isText);
  const keys = meaningsOf(context, wire.key).filter(isText);
  const routes = new Map<string, Route>();
  for (const mounting of mountings) {
    const served = servedBy(context, mounting.controller, named);
    if (!served) continue;
    const tokens = { ...tokensOf(context, wire), ...mounting.tokens };
    for (const path of ownPathsOf(context, wire, mounting, tokens)) {
      const leading = methodIn(leadingMethod.exec(path)?.[1] ?? "");
      const above = middlewareOf(wire, mounting, path);
      for (const action of actions ?? [undefined]) {
        const handlers = action?.handlers ?? served;
        const { methods, middleware } = describe(world, handlers[0], action && named[0], above);
        const own = joinPaths((action?.isOnItem && itemPath) || path.replace(leadingMethod, ""), action?.path ?? "");
        const [withoutBase = ""] = wholePathsOf(wire, mounting, "", own, tokens);
        const names = (action?.name ? [action.name] : keys).flatMap((name) => replaceTokens(name, tokens));
        const choices = [action && [action.method], written, leading && [leading], mounting.methods, methods];
        for (const method of choices.find((list) => list?.length) || ["ANY"]) {
          for (const route of wholePathsOf(wire, mounting, base, own, tokens)) {
            routes.set(`${method} ${route}`, {
              wire: declaration,
              method,
              route,
              withoutBase,
              names,
              handlers,
              middleware,
            });
          }
        }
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
