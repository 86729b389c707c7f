import { plural, someOf } from "@x/common";
import type { Coverage, CoverageGap, GraphSymbol, PathAnswer } from "@x/graph";
import { cite, code, commaSeparated, item, lineAt, paragraph, text } from "../../document/spans";
import type { Block, Section, Span } from "../../document/types";
import { snippetOf } from "../report/snippet";
import { type Step, verbOf } from "./steps";

export const mostGaps = 15;

const reasons: Record<CoverageGap["reason"], string> = {
  ambiguous: "its target is not proven",
  pending: "its target is not indexed",
  callback: "it calls whatever a value holds",
  value: "it is passed on as a value",
  unparsed: "the code there does not parse",
};

const bounds = {
  depth: "The walk stopped at its limit on depth.",
  nodes: "The walk stopped at its limit on symbols.",
  gaps: "There may be more open sites than these.",
};

const namesOf = (symbols: readonly GraphSymbol[]) => [...new Set(symbols.map(({ qualifiedName }) => qualifiedName))];
const named = (symbols: readonly GraphSymbol[]) => commaSeparated(namesOf(symbols).slice(0, 3).map(code));

function markOf({ hop }: Step): string {
  if (hop.state !== "resolved") return `, ${hop.state}`;
  return hop.dispatch ? ", decided at run time" : "";
}

function stepBlocks(step: Step, at: number, sentence: Span[] | undefined): Block[] {
  const { hop, excerpt } = step;
  const ends = [code(hop.from.qualifiedName), text(` ${verbOf(hop)} `), code(hop.to.qualifiedName)];
  const line = hop.line - excerpt.startLine;
  return [
    {
      type: "heading",
      spans: [text(`Hop ${at + 1}: `), ...ends, text(" ("), cite(lineAt(hop)), text(`)${markOf(step)}`)],
    },
    ...(sentence ? [paragraph(...sentence)] : []),
    snippetOf(excerpt, line, line),
  ];
}

function gapItem(gap: CoverageGap): Block {
  const candidates = gap.candidates?.length ? `; it may be ${someOf(namesOf(gap.candidates), 3)}` : "";
  return item(code(gap.name), text(" ("), cite(lineAt(gap)), text(`): ${reasons[gap.reason]}${candidates}.`));
}

function coverageBlocks({ gaps, bound }: Coverage): Block[] {
  return [
    ...gaps.slice(0, mostGaps).map(gapItem),
    ...(gaps.length > mostGaps ? [item(text(`and ${plural(gaps.length - mostGaps, "more site")}.`))] : []),
    ...(bound ? [item(text(bounds[bound]))] : []),
  ];
}

function verdict({ found, from, to, hops, coverage }: PathAnswer): Span[] {
  const [first, last] = found ? [hops[0]?.from, hops.at(-1)?.to] : [];
  const ends = [text(" from "), ...named(first ? [first] : from), text(" to "), ...named(last ? [last] : to)];
  if (found && hops.length === 0) return [text("Both name the same symbol.")];
  if (found && coverage.complete)
    return [text(`A path of ${plural(hops.length, "resolved hop")} leads`), ...ends, text(".")];
  if (found)
    return [
      text("The only path"),
      ...ends,
      text(" needs a hop that is not proven: coverage incomplete, so it is not narrated."),
    ];
  if (coverage.complete) return [text("No chain of calls leads"), ...ends, text(".")];
  return [text("No path was found"), ...ends, text(", but one may exist: coverage incomplete.")];
}

export function pathSections(
  answer: PathAnswer,
  steps: readonly Step[],
  sentences?: ReadonlyMap<Step, Span[]>,
): Section[] {
  const { found, coverage } = answer;
  const hops = steps.flatMap((step, at) => stepBlocks(step, at, sentences?.get(step)));
  return [
    { title: "Answer", blocks: [paragraph(...verdict(answer))] },
    { title: "What is not settled", blocks: coverage.complete ? [] : coverageBlocks(coverage) },
    { title: found ? "Hops" : "The nearest that the walk came", blocks: found || !coverage.complete ? hops : [] },
  ];
}
