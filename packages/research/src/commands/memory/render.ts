import { plural, someOf } from "@x/common";
import { isIntact, type RememberedCitation } from "../../citations/status";
import { formatRange, printable } from "../../document/spans";
import type { Memory } from "../../memory/notes";

export const noCheckout =
  "This server reads a shared database and has no checkout, and notes are files in the repository's .cairn-memory/.";

const stateLabels = { current: "current", stale: "STALE, do not rely on it", unchecked: "unchecked, cites no code" };

const describe = (citation: RememberedCitation) =>
  [formatRange(citation), citation.symbol, isIntact(citation) ? "" : `(${citation.state})`].filter(Boolean).join(" ");

export function renderMemory({ id, kind, text, state, citations }: Memory): string {
  const drifted = citations.filter((citation) => !isIntact(citation));
  const summary = drifted.length > 0 ? someOf(drifted.map(describe), 3) : plural(citations.length, "citation");
  const lines = [...text.split("\n"), ...(kind === "finding" ? [summary] : citations.map(describe))];
  return printable([`${id}  ${kind}  ${stateLabels[state]}`, ...lines.map((line) => `  ${line}`)].join("\n"));
}
