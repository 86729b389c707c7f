// What a report needs, beyond the excerpts, to guide its reader through a feature: which units to show, how they call
// each other, where they are entered, which tests reach them, and whether the match is too weak to be trusted.
import { groupBy, isWithin, type TaskOptions } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { Snapshot } from "@x/indexer";
import { wordsOf } from "@x/search/internal";
import { containsLine } from "../../document/spans";
import { titleOf, usualWords } from "./broad/features";
import { createMatcher, type Matcher } from "./broad/matcher";
import { spellingsOf, topicsOf } from "./broad/subject";
import { symbolsOf } from "./edges";
import type { Exploration } from "./explore";
import { isSentence, type Question } from "./question";
import { entryOf, entryPointsAround, stepsBetween } from "./steps";
import type { Excerpt, Guide, Step } from "./types";
import { compareWording } from "./wording";

interface GuideOptions extends TaskOptions {
  snapshot: Pick<Snapshot, "search" | "graph">;
  paths?: readonly string[];
}

const most = { units: 34, central: 24, reserve: 24, leaders: 10, testedUnits: 4, callers: 40, registered: 2 };
/** The least that a central unit has of the best one's score, and of the subject beside the unit that has most. */
const central = { score: 0.04, coverage: 0.55 };
const fewestUnits = 6;
/** Beyond the first few, a unit is shown if it is at least this likely to be relevant, beside the best one. */
const leastScore = 0.02;
/** Neighbouring pieces of a long unit are shown as one, up to this many lines. */
const longestUnit = 100;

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

const byScore = (a: Excerpt, b: Excerpt) => b.score - a.score;

/** The likeliest units of the code, best first, and the next best, which are shown only if a flow runs through them. */
function bestUnits(excerpts: readonly Excerpt[]): { units: Excerpt[]; reserve: Excerpt[] } {
  const code = excerpts.filter(({ path }) => roleOf(path) !== "test").sort(byScore);
  const likely = code.filter(({ score }, rank) => rank < fewestUnits || score >= leastScore * (code[0]?.score ?? 0));
  const joined = (pieces: readonly Excerpt[]) =>
    [...groupBy(pieces, ({ path, scope, symbol }) => [path, scope, symbol].join()).values()].flatMap(joinPieces);
  let count = Math.min(most.units, likely.length);
  while (count < likely.length && joined(likely.slice(0, count + 1)).length <= most.units) count++;
  return { units: joined(likely.slice(0, count)).sort(byScore), reserve: code.slice(count, count + most.reserve) };
}

/**
 * Those of the reserve that a flow runs through. Either one calls a leading unit and is itself entered from outside or
 * by a shown unit, or a shown unit sends it a request, a job or an event.
 */
function missingLinks(units: readonly Excerpt[], steps: readonly Step[], entries: Guide["entries"]): Excerpt[] {
  const calls = steps.filter(({ asValue, isGuess }) => !asValue && !isGuess);
  const isCalled = (unit: Excerpt) => calls.some(({ from, to }) => to === unit && units.includes(from));
  const uncalled = units.slice(0, most.leaders).filter((unit) => !isCalled(unit) && !entries.has(unit));
  const links = uncalled.flatMap((unit) => {
    const callers = calls.filter(({ from, to }) => to === unit && (entries.has(from) || isCalled(from)));
    return callers
      .map(({ from }) => from)
      .sort(byScore)
      .slice(0, 1);
  });
  const wired = calls.filter(({ from, via }) => via && units.includes(from)).map(({ to }) => to);
  return [...new Set([...links, ...wired])].filter((unit) => !units.includes(unit));
}

/**
 * The units that the main part of a report shows: those that rank high and speak of the subject, in their names and in
 * their code, and their callers. For "how are sessions signed?", that leaves out the other methods of a session.
 */
function centralUnits(units: readonly Excerpt[], steps: readonly Step[], matcher: Matcher): Excerpt[] {
  const best = units.slice(0, most.central).filter(({ score }) => score >= central.score * (units[0]?.score ?? 0));
  const coverages = best.map(({ path, text }) => matcher.coverage(matcher.count(wordsOf(`${path} ${text}`), true)));
  // Prose has more of a question's words than code does, so it does not set the bar.
  const fullest = Math.max(0, ...coverages.filter((_, at) => best[at]?.kind !== "section"));
  const speaking = best.filter(
    (unit, at) => (coverages[at] ?? 0) >= central.coverage * fullest && matcher.name(titleOf(unit)).coverage > 0,
  );
  const callsOne = (unit: Excerpt) => steps.some(({ from, to }) => from === unit && speaking.includes(to));
  return speaking.length > 0 ? best.filter((unit) => speaking.includes(unit) || callsOne(unit)) : best;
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

/** Undefined for a question about one piece of code, which is answered by quoting it. */
export async function findGuide(
  options: GuideOptions,
  question: Question,
  { subject, example, ownWords = [] }: Exploration,
  excerpts: readonly Excerpt[],
): Promise<Guide | undefined> {
  const { graph } = options.snapshot;
  const { intent } = question;
  const asksForGuide = isSentence(question.asked) && (intent === "flow" || intent === "addition");
  const best = bestUnits(excerpts);
  if (best.units.length === 0 || !(subject || asksForGuide)) return undefined;
  const topics = subject?.topics ?? topicsOf(question.words);
  const matcher = createMatcher({ topics });
  const considered = intent === "flow" ? [...best.units, ...best.reserve] : best.units;
  const steps = await stepsBetween(graph, considered);
  const entryPoints = await entryPointsAround(graph, considered);
  const entries: Guide["entries"] = new Map();
  for (const unit of considered) {
    const entry = entryOf(unit, entryPoints, matcher);
    if (entry) entries.set(unit, entry);
  }
  const units = [...best.units, ...missingLinks(best.units, steps, entries)];
  const registering = considered.filter(
    (unit) => !entries.has(unit) && entryPoints.filter((entry) => containsLine(unit, entry)).length > most.registered,
  );
  const isSetUp = (unit: Excerpt) =>
    registering.some(({ path, symbol }) => path === unit.path && symbol === unit.symbol);
  const shownSteps = steps.filter(({ from, to }) => [from, to].every((unit) => units.includes(unit) && !isSetUp(unit)));
  const start = createMatcher({ topics: subject?.start ?? topics });
  const titleWithEntry = (unit: Excerpt) => `${titleOf(unit)} ${entries.get(unit)?.name ?? ""}`;
  return {
    intent,
    terms: spellingsOf({ topics }),
    units,
    central: centralUnits(units, shownSteps, matcher),
    steps: shownSteps,
    entries,
    fit: (some) => matcher.name(some.map(titleWithEntry).join(" ")).coverage,
    fitAsStart(some) {
      // A route says more by what else it is named for: `/documents/bulk_edit` is no way to upload a document.
      const routes = some.flatMap((unit) => entries.get(unit)?.name ?? []);
      const precision = start.name(routes[0] ?? some[0]?.symbol ?? "").precision;
      const inCode = start.density(start.count(wordsOf(some[0]?.text ?? ""), true), usualWords);
      return (start.name(some.map(titleWithEntry).join(" ")).coverage + precision + inCode) / 3;
    },
    tests: await testsOf(
      options,
      units.slice(0, most.leaders).filter((unit) => !isSetUp(unit) && matcher.name(unit.symbol ?? "").coverage > 0),
    ),
    wording: subject && compareWording(question, subject, units, ownWords),
    example,
  };
}
