/** Matches a URL, of which parts may be unknown, with the paths of routes as any framework writes them. */
import { hole } from "./wire";

/** A rare method counts only as the whole text, and a common one also inside a name, such as `GetMapping`. */
const methodPattern =
  /^(query|search|purge|propfind|proppatch|mkcol|copy|move|lock|unlock|report)$|get|post|put|patch|delete|head|options|trace|connect/i;

export const methodIn = (text: string): string | undefined => methodPattern.exec(text)?.[0].toUpperCase();

interface Segment {
  /** In lower case, with a hole for each parameter. */
  text: string;
  takesRest: boolean;
  isOptional: boolean;
}

const parameter =
  /\{(?:[^{}]|\{[^{}]*\})*\}|\(\?P?<\w+>(?:[^()]|\([^()]*\))*\)|<[^>]*>|\[+[^\]]*\]+|:\w+(?:\([^)]*\))?[?*+]?|\*\w*/g;
/** In Spring `{id:.+}` only lets a segment hold dots, so that pattern takes the rest only where its name says so. */
const restParameter = /^\W?\*|\.\.|path[:>]\w|:path\}|\*\}?$|\+$|(path|file\w*|url|rest):\.\+\}$/i;
const [restMark, optionalMark] = ["\u0002", "\u0003"];

export function segmentsOfRoute(route: string): Segment[] {
  const marked = route.replace(/[$^]/g, "").replace(parameter, (written) => {
    const takesRest = restParameter.test(written) && !/[\]\\]/.test(written.slice(0, -2));
    return hole + (takesRest ? restMark : "") + (/\w\?\}?$|^\[\[/.test(written) ? optionalMark : "");
  });
  return marked
    .split("/")
    .filter(Boolean)
    .map((text) => ({
      text: text.replaceAll(restMark, "").replaceAll(optionalMark, "").toLowerCase(),
      takesRest: text.includes(restMark),
      isOptional: text.includes(optionalMark),
    }));
}

export interface Url {
  segments: string[];
  /** It starts with something unknown, which may hold the first segments. */
  hasUnknownBase: boolean;
  /** It names a host that is not this machine. */
  isRemote: boolean;
}

export function parseUrl(written: string): Url {
  const [, host, rest = ""] = /^(?:(?:\w+:)?\/\/([^/?#]*))?([^?#]*)/.exec(written) ?? [];
  // A generated client writes its URL as the server does, with `{id}` for a value that it fills in later.
  const path = rest.toLowerCase().replace(new RegExp(`(${hole}|\\{\\w+\\})+`, "g"), hole);
  return {
    segments: path
      .replace(new RegExp(`^${hole}`), "")
      .split("/")
      .filter(Boolean),
    hasUnknownBase: path.startsWith(hole),
    isRemote: host !== undefined && /\.[a-z]+(:|$)/i.test(host) && !host.includes(hole),
  };
}

/** How one segment fits another. `guess` is an unknown value that would have to equal a fixed word. */
const Fit = { none: 0, guess: 1, parameter: 2, unknownParameter: 3, exact: 4 } as const;

function fitOf(given: string, { text }: Segment, isLast: boolean): number {
  if (given === hole) return text.includes(hole) ? Fit.unknownParameter : Fit.guess;
  // What is glued to the end of a URL is nearly always its query.
  if (given === text || (isLast && given === text + hole)) return Fit.exact;
  if (text === hole) return Fit.parameter;
  const covers = (pattern: string, value: string) =>
    new RegExp(`^${pattern.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replaceAll(hole, ".+")}$`).test(value);
  if (text.includes(hole)) return covers(text, given) ? Fit.unknownParameter : Fit.none;
  return given.includes(hole) && covers(given, text) ? Fit.guess : Fit.none;
}

/** Higher for a better match, and undefined for none. `skipped` segments of the route are taken to be in the base URL. */
export function matchOf(
  url: readonly string[],
  route: readonly Segment[],
  skipped = 0,
): { score: number; isGuess: boolean; hasWord: boolean } | undefined {
  let [score, isGuess, hasWord] = [0, false, false];
  if (route.slice(0, skipped).some(({ text }) => text.includes(hole))) return undefined;
  for (const [at, segment] of route.slice(skipped).entries()) {
    const given = url[at];
    // A route that takes every path, as the one that serves a front end does, says nothing about a request.
    if (segment.takesRest) return hasWord ? { score, isGuess, hasWord } : undefined;
    if (given === undefined && segment.isOptional) continue;
    const fit = given === undefined ? Fit.none : fitOf(given, segment, at === url.length - 1);
    if (fit === Fit.none) return undefined;
    // Routers prefer a fixed word that comes earlier.
    score += fit / 5 ** at;
    isGuess ||= fit === Fit.guess;
    hasWord ||= fit === Fit.exact;
  }
  return url.length <= route.length - skipped && (hasWord || skipped === 0) ? { score, isGuess, hasWord } : undefined;
}
