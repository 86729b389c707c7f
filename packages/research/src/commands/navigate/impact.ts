import { CairnError, groupBy, plural, someOf } from "@x/common";
import type { EntryPoint, StopReason } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import type * as z from "zod";
import type { BrokenSite } from "../../navigation/diff/broken";
import { readChange } from "../../navigation/git-diff";
import { type FoundImpact, findImpact, type TestFile } from "../../navigation/impact";
import { definitionOf, gapSearchLimit, nameOf, placeOf, reportCoverage, stepsOf } from "../../navigation/results";
import { withText } from "../../navigation/source-lines";
import type { CoverageReport, Definition, Step, SymbolPlace } from "../../navigation/types";
import type { Implementation } from "../operation";
import { offsetOf, type Paging, pagingOf } from "../paging";
import { type Diagram, diagramField, linkOf } from "./diagram";
import type { impactInput } from "./operations";
import { normaliseSymbol } from "./options";
import { at, paragraphs, renderCoverage, renderMatches, section, stepMarks } from "./render";

type Input = z.output<typeof impactInput>;

/** The lists are paged side by side, and `total` is the length of the longest. */
export interface Impact extends Paging, Diagram {
  /** What was asked about, or what the diff changed. */
  symbols: Definition[];
  /** Each step runs from a dependent to what it uses, nearest first. */
  dependents: (Step & { depth: number })[];
  tests: TestFile[];
  /** The routes, jobs and listeners that the change reaches. Absent if there are none. */
  entryPoints?: (Omit<EntryPoint, "handler"> & { handler?: SymbolPlace })[];
  /** Uses of what the diff removed, renamed or gave another signature. The proven ones come first. */
  broken: (BrokenSite & { text: string })[];
  /** Changed files that the graph does not cover. */
  otherFiles: string[];
  counts: Record<"symbols" | "dependents" | "dependentFiles" | "tests" | "broken" | "otherFiles", number> & {
    /** How many of `broken` are not proved. */
    possiblyBroken?: number;
    entryPoints?: number;
  };
  stop: StopReason;
  coverage: CoverageReport;
}

function withDiagram(page: Impact, { format }: Input): Impact {
  const links = page.dependents.map((step) => linkOf(step.from, step.to, step));
  return { ...page, ...diagramField(format, links, page.coverage) };
}

async function pageOfImpact(snapshot: Snapshot, answer: FoundImpact, input: Input): Promise<Impact> {
  const { tests, broken, otherFiles, entryPoints = [] } = answer;
  const isDiff = input.diff !== undefined;
  const lists = { symbols: answer.symbols, dependents: answer.dependents, tests, broken, otherFiles, entryPoints };
  const end = offsetOf(input) + input.limit;
  const page = <Item>(items: readonly Item[]) => items.slice(offsetOf(input), end);
  const shown = page(answer.dependents);
  const steps = await stepsOf(
    snapshot,
    shown.map(({ hop }) => hop),
  );
  const coverage = await reportCoverage(snapshot, answer.coverage, input);
  const result = {
    symbols: (isDiff ? page(answer.symbols) : answer.symbols.slice(0, input.limit)).map(definitionOf),
    dependents: steps.map((step, index) => ({ ...step, depth: shown[index]?.depth ?? 0 })),
    tests: page(tests),
    ...(entryPoints.length > 0 && {
      entryPoints: page(entryPoints).map((entry) => ({ ...entry, handler: entry.handler && placeOf(entry.handler) })),
    }),
    broken: await withText(snapshot, page(broken)),
    otherFiles: page(otherFiles),
    counts: {
      symbols: answer.symbols.length,
      dependents: answer.dependents.length,
      dependentFiles: new Set(answer.dependents.map(({ symbol }) => symbol.path)).size,
      tests: tests.length,
      ...(entryPoints.length > 0 && { entryPoints: entryPoints.length }),
      broken: broken.length,
      ...(isDiff && { possiblyBroken: broken.filter(({ possible }) => possible).length }),
      otherFiles: otherFiles.length,
    },
    ...pagingOf(
      Math.max(...Object.values(isDiff ? lists : { ...lists, symbols: [] }).map(({ length }) => length)),
      end,
    ),
    stop: answer.stop,
    coverage,
  };
  return withDiagram(result, input);
}

