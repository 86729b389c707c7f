/**
 * Turns the wires of a file into edges and entry points. Like all resolution it reads other files only through the
 * catalogue, so an update resolves a file again when a route, a mount or a listener that it depends on changes.
 *
 * A request or an event gives a `calls` edge to each handler. A route or a listener gives a `references` edge from where
 * it is registered to its handler. All of these have `via`.
 */
import { groupBy, memoize } from "@x/common";
import { type Declaration, isSymbol, type Outline, type Position, type Site } from "../../facts/model";
import { parseUrl } from "../../facts/wiring/urls";
import { type Expression, hole, isWire, namedRoute, wireOf } from "../../facts/wiring/wire";
import type { ResolvedEdge, ResolvedEntry } from "../../resolved";
import { maxCandidates } from "../resolutions";
import type { World } from "../world";
import { isInTest, isSwitchedOn } from "./applications";
import { keysOf, listenersOf, nameOfKey } from "./events";
import { possibleListenersOf, possibleRequestsAt, wildcardListenersOf } from "./guesses";
import { handlersOf } from "./handlers";
import { inheritedRequests } from "./inherited";
import { labelsOf } from "./labels";
import { isMadeRouter, routersAt } from "./links";
import { distinctRequests, isOpen, type Request, requestsOf, routesFor } from "./requests";
import { mountingsFor } from "./routers";
import { allRoutes, routesOf } from "./routes";
import { contextOf } from "./values";

type WiredEdge = Omit<ResolvedEdge, "source" | "line" | "kind">;

const idsOf = (handlers: readonly Declaration[]) => [...new Set(handlers.filter(isSymbol).map(({ id }) => id))];

function endsOf(handlers: readonly Declaration[], isGuess = false): Omit<WiredEdge, "name"> {
  const ids = idsOf(handlers);
  if (ids.length === 0) return { state: "ambiguous", doubt: "value" };
  if (ids.length === 1 && !isGuess) return { state: "resolved", target: ids[0] };
  const candidates = ids.slice(0, maxCandidates);
  return {
    state: "ambiguous",
    doubt: "several",
    candidates,
    ...(ids.length > maxCandidates && { moreCandidates: true }),
  };
}

/** `sender` is the wire or the function that sends them. */
function requestEdges(world: World, sender: Declaration, sent: readonly Request[], mayNotBeSent = false): WiredEdge[] {
  const context = contextOf(world, sender);
  const requests = distinctRequests(sent);
  // A repository with no routes has no other end for any request.
  if (requests.length === 0 || allRoutes(world).length === 0) return [];
  return requests.flatMap((request): WiredEdge | [] => {
    const name = `${request.method} ${request.url.replace(/\?.*/s, "").replaceAll(hole, "{?}").replace(namedRoute, "")}`;
    const via = `${request.framework} request`;
    if (isOpen(request.url)) return request.isDoubtful ? [] : { name, via, ...endsOf([]) };
    const { routes, isGuess } = routesFor(context, request, isInTest(sender));
    const [first] = routes;
    if (!first && request.isDoubtful) return [];
    // An unknown part may hide any number of segments, and a route's name may be built in a way that is not followed.
    const { segments, hasUnknownBase, isRemote } = parseUrl(request.url);
    const isPartial = hasUnknownBase || (!isRemote && segments.includes(hole));
    const isUnproven = isPartial || request.url.includes(namedRoute);
    if (!first) return isUnproven ? { name, via, ...endsOf([]) } : { name, via, state: "external" };
    const ends = endsOf(
      routes.flatMap(({ handlers }) => handlers),
      isGuess || mayNotBeSent,
    );
    return {
      name:
        ends.state === "resolved" ? `${first.method === "ANY" ? request.method : first.method} ${first.route}` : name,
      via,
      ...ends,
    };
  });
}

function requestEdgesAt(world: World, wire: Declaration): WiredEdge[] {
  const followed = requestsOf(contextOf(world, wire), wire);
  return followed.length > 0
    ? requestEdges(world, wire, followed)
    : requestEdges(world, wire, possibleRequestsAt(world, wire), true);
}

function sentEdges(world: World, wire: Declaration): WiredEdge[] {
  const { is, framework, channel = "", handler, on, key: written, mayReach } = wireOf(wire);
  if (!isSwitchedOn(world, wire)) return [];
  if (is === "run") {
    const holders = handler === undefined ? routersAt(world, wire, on).filter(isMadeRouter) : [wire];
    const handlers = holders.flatMap((one) => handlersOf(contextOf(world, one), wireOf(one).handler)).filter(isSymbol);
    return handlers[0] ? [{ name: handlers[0].name, via: framework, ...endsOf(handlers) }] : [];
  }
  // Only a call on a queue sends anything, and `add` is called on much else.
  if (written === undefined && on !== undefined && mountingsFor(world, wire).length === 0) return [];
  const keys = keysOf(world, wire);
  const via = `${framework} ${channel}`;
  if (keys.length === 0 && !mayReach) {
    // A sender that names its emitter cannot reach the listeners of every other.
    const handlers = on !== undefined && written !== undefined ? [] : possibleListenersOf(world, channel);
    return [{ name: channel, via, ...endsOf(handlers, true) }];
  }
  return keys.flatMap((key) => {
    const name = nameOfKey(key);
    const sure = mayReach ? [] : listenersOf(world, wire, channel, key);
    const possible =
      mayReach?.flatMap((one) => possibleListenersOf(world, one, key)) ??
      (on === undefined ? wildcardListenersOf(world, channel, key) : []);
    const edges = idsOf(sure).map((target): WiredEdge => ({ name, via, state: "resolved", target }));
    return possible.some(isSymbol) ? [...edges, { name, via, ...endsOf(possible, true) }] : edges;
  });
}

