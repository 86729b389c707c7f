import type { GraphSymbol, GraphView } from "@x/graph";
import { clip, plural, someOf } from "../report/spans";
import { symbolsOf } from "./edges";
import type { Exploration } from "./explore";
import type { Question } from "./question";
import type { Selection } from "./select";
import type { Excerpt } from "./types";

const centralExcerpts = 3;
const quoted = (name: string) => `\`${clip(name, 80)}\``;

export function absentWords({ words }: Question): string[] {
  const absent = words.filter(({ chunks }) => chunks === 0).sort((a, b) => Number(b.isName) - Number(a.isName));
  if (absent.length === 0) return [];
  const list = someOf(
    absent.map(({ word }) => quoted(word)),
    6,
  );
  return [`No indexed file has ${absent.length === 1 ? "the word" : "the words"} ${list}.`];
}

/** The functions and methods of the best excerpts. */
export async function centralSymbols(
  graph: GraphView,
  excerpts: readonly Omit<Excerpt, "score">[],
): Promise<GraphSymbol[]> {
  const central = new Map<number, GraphSymbol>();
  for (const excerpt of excerpts.slice(0, centralExcerpts)) {
    const symbol = (await symbolsOf(graph, excerpt)).find(({ name }) => name === excerpt.symbol);
    if (symbol) central.set(symbol.id, symbol);
  }
  return [...central.values()];
}

/** Where the graph could not tell who calls a central symbol. */
export async function coverageGaps(graph: GraphView, symbols: readonly GraphSymbol[]): Promise<string[]> {
  const sentences: string[] = [];
  for (const symbol of symbols.filter(({ kind }) => kind === "function" || kind === "method")) {
    const { gaps } = (await graph.callers([symbol])).coverage;
    if (gaps.length === 0) continue;
    const sites = someOf([...new Set(gaps.map(({ path, line }) => `\`${path}:${line}\``))], 2);
    sentences.push(`Coverage incomplete: ${quoted(symbol.qualifiedName)} may also be reached from ${sites}.`);
  }
  return sentences;
}

export function boundsReached({ frontier, levels }: Exploration, { leftOut }: Selection, budget: number): string[] {
  const unexplored = [...new Set(frontier.flatMap(({ chunk }) => (chunk.symbol ? [quoted(chunk.symbol)] : [])))];
  const depth = `Exploration stopped at depth ${levels}, before following ${someOf(unexplored, 3)}. A greater depth goes on.`;
  const tokens = `The budget of ${plural(budget, "token")} left out ${plural(leftOut.length, "lower-ranked file")}, first ${quoted(leftOut[0] ?? "")}.`;
  return [...(unexplored.length > 0 ? [depth] : []), ...(leftOut.length > 0 ? [tokens] : [])];
}
