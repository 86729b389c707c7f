import { CairnError, groupBy, plural, someOf } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { ImpactAnswer, StopReason } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import type * as z from "zod";
import type { OperationContext } from "../commands/context";
import type { impactInput } from "../commands/navigate/operations";
import { at, nameOf, paragraphs, renderCoverage, renderMatches, section } from "../commands/navigate/render";
import { spelt } from "../commands/navigate/spelling";
import type { Implementation } from "../commands/operation";
import { offsetOf, type Paging, pagingOf } from "../commands/paging";
import { arrowOf, drawn } from "../document/diagram";
import { changesOf } from "./changes";
import { type Diff, readDiff } from "./git-diff";
import { stepMarks } from "./path";
import { definitionOf, reportCoverage, type Step, stepsOf } from "./present";
import { withText } from "./source-lines";
import type { CoverageReport, Definition } from "./types";

type Input = z.output<typeof impactInput>;

export interface TestFile {
  path: string;
  /** Of the nearest test, whose line this is. */
  depth: number;
  line: number;
  names: string[];
}

/** The lists are paged side by side, and `total` is the length of the longest. */
export interface Impact extends Paging {
  /** What was asked about, or what the diff changed. */
  symbols: Definition[];
  /** Each step runs from a dependent to what it uses, nearest first. */
  dependents: (Step & { depth: number })[];
  tests: TestFile[];
  /** Sites that still name something that the diff removed. */
  broken: { path: string; line: number; name: string; text: string }[];
  /** Changed files that the graph does not cover. */
  otherFiles: string[];
  counts: Record<"symbols" | "dependents" | "dependentFiles" | "tests" | "broken" | "otherFiles", number>;
  stop: StopReason;
  coverage: CoverageReport;
  diagram?: string;
}

/** The tests that reach the change, after those that are part of it. */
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

async function impactOf(context: OperationContext, snapshot: Snapshot, input: Input, diff?: Diff): Promise<Impact> {
  const changes = diff && (await changesOf(snapshot, diff));
  const { broken = [], otherFiles = [] } = changes ?? {};
  const limits = { maxDepth: input.depth, maxNodes: input.maxNodes, signal: context.signal };
  const answer = await snapshot.graph.impact(changes?.symbols ?? spelt(context, input.symbol ?? ""), limits);
  const tests = testFiles(answer);
  const lists = { symbols: answer.symbols, dependents: answer.dependents, tests, broken, otherFiles };
  const end = offsetOf(input) + input.limit;
  const page = <Item>(items: readonly Item[]) => items.slice(offsetOf(input), end);
  const shown = page(answer.dependents);
  const steps = await stepsOf(
    snapshot,
    shown.map(({ hop }) => hop),
  );
  const coverage = await reportCoverage(snapshot, answer.coverage, input.gaps);
  return {
    symbols: (diff ? page(answer.symbols) : answer.symbols.slice(0, input.limit)).map(definitionOf),
    dependents: steps.map((step, index) => ({ ...step, depth: shown[index]?.depth ?? 0 })),
    tests: page(tests),
    broken: await withText(
      snapshot,
      page(broken).map(({ path, line, name }) => ({ path, line, name })),
    ),
    otherFiles: page(otherFiles),
    counts: {
      symbols: answer.symbols.length,
      dependents: answer.dependents.length,
      dependentFiles: new Set(answer.dependents.map(({ symbol }) => symbol.path)).size,
      tests: tests.length,
      broken: broken.length,
      otherFiles: otherFiles.length,
    },
    ...pagingOf(Math.max(...Object.values(diff ? lists : { ...lists, symbols: [] }).map(({ length }) => length)), end),
    stop: answer.stop,
    coverage,
    ...drawn(
      input.format,
      steps.map((step) => arrowOf(step.from, step.to, step)),
      coverage,
    ),
  };
}

function renderChanges({ symbols, broken, otherFiles, counts }: Impact): string {
  const changed = symbols.map((symbol) => [at(symbol), nameOf(symbol)]);
  return paragraphs(
    counts.symbols === 0
      ? "The diff changes no symbol."
      : section(`The diff affects ${plural(counts.symbols, "symbol")} directly:`, changed),
    otherFiles.length > 0 &&
      `Changed, and not in the graph: ${someOf(otherFiles, otherFiles.length, counts.otherFiles)}`,
    section(
      `What it removed is still named at ${plural(counts.broken, "site")}:`,
      broken.map((site) => [at(site), site.name, site.text]),
    ),
  );
}

function renderDependents({ dependents, counts }: Impact): string {
  if (counts.dependents === 0) return "No dependents outside tests.";
  const levels = [...groupBy(dependents, ({ depth }) => depth)].map(([depth, steps]) => {
    const row = (step: Step) => {
      const isWritten = step.kind !== "defines" && at(step) !== at(step.to);
      const reason = depth === 1 && isWritten ? step.text : `→ ${nameOf(step.to)}`;
      return [at(isWritten ? step : step.from), nameOf(step.from), reason, stepMarks(step)];
    };
    return section(depth === 1 ? "Direct:" : `${depth} hops away:`, steps.map(row));
  });
  return [`${plural(counts.dependents, "dependent")} in ${plural(counts.dependentFiles, "file")}.`, ...levels].join(
    "\n",
  );
}

function renderTests({ tests, counts }: Impact): string | undefined {
  if (counts.tests === 0) return "No test is known to reach it.";
  const rows = tests.map((file) => [
    at(file),
    file.depth === 0 ? "directly" : plural(file.depth, "hop"),
    someOf(file.names, 3),
  ]);
  return section(`Reached from ${plural(counts.tests, "test file")}:`, rows);
}

export const impact: Implementation<Input, Impact> = {
  async run(context, input) {
    if ((input.symbol === undefined) === (input.diff === undefined)) {
      throw new CairnError(
        "invalid_input",
        "Give either a symbol or --diff, as in `impact Session.save` or `impact --diff main`.",
      );
    }
    const diff = input.diff === undefined ? undefined : await readDiff(context, input.diff);
    return context.read((snapshot) => impactOf(context, snapshot, input, diff));
  },
  render(result, { diff }) {
    const subject = diff === undefined ? renderMatches(result.symbols, result.counts.symbols) : renderChanges(result);
    if (result.counts.symbols === 0) return result.diagram ?? subject;
    return (
      result.diagram ??
      paragraphs(subject, renderDependents(result), renderTests(result), renderCoverage(result.coverage))
    );
  },
};