/** A title is a text, or a list of words and names. */
const titleOf = (title: Expression): string[] => [labelsOf(title).join(" ")];

function entriesOf(
  world: World,
  wire: Declaration,
): (Omit<ResolvedEntry, "line"> & { handlers: readonly Declaration[] })[] {
  const { is, framework = "", kind = "listener", handler, title } = wireOf(wire);
  if (is === "route") {
    return routesOf(world, wire).map(({ method, route, handlers, middleware }) => ({
      kind: "route",
      framework,
      method,
      name: route,
      handlers,
      ...(middleware.length > 0 && { middleware: [...middleware] }),
    }));
  }
  if (is !== "listen" || !isSwitchedOn(world, wire)) return [];
  const handlers = handlersOf(contextOf(world, wire), handler);
  const names = title === undefined ? keysOf(world, wire).map(nameOfKey) : titleOf(title);
  return handlers.map((one) => ({ kind, framework, name: names.join(", ") || one.name, handlers: [one] }));
}

/** The symbol that a wire is written in. Its `type` is set if that is an inline handler. */
function sourceOf(wire: Declaration): number {
  let source = wire.type?.declaration ?? wire;
  while (source.parent && !isSymbol(source)) source = source.parent;
  return source.id;
}

/**
 * Says of a handler's mention, and of the annotation that registers it, that they have been followed. Another
 * annotation on the same line has not been.
 */
function explain(wire: Declaration, here: readonly ResolvedEdge[], registration: ResolvedEdge, edges: ResolvedEdge[]) {
  const { target, via } = registration;
  const { annotation } = wireOf(wire);
  for (const edge of here) {
    // `@router.get` is matched by its last part.
    const isMatched = edge.name.split(/[.:\\]/).at(-1) === annotation;
    if (edge.state === "external" && edge.source === target && isMatched) edge.via = via;
  }
  const mention = here.find((edge) => edge.asValue && !edge.via && edge.target === target);
  if (mention) mention.via = via;
  else edges.push(registration);
}

/**
 * Whether a wired call takes the place of an edge written in it. In `bake.delay()` the task is not passed on to unknown
 * code, and in `Enqueue<Oven>(x => x.Bake())` the receiver is not unknown.
 */
function isSettledBy({ kind, state, name, target, asValue, via }: ResolvedEdge, wired: WiredEdge): boolean {
  if (via || wired.state !== "resolved") return false;
  return kind === "calls" ? state === "ambiguous" && name === wired.name : !!asValue && target === wired.target;
}

/** Adds the edges of a file's wires to those of its sites, and gives its entry points. */
export function resolveWiring(
  world: World,
  file: Outline,
  positions: readonly Position[],
  edges: ResolvedEdge[],
  sites: readonly Site[] = [],
): ResolvedEntry[] {
  const entries: ResolvedEntry[] = [];
  const [listed, replaced] = [new Set<string>(), new Set<ResolvedEdge>()];
  const edgesByLine = memoize(() => groupBy(edges, ({ line }) => line));
  const edgesOn = (first: number, last = first) =>
    Array.from({ length: last - first + 1 }, (_, at) => edgesByLine().get(first + at) ?? []).flat();
  for (const { site, requests } of inheritedRequests(world, file, sites)) {
    for (const edge of requestEdges(world, site.source, requests))
      edges.push({ kind: "calls", source: site.source.id, line: site.line, ...edge });
  }
  for (const [at, wire] of file.declarations.entries()) {
    const position = positions[at];
    if (!isWire(wire) || !position) continue;
    const { is } = wireOf(wire);
    const site = { source: sourceOf(wire), line: position.line };
    const calls =
      is === "request" || is === "call"
        ? requestEdgesAt(world, wire)
        : is === "send" || is === "run"
          ? sentEdges(world, wire)
          : [];
    for (const edge of calls) {
      // A loop over a table gives one wire for each row, and they may agree.
      const identity = `${site.source} ${site.line} ${edge.name} ${edge.target}`;
      if (listed.has(identity)) continue;
      listed.add(identity);
      const mention = edgesOn(site.line, position.endLine).find((one) => isSettledBy(one, edge));
      if (mention) replaced.add(mention);
      const { source, line } = mention?.kind === "calls" ? mention : site;
      edges.push({ kind: "calls", source, line, ...edge });
    }
    for (const { handlers, ...entry } of entriesOf(world, wire)) {
      // Where a manifest names two frameworks with the same words, both may claim one call.
      const identity = `${site.line} ${entry.method} ${entry.name}`;
      if (entry.kind === "route" && listed.has(identity)) continue;
      listed.add(identity);
      const [handler, ...rivals] = handlers.filter(isSymbol);
      const isSettled = handler && rivals.length === 0;
      entries.push({
        ...entry,
        line: site.line,
        ...(isInTest(wire) && { test: true }),
        ...(isSettled && { handler: handler.id }),
      });
      if (!isSettled) continue;
      const via = [entry.framework, entry.kind, entry.method, entry.name].filter(Boolean).join(" ");
      explain(
        wire,
        edgesOn(position.startLine, position.endLine).filter(({ kind }) => kind === "references"),
        { kind: "references", state: "resolved", ...site, name: handler.name, target: handler.id, asValue: true, via },
        edges,
      );
    }
  }
  for (const mention of replaced) edges.splice(edges.indexOf(mention), 1);
  return entries;
}
