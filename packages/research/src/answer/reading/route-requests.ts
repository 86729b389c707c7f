// Requests for HTTP routes: one route with its handler's code, or a list of those that hold some words.
import { editDistance, groupBy, plural } from "@x/common";
import type { EntryPoint } from "@x/graph";
import { findRoutes } from "../../navigation/application";
import { lineAt } from "./ranges";
import { preferOwn } from "./scope";
import type { Found, ReadContext, ReadRequest } from "./types";
import { labelOf } from "./units";

const listedRoutes = 60;
const nearestRoutes = 8;
const mostEndings = 3;
const sharedMiddleware = 0.8;
const fewRoutes = 10;

/** Whether a target is written as `POST /notes/:id`, `/notes/7` or a whole URL. */
export const isRoute = (target: string): boolean =>
  /^(?:(?:get|post|put|patch|delete|head|options|any) +)?(?:\/|https?:\/\/)\S*$/i.test(target);

/** The project's own entry points, without the middleware that nearly all routes have, which tells none apart. */
export async function briefEntryPoints(
  { snapshot, scope }: ReadContext,
  some?: readonly EntryPoint[],
): Promise<EntryPoint[]> {
  const all = await snapshot.graph.entryPoints();
  const users = groupBy(
    all.flatMap(({ middleware = [] }) => middleware),
    (name) => name,
  );
  const routes = all.filter(({ kind }) => kind === "route").length;
  const isTelling = (name: string) => (users.get(name)?.length ?? 0) < Math.max(fewRoutes, sharedMiddleware * routes);
  return preferOwn(scope, some ?? all).map((entry) => ({ ...entry, middleware: entry.middleware?.filter(isTelling) }));
}

/** `POST /notes [signIn] at src/app.ts:9`, or `job sendMail at src/jobs.ts:4`. */
export const describeEntry = ({ kind, method, name, middleware = [], path, line }: EntryPoint): string =>
  `${method ?? kind} ${name}${middleware.length > 0 ? ` [${middleware.join(", ")}]` : ""} at ${path}:${line}`;

/** The same, followed by its handler. */
export function describeWithHandler(entry: EntryPoint): string {
  const { handler, path } = entry;
  if (!handler || handler.kind === "file") return describeEntry(entry);
  return `${describeEntry(entry)} -> ${handler.path === path ? "" : `${handler.path}: `}${labelOf(handler)}`;
}

/** The routes that hold the most of the words of a URL, or words like them. */
async function noSuchRoute(context: ReadContext, target: string): Promise<Found> {
  const wordsOf = (text: string) => text.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const words = wordsOf(target.replace(/^\w+ +/, ""));
  const isAlike = (a: string, b: string) => a.includes(b) || editDistance(a, b, 2) <= (b.length > 5 ? 2 : 1);
  const all = (await briefEntryPoints(context)).filter(({ kind }) => kind === "route");
  const scored = all.map((entry) => ({
    entry,
    held: words.filter((word) => wordsOf(entry.name).some((own) => isAlike(own, word))).length,
  }));
  const most = scored.reduce((best, { held }) => Math.max(best, held), 1);
  const nearest = scored.filter(({ held }) => held === most).slice(0, nearestRoutes);
  const heading = `No route matches ${target}.${nearest.length > 0 ? " Nearest:" : ""}`;
  return { missed: true, listing: [heading, ...nearest.map(({ entry }) => describeWithHandler(entry))] };
}

/** A controller or a client spells a route without the prefix under which it is mounted, such as `/api`. */
async function routesEndingIn({ snapshot, scope }: ReadContext, target: string): Promise<EntryPoint[]> {
  const [url = "", verb] = target.split(/ +/).reverse();
  const shapeOf = (route: string) =>
    route.replace(/\/(:[^/]+|\{[^/]*\}|<[^/]*>|\d+(?=\/|$))/g, "/*").replace(/\/$/, "");
  const ending = shapeOf(url);
  const entries = preferOwn(scope, await snapshot.graph.entryPoints()).filter(
    ({ kind, method, name }) =>
      kind === "route" &&
      (!verb || [verb.toUpperCase(), "ANY"].includes(method ?? "")) &&
      shapeOf(name).endsWith(ending),
  );
  return /\w/.test(ending) && entries.length <= mostEndings ? entries : [];
}

/** Each route that serves a URL: the line that registers it, and its handler. */
export async function showRoute(context: ReadContext, target: string): Promise<Found> {
  const exact = preferOwn(context.scope, await context.snapshot.graph.entryPoints(target));
  const entries = exact.length > 0 ? exact : await routesEndingIn(context, target);
  if (entries.length === 0) return noSuchRoute(context, target);
  const named = entries.flatMap(({ handler }) => (handler && handler.kind !== "file" ? handler : []));
  return {
    named,
    ranges: [...entries.map(({ path, line }) => lineAt(path, line)), ...named],
    listing: entries.map(describeEntry),
  };
}

export async function listRoutes(context: ReadContext, { target }: ReadRequest): Promise<Found> {
  const entries = await briefEntryPoints(context, await findRoutes(context.snapshot.graph, target));
  if (entries.length === 0) return noSuchRoute(context, target);
  const rest = entries.length - listedRoutes;
  const more = rest > 0 ? [`And ${plural(rest, "more route")}. Give more words.`] : [];
  return { listing: [...entries.slice(0, listedRoutes).map(describeWithHandler), ...more] };
}
