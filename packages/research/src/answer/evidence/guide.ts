// What a report needs, beyond the excerpts, to guide its reader through a feature: which units to show, how they call
// each other, where they are entered, which tests reach them, and whether the match is too weak to be trusted.
import { groupBy, isWithin, type TaskOptions } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { GraphView } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { createTextScorer, type QueryWord, queryTermsOf, termsIn } from "@x/search/internal";
import { containsLine } from "../../document/spans";
import { fileStem } from "./broad/features";
import { symbolsOf } from "./edges";
import { findExample } from "./example";
import type { Exploration } from "./explore";
import { isSentence, type Question } from "./question";
import type { RankedFile } from "./rank";
import type { Excerpt, Guide, Step } from "./types";

interface GuideOptions extends TaskOptions {
  snapshot: Pick<Snapshot, "search" | "graph">;
  paths?: readonly string[];
}

const most = { units: 36, testedUnits: 6, callers: 40, implementations: 20, matchedUnits: 5, namesPerWord: 2 };
/** A unit is shown if it is at least this likely to be relevant, beside the best one. */
const leastScore = 0.005;
/** Neighbouring pieces of a long unit are shown as one, up to this many lines. */
const longestUnit = 90;
/** The match is weak when the best units together hold less than this share of the subject's weight. */
const leastCoverage = 0.6;

function joinPieces(excerpts: readonly Excerpt[]): Excerpt[] {
  const joined: Excerpt[] = [];
  for (const piece of excerpts.toSorted((a, b) => a.startLine - b.startLine)) {
    const last = joined.at(-1);
    if (last && piece.startLine === last.endLine + 1 && piece.endLine - last.startLine < longestUnit) {
      const score = Math.max(last.score, piece.score);
      joined.splice(-1, 1, { ...last, endLine: piece.endLine, text: `${last.text}\n${piece.text}`, score });
    } else joined.push(piece);
  }
  return joined;
}

/** The likeliest units of the code, best first. */
function bestUnits(excerpts: readonly Excerpt[]): Excerpt[] {
  const byScore = (a: Excerpt, b: Excerpt) => b.score - a.score;
  const code = excerpts.filter(({ path }) => roleOf(path) !== "test").sort(byScore);
  const best = code.filter(({ score }) => score >= leastScore * (code[0]?.score ?? 0)).slice(0, most.units);
  return [...groupBy(best, ({ path, scope, symbol }) => [path, scope, symbol].join()).values()]
    .flatMap(joinPieces)
    .sort(byScore);
}

/** The resolved calls from one unit to another, in the order of their lines. A call of an interface reaches its methods. */
async function stepsBetween(graph: GraphView, units: readonly Excerpt[]): Promise<Step[]> {
  const steps: Step[] = [];
  for (const from of units) {
    for (const { kind, state, target, line, asValue, via } of await graph.edgesIn(from)) {
      if (state !== "resolved" || !target || (kind !== "calls" && !asValue)) continue;
      const mayDispatch = target.declarationOnly && units.some(({ symbol }) => symbol === target.name);
      const bodies = mayDispatch
        ? await graph.neighbours([target], { direction: "in", kinds: ["implements"], limit: most.implementations })
        : [];
      for (const callee of bodies.length > 0 ? bodies.map((hop) => hop.from) : [target]) {
        const to = units.find((unit) => containsLine(unit, callee));
        if (to && to !== from)
          steps.push({
            from,
            to,
            callee: callee.qualifiedName,
            line,
            asValue,
            via,
            through: callee === target ? undefined : target.qualifiedName,
          });
      }
    }
  }
  return steps.sort((a, b) => a.line - b.line);
}

async function entriesOf(graph: GraphView, units: readonly Excerpt[]): Promise<Guide["entries"]> {
  const all = (await graph.entryPoints()).filter(({ path }) => roleOf(path) !== "test");
  return new Map(
    units.flatMap((unit) => {
      const entry = all.find(({ handler }) => handler && handler.kind !== "file" && containsLine(unit, handler));
      return entry ? [[unit, entry] as const] : [];
    }),
  );
}

async function testsOf(
  { snapshot: { graph }, paths }: GuideOptions,
  units: readonly Excerpt[],
): Promise<Guide["tests"]> {
  const tests: Guide["tests"] = [];
  for (const unit of units.slice(0, most.testedUnits)) {
    const callers = await graph.neighbours(await symbolsOf(graph, unit), {
      direction: "in",
      kinds: ["calls"],
      limit: most.callers,
    });
    const test = callers.find(({ from, path }) => (from.test || roleOf(path) === "test") && isWithin(path, paths));
    if (test && !tests.some(({ from }) => from.id === test.from.id)) tests.push(test);
  }
  return tests;
}

/** The subject's words that the best units lack, if they make up too much of it. */
function unmatchedWords(words: readonly QueryWord[], units: readonly Excerpt[]): string[] {
  const held = termsIn(
    units
      .slice(0, most.matchedUnits)
      .map(({ path, text }) => `${path} ${text}`)
      .join("\n"),
  );
  const written = words.filter(({ isPart }) => !isPart);
  const lacking = written.filter(({ term }) => !held.has(term));
  const weightOf = (some: readonly QueryWord[]) => some.reduce((sum, { weight }) => sum + weight, 0);
  const isWeak =
    weightOf(lacking) > (1 - leastCoverage) * weightOf(written) ||
    lacking.some(({ isName, chunks }) => isName && chunks === 0);
  return isWeak ? lacking.map(({ word }) => word) : [];
}

/** For each of some words, the best-ranked names that hold it. */
function namesWith(words: readonly string[], ranked: readonly RankedFile[]): string[] {
  const chunks = ranked
    .flatMap((file) => (file.role === "source" ? file.chunks : []))
    .sort((a, b) => b.score - a.score);
  const names = [...new Set(chunks.flatMap(({ chunk }) => [chunk.symbol ?? "", fileStem(chunk.path)]))];
  return words.flatMap((word) => {
    const term = queryTermsOf(word).at(-1) ?? word;
    return names.filter((name) => termsIn(name).has(term)).slice(0, most.namesPerWord);
  });
}

/** Undefined for a question about one piece of code, which is answered by quoting it. */
export async function findGuide(
  options: GuideOptions,
  question: Question,
  { subject, ranked, ownWords = [] }: Exploration,
  excerpts: readonly Excerpt[],
): Promise<Guide | undefined> {
  const { intent } = question;
  const units = bestUnits(excerpts);
  const asksForGuide = isSentence(question.asked) && (intent === "flow" || intent === "addition");
  if (units.length === 0 || !(subject || asksForGuide)) return undefined;
  const words = subject?.words ?? question.words;
  // What is yet to be added is expected to be missing.
  const expected = intent === "addition" ? words.filter(({ chunks }) => chunks > 0) : words;
  const unmatched = subject ? unmatchedWords(expected, units) : [];
  return {
    intent,
    terms: words,
    units,
    steps: await stepsBetween(options.snapshot.graph, units),
    entries: await entriesOf(options.snapshot.graph, units),
    tests: await testsOf(options, units),
    unmatched,
    ownWords: [...new Set([...namesWith(unmatched, ranked), ...ownWords])],
    example:
      intent === "addition" ? await findExample({ ...options, scorer: createTextScorer(words) }, units) : undefined,
  };
}
