/** The queries as a host calls them: each checks its arguments, and takes a path in any spelling. */
import { checkArgument, checkTask, isRecord } from "@x/common";
import { edgeKinds } from "../store/rows";
import type { GapLimit, GraphSymbol, GraphView, SymbolQuery, WalkLimits } from "../types";
import { checkOneOf, checkWhole } from "./arguments";
import type { Spellings } from "./spellings";

function checkString(name: string, value: string): string {
  checkArgument(typeof value === "string", name, "a string", value);
  return value;
}

function checkList<List extends readonly unknown[]>(
  name: string,
  list: List,
  expected: string,
  isValid: (item: List[number]) => boolean,
): List {
  checkArgument(Array.isArray(list) && list.every(isValid), name, expected, list);
  return list;
}

const strings = (name: string, list: readonly string[]) =>
  checkList(name, list, "an array of strings", (item) => typeof item === "string");

const isSymbol = (symbol: GraphSymbol) => typeof symbol?.id === "number" && typeof symbol.path === "string";

function checkRecord<Options extends object>(options: Options | undefined): Partial<Options> {
  checkArgument(options === undefined || isRecord(options), "The options", "an object", options);
  return options ?? {};
}

function limits(given: (WalkLimits & GapLimit) | undefined) {
  const options = checkRecord(given);
  for (const name of ["maxDepth", "maxNodes", "maxGaps"] as const) {
    if (options[name] !== undefined) checkWhole(name, options[name], 0);
  }
  checkTask(options);
  return options;
}

/** `current` gives the graph as it stands. A query asks for it once, and so is not disturbed by a change. */
export function checkedQueries(current: () => { view(): GraphView; spellings: Spellings }): GraphView {
  const view = () => current().view();
  const path = (written: string) => current().spellings.path(checkString("The path", written));
  const paths = (written: readonly string[]) => strings("The paths", written).map(path);

  function symbol(query: SymbolQuery): SymbolQuery {
    if (typeof query === "string") return current().spellings.symbol(query);
    return checkList("The symbol", query, 'a name such as "Cart.total", or an array of symbols', isSymbol);
  }

  function range<Range extends { path: string; startLine?: number; endLine?: number }>(given: Range): Range {
    checkArgument(isRecord(given), "The range", "an object such as { path, startLine, endLine }", given);
    for (const name of ["startLine", "endLine"] as const) {
      const line = given[name];
      if (line !== undefined) checkWhole(name, line, 0);
    }
    return { ...given, path: path(given.path) };
  }

  return {
    outline: async (file) => view().outline(path(file)),
    async symbolsIn(lines) {
      const { startLine = 0, endLine = Number.POSITIVE_INFINITY, ...rest } = range(lines);
      return view().symbolsIn({ ...rest, startLine, endLine });
    },
    fileSymbol: async (file) => view().fileSymbol(path(file)),
    edgesIn: async (lines) => view().edgesIn(range(lines)),
    find: async (spelling) => view().find(current().spellings.symbol(checkString("The symbol", spelling))),
    definedNames: async (names) => view().definedNames(strings("The names", names)),
    async unexplained(places) {
      checkList("The places", places, "an array of { path, line, name }", isRecord);
      const normal = places.map((place) => ({ ...place, path: path(place.path), given: place }));
      return (await view().unexplained(normal)).map(({ given }) => given);
    },
    async neighbours(symbols, options) {
      checkList("The symbols", symbols, "an array of symbols, such as find() gives", isSymbol);
      const { direction, kinds = [], limit } = checkRecord(options);
      checkOneOf("direction", direction, ["in", "out"]);
      for (const kind of checkList("kinds", kinds, "an array", () => true)) checkOneOf("Each kind", kind, edgeKinds);
      if (limit !== undefined) checkWhole("limit", limit, 0);
      return view().neighbours(symbols, options);
    },
    definition: async (query) => view().definition(symbol(query)),
    references: async (query, limit) => view().references(symbol(query), limits(limit)),
    callers: async (query, limit) => view().callers(symbol(query), limits(limit)),
    callees: async (query) => view().callees(symbol(query)),
    implementations: async (query) => view().implementations(symbol(query)),
    async deps(file, options) {
      checkOneOf("direction", checkRecord(options).direction ?? "both", ["in", "out", "both"]);
      return view().deps(path(file), options);
    },
    path: async (from, to, walk) => view().path(symbol(from), symbol(to), limits(walk)),
    impact: async (query, walk) => view().impact(symbol(query), limits(walk)),
    unsettled: async (names) => view().unsettled(strings("The names", names)),
    occurrences: async (names) => view().occurrences(strings("The names", names)),
    entryPoints: async (url) => view().entryPoints(url === undefined ? url : checkString("The URL", url)),
    entryPointsIn: async (files) => view().entryPointsIn(paths(files)),
    fileUsage: () => view().fileUsage(),
    fileLinks: () => view().fileLinks(),
    symbolUsage: async (files) => view().symbolUsage(paths(files)),
    stats: () => view().stats(),
    edges: () => view().edges(),
  };
}
