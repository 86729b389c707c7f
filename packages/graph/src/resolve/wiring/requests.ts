/** Finds the routes that a request reaches, also through the repository's own wrappers around a client. */

import type { Declaration } from "../../facts/model";
import { matchOf, parseUrl } from "../../facts/wiring/urls";
import { type Compound, type Expression, hole, namedRoute, requestsName, wireOf } from "../../facts/wiring/wire";
import { closest } from "../paths";
import type { World } from "../world";
import { isInTest } from "./applications";
import { methodsOf } from "./methods";
import { joinPaths, mountingsFor } from "./routers";
import { allRoutes, type Route } from "./routes";
import { routesWithName, spellingsFor } from "./spellings";
import { type Context, calleesOf, enter, isOpaque, isText, meaningsOf, textsOf } from "./values";

export interface Request {
  framework: string;
  /** `ANY` if it is not known. */
  method: string;
  url: string;
  /** Whether the client, and so its base URL, was traced. */
  isBaseKnown: boolean;
  /** Nothing shows that the receiver is a client, so this counts only if it fits a route. */
  isDoubtful: boolean;
}

const maxWrappers = 4;
const urlSign = new RegExp(`[/${hole}${namedRoute}]`);
const routeName = new RegExp(`${namedRoute}([^?#]*)`);
const identityOf = ({ method, url }: Request) => `${method} ${url}`;

/** `fetch(url, options)` is a GET only if its options can be seen to name no method. */
function isMethodHidden(context: Context, method: Expression | undefined): boolean {
  if (typeof method !== "object") return false;
  return method.op !== "member" || meaningsOf(context, method).length > 0 || isOpaque(context, method.parts?.[0]);
}

/** A helper that cannot be followed, as in `window.baseUrl("/notes")`, is taken to put a base before its path. */
function urlsOf(context: Context, url: Expression | undefined): string[] {
  const texts = textsOf(context, url);
  const isHelper = typeof url === "object" && url.op === "call" && /url$/i.test(url.name ?? "");
  const passed = isHelper && texts.every(isOpen) ? meaningsOf(context, url.parts?.[0]).filter(isText) : [];
  return passed.some((path) => path.startsWith("/")) ? passed.map((path) => hole + path) : texts;
}

/** The requests that a wire makes. A call of a wrapper makes those to which its arguments add something. */
export function requestsOf(context: Context, declaration: Declaration): Request[] {
  const wire = wireOf(declaration);
  if (wire.is === "call") return requestsThrough(context, wire.value as Compound);
  const mountings = mountingsFor(context.world, declaration);
  const bases = mountings.length > 0 ? mountings : [{ prefix: "", isProven: false }];
  const written = methodsOf(context, wire.method);
  const methods = written.length > 0 ? written : [isMethodHidden(context, wire.method) ? "ANY" : "GET"];
  return bases.flatMap(({ prefix, isProven }) =>
    urlsOf(context, wire.url).flatMap((url) =>
      methods.map((method) => ({
        framework: wire.framework ?? "",
        method,
        url: /^\w+:\/\//.test(url) || url.includes(namedRoute) ? url : joinPaths(prefix, url),
        isBaseKnown: isProven && prefix !== "",
        isDoubtful: mountings.length === 0 || !(urlSign.test(url) || isProven),
      })),
    ),
  );
}

function requestsThrough(context: Context, call: Compound): Request[] {
  if ((context.calls?.size ?? 0) >= maxWrappers) return [];
  return calleesOf(context, call).flatMap((wrapper) => {
    const args = call.parts ?? [];
    const unknowns = args.map((): Expression => ({ op: "unknown" }));
    const [bound, alone] = [enter(context, wrapper, args), enter(context, wrapper, unknowns)];
    if (!bound || !alone) return [];
    const leavesUrlOpen = (inner: Declaration) => requestsOf(alone, inner).every(({ url }) => isOpen(url));
    const wrapped = context.world.catalogue.get(wrapper.id, requestsName).filter(leavesUrlOpen);
    return wrapped.flatMap((inner) => requestsOf(bound, inner));
  });
}

/** Whether a URL leaves its route open: nothing follows its base but something unknown. */
export const isOpen = (url: string): boolean =>
  /^([^/]*\/\/[^/]*)?\W*((api|v\d+)\W*)*$/.test(url) && url.includes(hole);

/** A namespace, as in `shop:detail`, is nearly always a folder of the file that registers the route, or in its path. */
function routesNamed(world: World, written: string, isOffered: (route: Route) => boolean): Route[] {
  const [name = "", namespace = ""] = written.split(":").reverse();
  const named = routesWithName(allRoutes(world), name).filter(isOffered);
  const inside = named.filter(({ wire, route }) => `/${wire.file.path}${route}/`.includes(`/${namespace}/`));
  return inside.length > 0 ? inside : named;
}

/** The routes that fit a request best. With `isGuess`, an unknown part of the URL would have to spell a fixed word. */
export function routesFor(
  { world, file }: Context,
  request: Request,
  isFromTest: boolean,
): { routes: readonly Route[]; isGuess: boolean } {
  const { segments, hasUnknownBase, isRemote } = parseUrl(request.url);
  const isOffered = ({ method, wire }: Route) =>
    (method === request.method || method === "ANY" || request.method === "ANY") && (isFromTest || !isInTest(wire));
  const name = routeName.exec(request.url)?.[1];
  if (name !== undefined) {
    const routes = routesNamed(world, name, isOffered);
    return { routes: closest(routes, file.path, ({ wire }) => wire.file.path), isGuess: false };
  }
  // A base URL that was not traced, or a proxy, may add the first segments.
  const mostSkipped = isRemote ? -1 : hasUnknownBase || !request.isBaseKnown ? 3 : 0;
  let guesses: Route[] = [];
  for (let skipped = 0; skipped <= mostSkipped; skipped++) {
    const matches = spellingsFor(allRoutes(world), segments, skipped).flatMap(({ route, path, bonus }) => {
      const match = isOffered(route) && matchOf(segments, path, skipped);
      if (!match) return [];
      // After an unknown base, a route of parameters alone would fit nearly anything.
      const isBase = hasUnknownBase
        ? match.hasWord
        : path.slice(0, skipped).every(({ text }) => /^(api|rest|v\d+)$/.test(text));
      return isBase ? { route, ...match, score: match.score + bonus } : [];
    });
    const sure = matches.filter(({ isGuess }) => !isGuess);
    const best = Math.max(...sure.map(({ score }) => score));
    const routes = sure.filter(({ score }) => score === best).map(({ route }) => route);
    if (routes.length > 0) return { routes: closest(routes, file.path, ({ wire }) => wire.file.path), isGuess: false };
    if (guesses.length === 0) guesses = matches.map(({ route }) => route);
  }
  return { routes: guesses, isGuess: true };
}

export const distinctRequests = (requests: readonly Request[]): Request[] => [
  ...new Map(requests.map((request) => [identityOf(request), request])).values(),
];
