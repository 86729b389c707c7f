import { memoize } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { GraphSymbol, GraphView } from "@x/graph";
import { type QueryWord, termsIn } from "@x/search/internal";
import { clip, plural, someOf } from "../../document/spans";
import { isCallable } from "./central";
import type { Exploration } from "./explore";
import type { Question } from "./question";
import type { Selection } from "./select";
import type { Excerpt } from "./types";

const quoted = (name: string) => `\`${clip(name, 80)}\``;

/** In a longer question, only the names are sure to matter. */
const shortQuestion = 6;
const shownWords = 6;

const theWords = (words: readonly QueryWord[]) =>
  `${words.length === 1 ? "the word" : "the words"} ${someOf(
    words.map(({ word }) => quoted(word)),
    shownWords,
  )}`;

export function absentWords({ words, respelled }: Question): string[] {
  const absent = words
    .filter(({ chunks, isPart }) => chunks === 0 && !isPart)
    .sort((a, b) => Number(b.isName) - Number(a.isName));
  return [
    ...(absent.length > 0 ? [`No indexed file has ${theWords(absent)}.`] : []),
    ...[...respelled].map(
      ([word, spelling]) => `No indexed file has ${quoted(word)}, so ${quoted(spelling)} was searched for.`,
    ),
  ];
}

/** Words that the repository has, though not in the code that was found: perhaps only its docs speak of them. */
export function wordsOutsideSource({ words, roles }: Question, excerpts: readonly Excerpt[]): string[] {
  const sure = words.filter(
    ({ chunks, isName, isPart }) => chunks > 0 && !isPart && (isName || words.length <= shortQuestion),
  );
  const code = excerpts.filter(({ path }) => roleOf(path) !== "docs" || roles.has("docs"));
  const termsOfExcerpt = memoize(({ path, text }: Excerpt) => termsIn(`${path} ${text}`));
  const outside = sure.filter(({ term }) => !code.some((excerpt) => termsOfExcerpt(excerpt).has(term)));
  return outside.length > 0 ? [`None of the code that was read has ${theWords(outside)}; docs or other files do.`] : [];
}

/** Where the graph could not tell who calls a central symbol. */
export async function coverageGaps(graph: GraphView, symbols: readonly GraphSymbol[]): Promise<string[]> {
  const sentences: string[] = [];
  for (const symbol of symbols.filter(isCallable)) {
    // Docs and specs repeat the names of functions, and call none.
    const gaps = (await graph.callers([symbol])).coverage.gaps.filter(({ path }) => roleOf(path) !== "docs");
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
