/** Files all routes by their fixed words and their names, so that a request is compared only with the few that it may fit. */
import { groupBy, memoize } from "@x/common";
import { segmentsOfRoute } from "../../facts/wiring/urls";
import { hole } from "../../facts/wiring/wire";
import type { Route } from "./routes";

export interface Spelling {
  route: Route;
  path: ReturnType<typeof segmentsOfRoute>;
  bonus: number;
}

/** Each route as a URL may spell it. Where they differ, the whole route is preferred to the one without its base. */
const spellingsOf = (route: Route): Spelling[] =>
  [...new Set([route.route, route.withoutBase])].map((path, at) => ({
    route,
    path: segmentsOfRoute(path),
    bonus: (route.method === "ANY" ? 0 : 1e-9) + (at === 0 ? 1e-8 : 0),
  }));

/** The word that a URL must have at a position. It is a hole if any will do, and undefined if the path is too short. */
function wordAt({ path }: Spelling, position: number): string | undefined {
  const text = path[position]?.text;
  const isOpen = text?.includes(hole) || path.some(({ takesRest }, at) => takesRest && at < position);
  return isOpen ? hole : text;
}

const tableOf = memoize((routes: readonly Route[]) => {
  const spellings = routes.flatMap(spellingsOf);
  const placesByWord = memoize((position: number) =>
    groupBy(spellings.keys(), (place) => wordAt(spellings[place] as Spelling, position)),
  );
  return { spellings, placesByWord };
}, new WeakMap());

/** The spellings that have a URL's rarest word, or a parameter, in its place. The URL starts after `skipped` segments. */
export function spellingsFor(routes: readonly Route[], segments: readonly string[], skipped: number): Spelling[] {
  const { spellings, placesByWord } = tableOf(routes);
  const choices = segments.flatMap((word, at) => {
    if (word.includes(hole)) return [];
    const places = placesByWord(skipped + at);
    const [same = [], open = []] = [places.get(word), places.get(hole)];
    return { same, open, count: same.length + open.length };
  });
  const [rarest] = choices.sort((a, b) => a.count - b.count);
  if (!rarest) return spellings;
  return [...rarest.same, ...rarest.open].sort((a, b) => a - b).map((place) => spellings[place] as Spelling);
}

const routesByName = memoize((routes: readonly Route[]) => {
  const named = routes.flatMap((route) => [...new Set(route.names)].map((name) => ({ name, route })));
  return groupBy(named, ({ name }) => name);
}, new WeakMap());

export function routesWithName(routes: readonly Route[], name: string): Route[] {
  const named = routesByName(routes).get(name) ?? [];
  return named.map(({ route }) => route);
}
