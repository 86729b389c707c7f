import { matchOf, segmentsOfRoute } from "../facts/wiring/urls";
import { keyOf } from "../store/keys";
import type { EntryPoint, GraphSymbol } from "../types";
import { type EdgeSite, idsOf, type Lookup } from "./lookup";
import { byPlace, isRoutine } from "./symbols";

export async function entryPoints(lookup: Lookup): Promise<EntryPoint[]> {
  return entryPointsIn(lookup, await lookup.store.pathsWith([keyOf.entryPoint]));
}

export async function entryPointsIn(lookup: Lookup, paths: readonly string[]): Promise<EntryPoint[]> {
  const files = await lookup.read([...new Set(paths)]);
  const stored = files.flatMap(({ path, entries = [] }) => entries.map((entry) => ({ ...entry, path })));
  await lookup.load(stored.map(({ handler }) => handler));
  return stored
    .map(({ handler, ...entry }): EntryPoint => {
      const symbol = lookup.symbol(handler);
      return symbol ? { ...entry, handler: symbol } : entry;
    })
    .sort(byPlace);
}

/** The entry points whose handlers are among the symbols. `uses` holds their resolved uses, if those have been read. */
export async function entryPointsOf(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  uses?: readonly EdgeSite[],
): Promise<EntryPoint[]> {
  const ids = new Set(idsOf(symbols.filter(isRoutine)));
  const sites = uses ?? (await lookup.sitesTo(ids, ["references"]));
  const paths = sites.filter(({ edge }) => edge.via && edge.asValue).map(({ file }) => file.path);
  if (paths.length === 0) return [];
  return (await entryPointsIn(lookup, paths)).filter(({ handler }) => ids.has(handler?.id ?? 0));
}

/** The parts of `POST /notes/:id`, `/notes/7` or a whole URL. Undefined for any other spelling. */
export function routeIn(spelling: string): { method?: string; url: string } | undefined {
  const [, method, url] = /^(?:([a-z]+) +)?((?:\/|https?:\/\/)\S*)$/i.exec(spelling.trim()) ?? [];
  return url === undefined ? undefined : { method: method?.toUpperCase(), url };
}

/** The routes that are written as the spelling is, or else those that would serve it as a URL. */
export function routesMatching(entries: readonly EntryPoint[], spelling: string): EntryPoint[] {
  const wanted = routeIn(spelling);
  if (!wanted) return [];
  const { method = "ANY", url } = wanted;
  const offered = entries.filter(
    (entry) => entry.kind === "route" && (method === "ANY" || entry.method === "ANY" || entry.method === method),
  );
  const exact = offered.filter(({ name }) => name === url);
  if (exact.length > 0) return exact;
  // A parameter may be written in the style of any framework.
  const segments = segmentsOfRoute(url.replace(/^https?:\/\/[^/]*|[?#].*/g, "")).map(({ text }) => text);
  const matches = offered.flatMap((entry) => {
    const match = matchOf(segments, segmentsOfRoute(entry.name));
    return match && !match.isGuess ? { entry, score: match.score } : [];
  });
  const best = Math.max(...matches.map(({ score }) => score));
  return matches.filter(({ score }) => score === best).map(({ entry }) => entry);
}
