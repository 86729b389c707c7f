// What depends on a symbol or on a git diff, and which tests reach it.
import { groupBy } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { GraphView, ImpactAnswer } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { type Changes, changesOf } from "./changes";
import type { Diff } from "./git-diff";

export interface TestFile {
  path: string;
  /** How many hops lie between the change and the file's nearest test. */
  depth: number;
  /** Where that test uses the code. */
  line: number;
  names: string[];
}

export type FoundImpact = Omit<ImpactAnswer, "tests"> & Omit<Changes, "symbols"> & { tests: TestFile[] };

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

/** Walks from a symbol, or from every symbol that a diff changes, to the code that depends on it. */
export async function findImpact(
  snapshot: Snapshot,
  subject: string | Diff,
  limits?: Parameters<GraphView["impact"]>[1],
): Promise<FoundImpact> {
  const { symbols, broken, otherFiles } =
    typeof subject === "string" ? { symbols: subject, broken: [], otherFiles: [] } : await changesOf(snapshot, subject);
  const answer = await snapshot.graph.impact(symbols, limits);
  return { ...answer, tests: testFiles(answer), broken, otherFiles };
}
