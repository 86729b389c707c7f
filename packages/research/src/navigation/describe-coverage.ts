// The words for what keeps an answer from being complete. Plain-text listings and Markdown explanations share them.
import { type Advice, plural } from "@x/common";
import type { CoverageGap, GapCause } from "@x/graph";
import { nameOf } from "./results";
import type { CoverageReport, SymbolPlace } from "./types";

const MAX_CANDIDATES_NAMED = 3;

const causes: Record<GapCause, string> = {
  outside: "called from outside the repository",
  implicit: "run without being named",
  value: "used as a value",
  candidate: "ambiguous",
  pending: "target not indexed",
  receiver: "called on a receiver of unknown type",
  shape: "may fit an interface by its shape",
  "no-graph": "named in code that has no graph",
  template: "named in a template",
  file: "its file is named by path",
  unparsed: "syntax error",
  callback: "call through a value",
  member: "read or written on a receiver of unknown type",
  unread: "named in a form that gives no edge",
  string: "named in a string",
  config: "named in configuration",
};

/** What kind of gap a site is. */
export const describeCause = ({ reason, cause }: Pick<CoverageGap, "reason" | "cause">) =>
  causes[cause ?? (reason === "ambiguous" ? "candidate" : reason)];

/** Why a site is a gap. A failure of Cairn's own extractor is never called the user's syntax error. */
export const describeGap = (gap: Pick<CoverageGap, "reason" | "cause" | "by" | "failure">) =>
  gap.failure ?? [describeCause(gap), gap.by].filter(Boolean).join(": ");

const walkLimits = {
  depth: { cause: "the walk stopped at its depth", option: "depth" },
  nodes: { cause: "the walk stopped at its size", option: "maxNodes" },
};

const walkLimitOf = ({ bound }: CoverageReport) => (bound && bound !== "gaps" ? walkLimits[bound] : undefined);

/** Says whether the answer is complete and, if it is not, why. It also names the callers that are no gaps. */
export function describeCoverage(coverage: CoverageReport): string {
  const { complete, total, bound, testMark, route } = coverage;
  const clients = route ? ` Outside clients, and requests whose URL is not known, can also reach it by ${route}.` : "";
  if (complete)
    return `Coverage complete.${testMark ? ` A test runner calls it, as it is marked with ${testMark}.` : ""}${clients}`;
  const sites = `${bound === "gaps" ? "at least " : ""}${plural(total, "site")} could change this answer`;
  const parts = [walkLimitOf(coverage)?.cause, (total > 0 || bound === "gaps") && sites];
  return `Coverage incomplete: ${parts.filter(Boolean).join(", and ")}.${clients}`;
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
