// What depends on a symbol or on a git diff, and which tests reach it.
import { groupBy } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { Coverage, GraphView, ImpactAnswer } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { type Changes, changesOf } from "./changes";
import { type BrokenSite, findBroken } from "./diff/broken";
import type { Change } from "./git-diff";
import { siteKey } from "./results";

export interface TestFile {
  path: string;
  /** How many hops lie between the change and the file's nearest test. */
  depth: number;
  /** Where that test uses the code. */
  line: number;
  names: string[];
}

export type FoundImpact = Omit<ImpactAnswer, "tests"> &
  Omit<Changes, "symbols"> & { tests: TestFile[]; broken: BrokenSite[] };

/** The tests that are part of the change, then those that reach it. */
function testFiles({ symbols, tests }: ImpactAnswer): TestFile[] {
  const own = symbols.filter(({ path, test }) => test || roleOf(path) === "test");
  const all = [
    ...own.map((symbol) => ({ symbol, depth: 0, line: symbol.line })),
    ...tests.map(({ symbol, depth, hop }) => ({ symbol, depth, line: hop.line })),
  ];
  return [...groupBy(all, ({ symbol }) => symbol.path)].map(([path, found]) => ({
    path,
    depth: found[0]?.depth ?? 0,
    line: found[0]?.line ?? 1,
    names: [...new Set(found.filter(({ symbol }) => symbol.kind !== "file").map(({ symbol }) => symbol.qualifiedName))],
  }));
}

/** A site that may be broken could change the answer, and so could a file that was not compared. */
function withDoubts(coverage: Coverage, doubts: readonly BrokenSite[], isWhole: boolean): Coverage {
  const known = new Set(coverage.gaps.map(siteKey));
  const added = doubts.filter((site) => !known.has(siteKey(site)));
  const gaps = [
    ...coverage.gaps,
    ...added.map(({ path, line, name }) => ({ path, line, name, reason: "ambiguous" as const })),
  ];
  const bound = coverage.bound ?? (isWhole ? undefined : "gaps");
  return { ...coverage, gaps, complete: coverage.complete && isWhole && doubts.length === 0, ...(bound && { bound }) };
}

/** Walks from a symbol, or from every symbol that a diff changes or breaks, to the code that depends on it. */
export async function findImpact(
  snapshot: Snapshot,
  subject: string | Change,
  limits?: Parameters<GraphView["impact"]>[1],
): Promise<FoundImpact> {
  const { graph } = snapshot;
  if (typeof subject === "string") {
    const answer = await graph.impact(subject, limits);
    return { ...answer, tests: testFiles(answer), broken: [], otherFiles: [] };
  }
  const { symbols, otherFiles } = await changesOf(snapshot, subject.diff);
  const { sites, isWhole } = await findBroken(snapshot, subject, limits?.signal);
  const isDoubt = ({ possible, cause }: BrokenSite) => possible && cause !== "redirected";
  for (const { path, line } of sites.filter((site) => !isDoubt(site))) {
    symbols.push(...(await graph.symbolsIn({ path, startLine: line, endLine: line })).slice(-1));
  }
  const answer = await graph.impact([...new Map(symbols.map((symbol) => [symbol.id, symbol])).values()], limits);
  const listed = new Set([...answer.dependents, ...answer.tests].map(({ hop }) => `${hop.path}:${hop.line}`));
  const doubts = sites.filter((site) => isDoubt(site) && !listed.has(`${site.path}:${site.line}`));
  const coverage = withDoubts(answer.coverage, doubts, isWhole);
  return { ...answer, coverage, tests: testFiles(answer), broken: sites, otherFiles };
}
