/** Finds the symbols that a user means by a text such as `Door.open`, `door.ts:12`, `door.ts:open` or `GET /doors/7`. */
import { type Advice, CairnError, parsePlace } from "@x/common";
import type { GraphSymbol, SymbolQuery } from "../types";
import { trace } from "../walk/trace";
import { entryPoints, routeIn, routesMatching } from "./entry-points";
import { supertypes } from "./hierarchy";
import { idsOf, type Lookup } from "./lookup";
import { closest } from "./suggest";
import { distinct, isType, overlapping, ownerName, ranked } from "./symbols";

const longestSpelling = 1000;

export const listLanguages: Advice = { purpose: "see which languages have a graph", operation: "status" };

/** `(*Context).JSON`, `Vec<T>::new()` and `Door#open` as their bare names. */
const segmentsOf = (spelling: string) =>
  spelling
    .replace(/(?<=[\w>\]])\([^()]*\)$/, "")
    .replace(/<[^<>]*>|\[[^[\]]*\]|[()*&]/g, "")
    .split(/::|->|[./\\]|(?<=\w)#/)
    .filter((segment) => segment !== "");

/** The file that a path names, or the files that end with it. */
async function pathsLike(lookup: Lookup, written: string): Promise<string[]> {
  const path = written.replaceAll("\\", "/").replace(/^\.\//, "");
  if (await lookup.file(path)) return [path];
  return (await lookup.store.paths()).filter((known) => known.endsWith(`/${path}`));
}

/** The parts of `file:line` or `file:name`. Undefined for a spelling that does not start with a file's name. */
export function placeIn(spelling: string): { file: string; line?: number; name: string } | undefined {
  if (routeIn(spelling)?.method) return undefined;
  const { path, startLine } = parsePlace(spelling);
  if (startLine !== undefined && /^[^:]*\.\w+$/.test(path)) return { file: path, line: startLine, name: "" };
  const [, file, name] = /^([^:]*\.\w+)::?([^:].*)$/.exec(spelling) ?? [];
  return file === undefined || name === undefined ? undefined : { file, name };
}

async function atLine(lookup: Lookup, path: string, line: number): Promise<GraphSymbol[]> {
  const around = overlapping(await lookup.file(path), line, line);
  const named = around.filter((symbol) => symbol.line === line);
  return named.length > 0 ? named.slice(0, 1) : around.slice(-1);
}

function isSubsequence(wanted: readonly string[], parts: readonly string[]): boolean {
  let matched = 0;
  for (const part of parts) if (part === wanted[matched]) matched++;
  return matched === wanted.length;
}

/** Qualifiers name the symbol's owners, or failing that its modules, packages and crates. */
function qualifiedBy(symbols: readonly GraphSymbol[], qualifiers: readonly string[]): GraphSymbol[] {
  const suffix = `.${qualifiers.join(".")}`;
  const owned = symbols.filter((symbol) => `.${ownerName(symbol)}`.endsWith(suffix));
  if (owned.length > 0) return owned;
  const wanted = qualifiers.filter((part) => part !== "crate").map((part) => part.replaceAll("-", "_"));
  const placed = symbols.filter((symbol) => {
    const parts = `${symbol.path.replaceAll("-", "_")}.${ownerName(symbol)}`.split(/[./]/);
    return isSubsequence(wanted, parts);
  });
  const whole = placed.filter((symbol) =>
    ownerName(symbol)
      .split(".")
      .every((part) => !part || wanted.includes(part)),
  );
  return whole.length > 0 ? whole : placed;
}

/** The members that a type inherits from its nearest bases. */
async function inherited(lookup: Lookup, members: readonly GraphSymbol[], type: readonly string[]) {
  const start = (await named(lookup, type)).filter(isType);
  const neighbours = async (ids: readonly number[]) =>
    (await supertypes(lookup, lookup.symbols(ids))).map(({ id }) => ({ from: 0, to: id }));
  const { nodes } = await trace({ neighbours }, { from: idsOf(start), maxDepth: 20 });
  for (const base of lookup.symbols(nodes.keys())) {
    const owned = members.filter((member) => ownerName(member) === base.qualifiedName);
    const beside = owned.filter(({ path }) => path === base.path);
    if (owned.length > 0) return beside.length > 0 ? beside : owned;
  }
  return [];
}

async function named(lookup: Lookup, segments: readonly string[]): Promise<GraphSymbol[]> {
  const symbols = (await lookup.symbolsNamed(segments.slice(-1))).filter(({ kind }) => kind !== "file");
  const qualifiers = segments.slice(0, -1);
  if (qualifiers.length === 0 || symbols.length === 0) return symbols;
  const qualified = qualifiedBy(symbols, qualifiers);
  return qualified.length > 0 ? qualified : inherited(lookup, symbols, qualifiers);
}

/** A constructor may share the name of its class, which stands for both. */
function withoutConstructorsOfListedTypes(symbols: readonly GraphSymbol[]): GraphSymbol[] {
  const types = new Set(symbols.filter(isType).map(({ qualifiedName }) => qualifiedName));
  return symbols.filter((symbol) => symbol.kind !== "constructor" || !types.has(ownerName(symbol)));
}

async function matches(lookup: Lookup, spelling: string): Promise<GraphSymbol[]> {
  const route = routeIn(spelling);
  if (route) {
    const routes = routesMatching(await entryPoints(lookup), spelling);
    if (routes.length > 0) return routes.flatMap(({ handler }) => handler ?? []);
    // A handler that is written inline is named after its route, without the prefixes.
    if (route.method) return lookup.symbolsNamed([spelling]);
  }
  const place = placeIn(spelling);
  const paths = place ? await pathsLike(lookup, place.file) : [];
  if (place && paths.length > 0) {
    const { line, name } = place;
    if (line !== undefined) return (await Promise.all(paths.map((path) => atLine(lookup, path, line)))).flat();
    return (await named(lookup, segmentsOf(name))).filter(({ path }) => paths.includes(path));
  }
  const segments = segmentsOf(spelling);
  const found = await named(lookup, segments);
  if (found.length > 0 || segments.join() === spelling) return found;
  // Operators and quoted members have punctuation in their own names.
  const literal = await named(lookup, spelling.split("::"));
  if (literal.length > 0) return literal;
  return (await lookup.file(spelling))?.symbols.slice(0, 1) ?? [];
}

export async function find(lookup: Lookup, spelling: string): Promise<GraphSymbol[]> {
  if (spelling.length > longestSpelling) return [];
  return ranked(withoutConstructorsOfListedTypes(distinct(await matches(lookup, spelling.trim()))));
}

async function explainMiss(lookup: Lookup, spelling: string): Promise<{ message: string; advice?: Advice }> {
  if (spelling.length > longestSpelling)
    return { message: `A symbol is written in at most ${longestSpelling} characters.` };
  if (routeIn(spelling)) {
    const [route] = routesMatching(await entryPoints(lookup), spelling);
    if (route)
      return {
        message: `The handler of ${spelling} is not known. The route is registered at ${route.path}:${route.line}.`,
      };
    return { message: `No route matches "${spelling}".`, advice: { purpose: "list the routes", operation: "routes" } };
  }
  const place = placeIn(spelling);
  if (place?.line !== undefined) {
    const [path] = await pathsLike(lookup, place.file);
    if (!path)
      return { message: `${place.file} is not in the graph. Give its path from the root.`, advice: listLanguages };
    return {
      message: `No symbol is defined at or around ${spelling}.`,
      advice: { purpose: "list those of the file", operation: "outline", value: path },
    };
  }
  const name = segmentsOf(place?.name ?? spelling).at(-1) ?? "";
  const names = closest(name, await lookup.store.names());
  const similar = ranked(await lookup.symbolsNamed(names)).sort(
    (a, b) => names.indexOf(a.name) - names.indexOf(b.name),
  );
  const suggestions = [...new Set(similar.map(({ qualifiedName }) => qualifiedName))].slice(0, 5);
  const message = `No symbol is named "${spelling}".`;
  if (suggestions.length > 0) return { message: `${message} Did you mean ${suggestions.join(", ")}?` };
  return { message, advice: { purpose: "look for it in the text", operation: "search" } };
}

/** The symbols of a query. With none it fails, and suggests what was meant. */
export async function symbolsOf(lookup: Lookup, query: SymbolQuery): Promise<GraphSymbol[]> {
  if (typeof query !== "string") {
    await lookup.load(idsOf(query));
    return [...query];
  }
  const symbols = await find(lookup, query);
  if (symbols.length > 0) return symbols;
  const { message, advice } = await explainMiss(lookup, query);
  throw new CairnError("not_found", message, { value: query, advice });
}
