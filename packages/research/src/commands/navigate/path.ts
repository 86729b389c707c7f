import { plural, someOf } from "@x/common";
import type { StopReason } from "@x/graph";
import type * as z from "zod";
import { nameOf, placeOf, reportCoverage, stepsOf } from "../../navigation/results";
import type { CoverageReport, Step, SymbolPlace } from "../../navigation/types";
import type { Implementation } from "../operation";
import { type Diagram, diagramField, linkOf } from "./diagram";
import type { pathInput } from "./operations";
import { normaliseSymbol } from "./options";
import { at, paragraphs, renderCoverage, stepMarks } from "./render";

const MAX_ENDS = 20;

export interface Path extends Diagram {
  /** The symbols that each end matched. */
  from: SymbolPlace[];
  to: SymbolPlace[];
  found: boolean;
  hops: Step[];
  furthest?: SymbolPlace;
  stop: StopReason;
  coverage: CoverageReport;
}

function renderChain(hops: readonly Step[]): string | undefined {
  const [first] = hops;
  const steps = hops.flatMap((hop) => [
    ...(at(hop) === at(hop.to) ? [] : [`    ${at(hop)}  ${hop.text}`]),
    `→ ${nameOf(hop.to)}  ${at(hop.to)}  ${stepMarks(hop)}`.trimEnd(),
  ]);
  return first && [`${nameOf(first.from)}  ${at(first.from)}`, ...steps].join("\n");
}

function renderOutcome({ found, hops, furthest, coverage }: Path, { from, to }: { from: string; to: string }): string {
  if (found && hops.length === 0) return `${from} and ${to} name the same symbol.`;
  if (found && coverage.complete) return `A path of ${plural(hops.length, "hop")}:`;
  if (found) return `No proven path. This one holds only if its ambiguous hops do:`;
  const reach =
    hops.length > 0 && furthest
      ? `The furthest point reached is ${nameOf(furthest)}:`
      : `${from} has no proven call in the repository.`;
  return `No ${coverage.complete ? "" : "proven "}path from ${from} to ${to}. ${reach}`;
}

export const path: Implementation<z.output<typeof pathInput>, Path> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const limits = { maxDepth: input.depth, maxNodes: input.maxNodes, signal: context.signal };
      const answer = await snapshot.graph.path(
        normaliseSymbol(context, input.from),
        normaliseSymbol(context, input.to),
        limits,
      );
      const hops = await stepsOf(snapshot, answer.hops);
      const coverage = await reportCoverage(snapshot, answer.coverage, input);
      return {
        ...answer,
        from: answer.from.slice(0, MAX_ENDS).map(placeOf),
        to: answer.to.slice(0, MAX_ENDS).map(placeOf),
        hops,
        furthest: answer.furthest && placeOf(answer.furthest),
        coverage,
        ...diagramField(
          input.format,
          hops.map((hop) => linkOf(hop.from, hop.to, hop)),
          coverage,
        ),
      };
    }),
  render(result, input, wording) {
    const several = (["from", "to"] as const)
      .filter((end) => result[end].length > 1)
      .map((end) => `${input[end]} matches several symbols, and any counts: ${someOf(result[end].map(at), 3)}.`);
    return (
      result.diagram ??
      paragraphs(
        several.join("\n"),
        renderOutcome(result, input),
        renderChain(result.hops),
        renderCoverage(result.coverage, wording),
      )
    );
  },
};
