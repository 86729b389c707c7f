import { plural } from "@x/common";
import type { CoverageReport, Definition, SymbolPlace } from "../../navigation/types";

/** Padding costs an agent tokens, so a cell that is this much longer than the shortest does not widen its column. */
const MAX_PADDING = 32;
const MAX_LISTED = 8;

export const at = ({ path, line }: { path: string; line: number }) => `${path}:${line}`;
export const paragraphs = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join("\n\n");
export const marks = (...notes: (string | false | undefined)[]) =>
  notes.some(Boolean) ? `[${notes.filter(Boolean).join(", ")}]` : "";

/** A file's own symbol has no name worth showing beside its path. */
export const nameOf = ({ path, qualifiedName }: SymbolPlace) =>
  qualifiedName === "" || `/${path}`.endsWith(`/${qualifiedName}`) ? "(top level)" : qualifiedName;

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

/** What the spelling matched. */
export function renderMatches(symbols: readonly Definition[], total = symbols.length): string {
  const rows = symbols.slice(0, MAX_LISTED).map((symbol) => [at(symbol), symbol.qualifiedName, symbol.kind]);
  const [only] = symbols;
  if (only && total === 1) return `${only.qualifiedName} (${only.kind}, ${at(only)})`;
  const rest = total > rows.length ? `\n  and ${total - rows.length} more` : "";
  return `${total} symbols match. Name one as Type.name or file:line.\n${table(rows)}${rest}`;
}

const reasons = {
  ambiguous: "ambiguous",
  pending: "target not indexed",
  callback: "call through a value",
  value: "used as a value",
  unparsed: "syntax error",
};
const bounds = {
  depth: "the walk stopped at its depth (--depth)",
  nodes: "the walk stopped at its size (--max-nodes)",
};

export function coverageLine({ complete, total, bound }: CoverageReport): string {
  if (complete) return "Coverage complete.";
  const sites = `${bound === "gaps" ? "at least " : ""}${plural(total, "site")} could change this answer`;
  const causes = [bound && bound !== "gaps" && bounds[bound], (total > 0 || bound === "gaps") && sites];
  return `Coverage incomplete: ${causes.filter(Boolean).join(", and ")}.`;
}

export function renderCoverage(coverage: CoverageReport, { withCandidates = false } = {}): string {
  const { gaps, total } = coverage;
  const rows = gaps.map(({ candidates = [], ...gap }) => [
    at(gap),
    `${gap.name}: ${reasons[gap.reason]}`,
    gap.text,
    marks(
      withCandidates &&
        candidates.length > 0 &&
        `perhaps ${candidates.slice(0, 3).map(nameOf).join(" or ")}${candidates.length > 3 ? " or others" : ""}`,
    ),
  ]);
  const rest = total > gaps.length ? `\n  and ${total - gaps.length} more (--gaps ${total})` : "";
  return (section(coverageLine(coverage), rows) ?? coverageLine(coverage)) + rest;
}
