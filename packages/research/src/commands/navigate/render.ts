// The pieces of plain text that the navigation commands share.
import { groupBy, type Wording, withAdvice } from "@x/common";
import { describeCandidates, describeCause, describeCoverage, walkAdvice } from "../../navigation/describe-coverage";
import type { CoverageReport, Definition, Site, Step } from "../../navigation/types";

/** Padding costs an agent tokens, so a cell that is this much longer than the shortest does not widen its column. */
const MAX_PADDING = 32;
const MAX_LISTED = 8;
const MAX_GAPS_AT_ONCE = 50;

export const at = ({ path, line }: { path: string; line: number }) => `${path}:${line}`;
export const paragraphs = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join("\n\n");
export const marks = (...notes: (string | false | undefined)[]) =>
  notes.some(Boolean) ? `[${notes.filter(Boolean).join(", ")}]` : "";

export const serverMark = ({ source }: Pick<Site, "source">) => source !== "graph" && source;

/** How a step differs from a plain, resolved call. */
export const stepMarks = ({ state, dispatch, asValue, kind, via }: Step) =>
  marks(
    state !== "resolved" && state,
    dispatch && "dispatch",
    via ?? (asValue && "as a value"),
    kind === "defines" && "constructor",
    kind === "references" && !asValue && "reference",
    kind === "implements" && !dispatch && "inherits",
  );

/** Rejoins a signature that was written over several lines, as it would be written on one. */
export const oneLineSignature = (signature: string) => signature.replaceAll("( ", "(").replace(/,? \)/g, ")");

/** Indented rows. The first two columns are aligned, unless a cell is very long. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths = [0, 1].map((column) => {
    const lengths = rows.map((row) => row[column]?.length ?? 0);
    const limit = lengths.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY) + MAX_PADDING;
    return lengths.reduce((width, length) => (length > limit ? width : Math.max(width, length)), 0);
  });
  const line = (row: readonly string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).filter(Boolean);
  return rows.map((row) => `  ${line(row).join("  ")}`.trimEnd()).join("\n");
}

export const section = (heading: string, rows: readonly (readonly string[])[]) =>
  rows.length === 0 ? undefined : `${heading}\n${table(rows)}`;

/** The symbols that the query matched. */
export function renderMatches(symbols: readonly Definition[], total = symbols.length): string {
  const rows = symbols.slice(0, MAX_LISTED).map((symbol) => [at(symbol), symbol.qualifiedName, symbol.kind]);
  const [only] = symbols;
  if (only && total === 1) return `${only.qualifiedName} (${only.kind}, ${at(only)})`;
  const rest = total > rows.length ? `\n  and ${total - rows.length} more` : "";
  return `${total} symbols match. Name one as Type.name or file:line.\n${table(rows)}${rest}`;
}

/** A short list is best asked for whole, and a long one page by page. */
function restOfGaps(shown: number, next: number, total: number) {
  const advice =
    shown === 0 || (shown === next && total <= MAX_GAPS_AT_ONCE)
      ? { purpose: "list them", option: "gaps", value: total }
      : { purpose: "list the next", option: "gapOffset", value: next };
  return { message: `and ${total - next} more.`, advice };
}

/** Whether the answer is complete, and the sites that could change it. */
export function renderCoverage(coverage: CoverageReport, wording: Wording, { withCandidates = false } = {}): string {
  const { gaps, total, nextGapOffset } = coverage;
  const heading = withAdvice({ message: describeCoverage(coverage), advice: walkAdvice(coverage) }, wording);
  const groups = [...groupBy(gaps, (gap) => gap.failure ?? describeCause(gap))].map(([cause, same]) => {
    const rows = same.map((gap) => [
      at(gap),
      gap.name,
      gap.text,
      marks(gap.by, withCandidates && describeCandidates(gap.candidates)),
    ]);
    return section(`${cause.charAt(0).toUpperCase()}${cause.slice(1)}:`, rows);
  });
  const rest = nextGapOffset !== undefined && `  ${withAdvice(restOfGaps(gaps.length, nextGapOffset, total), wording)}`;
  return [heading, ...groups, rest].filter(Boolean).join("\n");
}

/** What an empty list says. It claims that there is none only when that is proved. */
export const renderNone = (things: string, { complete }: CoverageReport) =>
  complete ? `No ${things}.` : `No proven ${things}, but there may be some: see below.`;
