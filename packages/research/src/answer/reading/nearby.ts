// Code that was not asked for, and that the reader would ask for next: what lies between the functions that it named,
// the helpers that only they call, and the settings that they read.
import type { SourceRange } from "@x/common";
import type { GraphSymbol } from "@x/graph";
import { lengthOf } from "./ranges";
import type { ReadContext, Unit } from "./types";
import { isFunction } from "./units";
import { isCall, type Use, type Uses } from "./uses";

/** A longer list of names is a set of things to read, and not the two ends of a flow. */
const mostEnds = 6;
const bridgeLimits = { maxDepth: 5, maxNodes: 300 };
const helperLevels = 2;
const longestHelper = 60;
/** A function with more users than this is general plumbing, which says little about any one of them. */
const mostHelperUsers = 4;
const longestSetting = 8;
const settingsFile = /(^|[/._-])(config|configuration|settings?|env|environment)([/._-]|$)/i;

/** The functions on the proven chain of calls from each named function to the next, whichever way it runs. */
export async function findBridges({ snapshot, scope, signal }: ReadContext, named: readonly Unit[]) {
  const ends: GraphSymbol[] = [];
  for (const unit of named.filter(isFunction)) {
    ends.push(...(await snapshot.graph.symbolsIn(unit)).filter(({ line }) => line === unit.line).slice(0, 1));
  }
  const bridges: GraphSymbol[] = [];
  async function addChain(from: GraphSymbol, to: GraphSymbol): Promise<boolean> {
    const { found, hops } = await snapshot.graph.path([from], [to], { ...bridgeLimits, signal });
    const isProven = found && hops.every(({ state }) => state === "resolved");
    if (isProven) bridges.push(...hops.slice(1).map((hop) => hop.from));
    return isProven;
  }
  for (const [at, end] of ends.length <= mostEnds ? ends.entries() : []) {
    const next = ends[at + 1];
    if (next && !(await addChain(end, next))) await addChain(next, end);
  }
  return bridges.filter(({ kind, path }) => kind !== "file" && scope.files.has(path));
}

/** The short functions that the given ones call and little else does, nearest first. Many get one level only. */
export async function findHelpers(
  { usesIn, usersOf }: Uses,
  functions: readonly SourceRange[],
): Promise<GraphSymbol[]> {
  const helpers = new Map<number, GraphSymbol>();
  let level = functions;
  for (let depth = 0; depth < (functions.length > mostEnds ? 1 : helperLevels); depth++) {
    const found: GraphSymbol[] = [];
    for (const use of await usesIn(level)) {
      const { to } = use;
      if (!use.isCertain || !isCall(use) || !isFunction(to) || lengthOf(to) > longestHelper || helpers.has(to.id))
        continue;
      if ((await usersOf(to)).length > mostHelperUsers) continue;
      helpers.set(to.id, to);
      found.push(to);
    }
    level = found;
  }
  return [...helpers.values()];
}

/** Whether a use reads a field, a variable or a short getter in a file of settings. */
export const readsSetting = ({ to, isCertain }: Use): boolean =>
  isCertain &&
  settingsFile.test(to.path) &&
  lengthOf(to) <= longestSetting &&
  ["field", "variable", "method", "function"].includes(to.kind);
