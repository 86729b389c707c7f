// Lays out an explanation: the outcome in one sentence, what could change it, and each hop with its code.

import { plural } from "@x/common";
import type { GraphSymbol, PathAnswer } from "@x/graph";
import { cite, code, commaSeparated, item, lineAt, paragraph, text } from "../../document/spans";
import type { Block, Section, Span } from "../../document/types";
import { describeCandidates, describeCoverage, describeGap } from "../../navigation/describe-coverage";
import type { CoverageReport } from "../../navigation/types";
import { snippetOf } from "../evidence/excerpt";
import { type ExcerptedHop, verbOf } from "./steps";

const namesOf = (symbols: readonly GraphSymbol[]) => [...new Set(symbols.map(({ qualifiedName }) => qualifiedName))];
const named = (symbols: readonly GraphSymbol[]) => commaSeparated(namesOf(symbols).slice(0, 3).map(code));

function markOf({ hop }: ExcerptedHop): string {
  const wiring = hop.via ? `, wired by ${hop.via}` : "";
  if (hop.state !== "resolved") return `${wiring}, ${hop.state}`;
  return hop.dispatch ? ", decided at run time" : wiring;
}

function stepBlocks(step: ExcerptedHop, at: number, sentence: Span[] | undefined): Block[] {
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

function gapItem(gap: CoverageReport["gaps"][number]): Block {
  const description = [describeGap(gap), describeCandidates(gap.candidates)].filter(Boolean).join("; ");
  return item(code(gap.name), text(" ("), cite(lineAt(gap)), text(`): ${description}.`));
}

function coverageBlocks(coverage: CoverageReport): Block[] {
  const omitted = coverage.total - coverage.gaps.length;
  return [
    ...coverage.gaps.map(gapItem),
    ...(omitted > 0 ? [item(text(`and ${plural(omitted, "more site")}.`))] : []),
    ...(coverage.bound ? [item(text(describeCoverage(coverage)))] : []),
  ];
}

function outcome({ found, from, to, hops, coverage }: PathAnswer): Span[] {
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
  coverage: CoverageReport,
  steps: readonly ExcerptedHop[],
  sentences?: ReadonlyMap<ExcerptedHop, Span[]>,
): Section[] {
  const { found } = answer;
  const hops = steps.flatMap((step, at) => stepBlocks(step, at, sentences?.get(step)));
  return [
    { title: "Answer", blocks: [paragraph(...outcome(answer))] },
    { title: "What is not settled", blocks: coverage.complete ? [] : coverageBlocks(coverage) },
    { title: found ? "Hops" : "The nearest that the walk came", blocks: found || !coverage.complete ? hops : [] },
  ];
}
