// How the units of a guide run: which calls which, and which a framework calls.
import { roleOf } from "@x/files/roles";
import type { EntryPoint, GraphEdge, GraphSymbol, GraphView } from "@x/graph";
import { containsLine } from "../../document/spans";
import type { Matcher } from "./broad/matcher";
import { bodiesOf, symbolsOf } from "./edges";
import type { Excerpt, Step } from "./types";

/** An unresolved call with more candidates than this is no step, even as a guess. */
const mostCandidates = 3;
const mostUsers = 200;

/** What a call may run. A call of an interface's method reaches those that implement it. */
async function calleesOf(graph: GraphView, edge: GraphEdge, units: readonly Excerpt[]): Promise<GraphSymbol[]> {
  const { target, candidates = [] } = edge;
  if (!target) return candidates.length <= mostCandidates ? candidates : [];
  const mayBeShown = units.some(({ symbol, text }) => symbol === target.name || text.includes(` ${target.name}(`));
  const bodies = mayBeShown ? await bodiesOf(graph, [target]) : [];
  return bodies.length > 0 ? bodies : [target];
}

/** The calls from one unit to another, in the order of their lines. */
export async function stepsBetween(graph: GraphView, units: readonly Excerpt[]): Promise<Step[]> {
  const steps: Step[] = [];
  for (const from of units) {
    for (const edge of await graph.edgesIn(from)) {
      const { kind, source, target, line, asValue, via } = edge;
      if (kind !== "calls" && !asValue) continue;
      for (const callee of await calleesOf(graph, edge, units)) {
        const to = units.find((unit) => containsLine(unit, callee));
        if (!to || to === from) continue;
        const through = target && callee !== target ? target.qualifiedName : undefined;
        const caller = source.kind === "file" ? undefined : source.qualifiedName;
        steps.push({ from, to, caller, callee: callee.qualifiedName, line, asValue, via, through, isGuess: !target });
      }
    }
  }
  return steps.sort((a, b) => a.line - b.line);
}

/** The entry points that are registered in the units' own files, or that have one of the units as their handler. */
export async function entryPointsAround(graph: GraphView, units: readonly Excerpt[]): Promise<EntryPoint[]> {
  const symbols = (await Promise.all(units.map((unit) => symbolsOf(graph, unit)))).flat();
  const callable = symbols.filter(({ kind }) => kind === "function" || kind === "method");
  const users = await graph.neighbours(callable, { direction: "in", kinds: ["calls", "references"], limit: mostUsers });
  const paths = new Set([...units, ...users.filter(({ via }) => via)].map(({ path }) => path));
  return (await graph.entryPointsIn([...paths])).filter(({ path, test }) => !test && roleOf(path) !== "test");
}

/** The entry point that a unit handles. Of a class's several, it is the one that best fits the question. */
export function entryOf(unit: Excerpt, entries: readonly EntryPoint[], matcher: Matcher): EntryPoint | undefined {
  const isFunction = unit.kind === "function" || unit.kind === "method";
  const fitOf = ({ name, handler }: EntryPoint) => matcher.name(`${name} ${handler?.name}`).coverage;
  return entries
    .filter(({ handler }) => handler && handler.kind !== "file" && containsLine(unit, handler))
    .filter(({ handler }) => !isFunction || handler?.name === unit.symbol)
    .sort((a, b) => fitOf(b) - fitOf(a))[0];
}
