/** Makes gaps, and puts them in order. */
import { compareText } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { ResolvedEdge, ResolvedFile } from "../resolved";
import type { Coverage, CoverageGap, GapCause, GraphSymbol, StopReason } from "../types";
import type { EdgeSite, Lookup } from "./lookup";

/** Each cause with the reason that it is reported under. The likelier a cause is to be a real use, the earlier. */
const reasons: Record<GapCause, CoverageGap["reason"]> = {
  outside: "callback",
  implicit: "callback",
  value: "value",
  candidate: "ambiguous",
  pending: "pending",
  receiver: "ambiguous",
  shape: "ambiguous",
  "no-graph": "unparsed",
  template: "ambiguous",
  file: "ambiguous",
  unparsed: "unparsed",
  callback: "callback",
  member: "ambiguous",
  unread: "ambiguous",
  string: "ambiguous",
  config: "ambiguous",
};
const ranks = new Map(Object.keys(reasons).map((cause, rank) => [cause, rank]));

export function gapOf({ path, line, name }: Pick<CoverageGap, "path" | "line" | "name">, cause: GapCause): CoverageGap {
  return { path, line, name, reason: reasons[cause], cause };
}

/** One gap for each name on a line, grouped by cause. Within a cause, source comes before tests. */
export function coverageOf(gaps: readonly CoverageGap[], stop?: StopReason | "gaps"): Coverage {
  const ranked = gaps
    .map((gap) => ({ gap, rank: 2 * (ranks.get(gap.cause ?? "") ?? 0) + Number(roleOf(gap.path) !== "source") }))
    .sort((a, b) => a.rank - b.rank || compareText(a.gap.path, b.gap.path) || a.gap.line - b.gap.line);
  const once = new Map<string, CoverageGap>();
  for (const { gap } of ranked) {
    const key = `${gap.path}:${gap.line}:${gap.name}`;
    if (!once.has(key)) once.set(key, gap);
  }
  const coverage: Coverage = { complete: once.size === 0, gaps: [...once.values()] };
  return stop === "depth" || stop === "nodes" || stop === "gaps"
    ? { ...coverage, complete: false, bound: stop }
    : coverage;
}

function causeOf({ state, kind, doubt }: ResolvedEdge): GapCause {
  if (state === "pending") return state;
  if (doubt === "receiver") return kind === "calls" ? "receiver" : "member";
  if (state === "ambiguous") return kind === "calls" && doubt === "value" ? "callback" : "candidate";
  return "value";
}

export async function gapsAt(lookup: Lookup, sites: readonly EdgeSite[]): Promise<CoverageGap[]> {
  await lookup.load(sites.flatMap(({ edge }) => edge.candidates ?? []));
  return sites.map(({ file: { path }, edge }) => {
    const gap = gapOf({ path, ...edge }, causeOf(edge));
    return edge.candidates ? { ...gap, candidates: lookup.symbols(edge.candidates) } : gap;
  });
}

/** The regions of a file that did not parse and hold a name that passes the test. */
export function unparsedGaps(
  { path, damaged }: Pick<ResolvedFile, "path" | "damaged">,
  test: (name: string, region: ResolvedFile["damaged"][number]) => boolean,
): CoverageGap[] {
  return damaged.flatMap((region) => {
    const name = region.names.find((written) => test(written, region));
    if (name === undefined) return [];
    const gap = gapOf({ path, line: region.startLine, name }, "unparsed");
    return region.failure ? { ...gap, failure: region.failure } : gap;
  });
}

/** The regions inside the symbols that did not parse. */
export async function unparsedWithin(lookup: Lookup, symbols: readonly GraphSymbol[], names?: ReadonlySet<string>) {
  return (await lookup.filesOf(symbols)).flatMap((file) => {
    const own = file.damaged.length > 0 ? symbols.filter(({ path }) => path === file.path) : [];
    return unparsedGaps(
      file,
      (name, { startLine, endLine }) =>
        (names?.has(name) ?? true) && own.some((symbol) => symbol.startLine <= endLine && symbol.endLine >= startLine),
    );
  });
}
