// The words for what keeps an answer from being complete. Plain-text listings and Markdown explanations share them.
import { type Advice, plural } from "@x/common";
import type { CoverageGap } from "@x/graph";
import { nameOf } from "./results";
import type { CoverageReport, SymbolPlace } from "./types";

const MAX_CANDIDATES_NAMED = 3;

const reasons: Record<CoverageGap["reason"], string> = {
  ambiguous: "ambiguous",
  pending: "target not indexed",
  callback: "call through a value",
  value: "used as a value",
  unparsed: "syntax error",
};

/** Why a site is a gap. A failure of Cairn's own extractor is never called the user's syntax error. */
export const describeGap = ({ reason, failure }: Pick<CoverageGap, "reason" | "failure">) => failure ?? reasons[reason];

const walkLimits = {
  depth: { cause: "the walk stopped at its depth", option: "depth" },
  nodes: { cause: "the walk stopped at its size", option: "maxNodes" },
};

const walkLimitOf = ({ bound }: CoverageReport) => (bound && bound !== "gaps" ? walkLimits[bound] : undefined);

/** One sentence that says whether the answer is complete and, if it is not, why. */
export function describeCoverage(coverage: CoverageReport): string {
  const { complete, total, bound } = coverage;
  if (complete) return "Coverage complete.";
  const sites = `${bound === "gaps" ? "at least " : ""}${plural(total, "site")} could change this answer`;
  const causes = [walkLimitOf(coverage)?.cause, (total > 0 || bound === "gaps") && sites];
  return `Coverage incomplete: ${causes.filter(Boolean).join(", and ")}.`;
}

/** How to lift the limit that stopped the walk, if one did. */
export function walkAdvice(coverage: CoverageReport): Advice | undefined {
  const limit = walkLimitOf(coverage);
  return limit && { purpose: "walk further", option: limit.option };
}

/** What an unresolved site may stand for: `perhaps Tank.drain or Pond.drain`. */
export function describeCandidates(candidates: readonly SymbolPlace[] = []): string | undefined {
  if (candidates.length === 0) return undefined;
  const names = candidates.slice(0, MAX_CANDIDATES_NAMED).map(nameOf);
  return `perhaps ${names.join(" or ")}${candidates.length > names.length ? " or others" : ""}`;
}