const causes: Record<NonNullable<BrokenSite["cause"]>, string> = {
  removed: "removed or renamed",
  signature: "signature changed",
  redirected: "now means",
  override: "what it overrode has changed",
  unimplemented: "no longer implemented",
};

function renderBroken({ broken, counts }: Impact): string {
  const rows = (sites: Impact["broken"]) =>
    sites.map((site) => [
      at(site),
      `${site.name}: ${[causes[site.cause ?? "removed"], site.now].filter(Boolean).join(" ")}`,
      site.text,
    ]);
  const possible = counts.possiblyBroken ?? 0;
  return paragraphs(
    section(
      `The diff breaks ${plural(counts.broken - possible, "site")}:`,
      rows(broken.filter((site) => !site.possible)),
    ),
    section(`The diff may break ${plural(possible, "site")}:`, rows(broken.filter((site) => site.possible))),
  );
}

function renderChanges(result: Impact): string {
  const { symbols, otherFiles, counts } = result;
  const changed = symbols.map((symbol) => [at(symbol), nameOf(symbol)]);
  return paragraphs(
    renderBroken(result),
    counts.symbols === 0
      ? counts.broken === 0 && "The diff changes no symbol."
      : section(`The diff affects ${plural(counts.symbols, "symbol")} directly:`, changed),
    otherFiles.length > 0 &&
      `Changed, and not in the graph: ${someOf(otherFiles, otherFiles.length, counts.otherFiles)}`,
  );
}

function renderDependents({ dependents, counts, coverage }: Impact): string {
  if (counts.dependents === 0) {
    const which = [counts.broken > 0 && "other", !coverage.complete && "proven"].filter(Boolean);
    return ["No", ...which, "dependents outside tests."].join(" ");
  }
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

function renderEntryPoints({ entryPoints = [], counts }: Impact): string | undefined {
  const rows = entryPoints.map((entry) => {
    const label = `${entry.method ?? entry.kind} ${entry.name}`;
    return [at(entry), label, entry.handler ? nameOf(entry.handler) : ""];
  });
  return section(`Reached from ${plural(counts.entryPoints ?? 0, "entry point")}:`, rows);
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
      throw new CairnError("invalid_input", "Give either a symbol, such as Session.save, or a diff.", {
        advice: { purpose: "start from the uncommitted changes", option: "diff", value: "HEAD" },
      });
    }
    const diff = input.diff === undefined ? undefined : await readChange(context, input.diff);
    const subject = diff ?? normaliseSymbol(context, input.symbol ?? "");
    const limits = {
      maxDepth: input.depth,
      maxNodes: input.maxNodes,
      maxGaps: gapSearchLimit(input),
      signal: context.signal,
    };
    return context.read(async (snapshot) => pageOfImpact(snapshot, await findImpact(snapshot, subject, limits), input));
  },
  shorten(page, count, input) {
    const shorter = {
      symbols: page.symbols.slice(0, count),
      dependents: page.dependents.slice(0, count),
      tests: page.tests.slice(0, count),
      ...(page.entryPoints && { entryPoints: page.entryPoints.slice(0, count) }),
      broken: page.broken.slice(0, count),
      otherFiles: page.otherFiles.slice(0, count),
    };
    return withDiagram({ ...page, ...shorter }, input);
  },
  render(result, { diff }, wording) {
    const subject = diff === undefined ? renderMatches(result.symbols, result.counts.symbols) : renderChanges(result);
    if (result.counts.symbols === 0) {
      return (
        result.diagram ?? paragraphs(subject, !result.coverage.complete && renderCoverage(result.coverage, wording))
      );
    }
    return (
      result.diagram ??
      paragraphs(
        subject,
        renderDependents(result),
        renderEntryPoints(result),
        renderTests(result),
        renderCoverage(result.coverage, wording),
      )
    );
  },
};
