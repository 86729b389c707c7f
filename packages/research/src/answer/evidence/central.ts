import type { GraphSymbol, GraphView } from "@x/graph";
import { termsIn } from "@x/search/internal";
import { symbolsOf } from "./edges";
import type { Excerpt } from "./types";

const centralExcerpts = 3;

export const isCallable = ({ kind }: GraphSymbol): boolean => kind === "function" || kind === "method";

/** The main symbol of each leading excerpt: its own, or one of its methods if that has more of the question's words. */
export async function centralSymbols(
  graph: GraphView,
  excerpts: readonly Omit<Excerpt, "score">[],
  question: string,
): Promise<GraphSymbol[]> {
  const asked = termsIn(question);
  const overlapOf = ({ qualifiedName }: GraphSymbol) =>
    [...termsIn(qualifiedName)].filter((term) => asked.has(term)).length;
  const central = new Map<number, GraphSymbol>();
  for (const excerpt of excerpts.slice(0, centralExcerpts)) {
    const symbols = await symbolsOf(graph, excerpt);
    const choices = symbols.filter((symbol) => symbol.name === excerpt.symbol || symbol.kind === "method");
    const [best] = choices.sort((a, b) => overlapOf(b) - overlapOf(a));
    if (best) central.set(best.id, best);
  }
  return [...central.values()];
}
