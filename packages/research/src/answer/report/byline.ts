// The line that says who wrote a report, and how far it was checked.
import { formatCount, plural } from "@x/common";
import type { Report } from "../../citations/report";
import type { Checks, ModelUsage } from "../../document/types";

export function describeUsage({ calls, inputTokens, outputTokens }: ModelUsage): string {
  return `${plural(calls, "model call")}, ${plural(inputTokens, "token")} in and ${formatCount(outputTokens)} out.`;
}

/** Says which claims got which check, so that "checked" never promises more than was done. */
function describeChecks({ model, supported, corrected, uncited, unchecked }: Checks, removed: number): string[] {
  const compared = supported + corrected;
  const meaning = [
    ...(compared > 0 ? [`${plural(compared, "statement")} against the cited lines`] : []),
    ...(uncited > 0 ? [`${formatCount(uncited)} with no citation for contradictions only`] : []),
  ];
  const outcome = [
    ...(corrected > 0 ? [`${formatCount(corrected)} corrected`] : []),
    ...(removed > 0 ? [`${formatCount(removed)} removed`] : []),
  ];
  return [
    meaning.length > 0 ? `${model} checked ${meaning.join(", and ")}.` : "",
    unchecked > 0 ? `The meaning of ${plural(unchecked, "statement")} was not checked.` : "",
    outcome.length > 0 ? `Statements: ${outcome.join(", ")}.` : "",
  ].filter(Boolean);
}

type BylineFacts = Pick<Report, "model" | "files" | "clusters" | "usage" | "checks" | "removed">;

export function bylineOf({ model, files, clusters, usage, checks, removed }: BylineFacts): string {
  const parts = clusters > 1 ? ` from ${clusters} clusters` : "";
  return [
    model
      ? `Written by ${model}${parts}; citations and names checked against the index.`
      : "No model wrote this report.",
    ...(checks ? describeChecks(checks, removed.length) : []),
    `Read ${formatCount(files.read)} of ${plural(files.matched, "matching file")}.`,
    ...(usage.calls > 0 ? [describeUsage(usage)] : []),
  ].join(" ");
}

/** A model's answer in Markdown is passed on to others, who need to know how far to trust it but not what it cost. */
export function markdownBylineOf(facts: BylineFacts): string {
  const { model, checks, removed } = facts;
  if (!model || !checks || checks.unchecked > 0) return bylineOf(facts);
  const loss = removed.length > 0 ? ` ${formatCount(removed.length)} did not hold and had to be removed.` : "";
  return `Written by ${model}. Each cited statement was checked against its lines.${loss}`;
}
