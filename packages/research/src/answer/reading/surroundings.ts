/**
 * A reading for an agent, which pays for every call and so is given the surroundings of what it asks for.
 *
 * 1. The requests are answered by `readCode`, exactly as for research's own model. They may take nearly all the budget.
 * 2. What is left goes to whole units only: those between the named functions, the best matches of a question, the
 *    settings that all this reads, and the helpers of the named functions and of the best matches (`nearby.ts`).
 * 3. The graph gives the calls between the units that the reader now has (`flow.ts`), and what lies just beyond them
 *    (`leads.ts`).
 *
 * `place_order` and `add_tax` give those two, `cart_total` between them, the chain of the three, and the route that
 * reaches it.
 */
import { estimateTokens, plural, type SourceRange } from "@x/common";
import type { GraphSymbol } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { containsLine } from "../../document/spans";
import { constantsUsedBy } from "./constants";
import { describeFlow } from "./flow";
import { listCandidates, listEntriesReaching, listUnseenCallers, listUnseenUses } from "./leads";
import { findBridges, findHelpers, readsSetting } from "./nearby";
import { openPage, type Page } from "./page";
import { lengthOf, lineAt, mergeRanges } from "./ranges";
import { openReadContext, type Reading, type ReadOptions, readCode } from "./read";
import { renderCode, renderListing } from "./render";
import { briefEntryPoints } from "./route-requests";
import type { ReadContext, ReadRequest, Unit } from "./types";
import { isFunction, listUnits, unitsAround } from "./units";
import { isCall, openUses, type Use, type Uses } from "./uses";

/** Code that may answer a question. */
export type Candidate = SourceRange & { qualifiedName?: string };

export interface SurroundingsOptions extends Omit<ReadOptions, "countTokens" | "prefersWhole"> {
  /** Best first. */
  candidates?: readonly Candidate[];
}

export interface ReadingWithSurroundings extends Omit<Reading, "quoted" | "named"> {
  /** The calls between the units shown, as fenced text. */
  flow: string;
  /** What is worth asking for next, as fenced text. */
  leads: string;
}

/** Shares of the budget. What is not asked for by name never fills it, so that a small request gets a small answer. */
const shares = { graph: 0.16, nearby: 0.03, candidates: 0.55, helpers: 0.2, candidatesHelpers: 0.1 };
/** The flow and the leads need no more than this, however large the budget. */
const mostGraphTokens = 2600;
/** A candidate in a longer function is shown without the rest of it. */
const longestWidened = 160;
/** The steps that the best matches call seldom have the question's words, so only the graph finds them. */
const followedCandidates = 8;
const mostSettings = 16;
/** Candidates are taken in order until this many have not fitted. */
const mostMisses = 4;

/** A candidate is a chunk, which may be a piece of a function. */
async function wholeUnitOf(context: ReadContext, candidate: Candidate): Promise<Candidate> {
  const { path, startLine, endLine } = candidate;
  const around = await unitsAround(context, path, Math.ceil((startLine + endLine) / 2));
  const unit = around.find((each) => isFunction(each) && lengthOf(each) <= longestWidened);
  if (!unit) return candidate;
  const { qualifiedName } = around.find((outer) => outer === unit || containsLine(candidate, outer)) ?? unit;
  return {
    path,
    qualifiedName,
    startLine: Math.min(startLine, unit.startLine),
    endLine: Math.max(endLine, unit.endLine),
  };
}

/** A file's imports match a question by the names in them, and say nothing that the flow does not. */
async function isImports({ snapshot }: ReadContext, candidate: Candidate): Promise<boolean> {
  if (candidate.qualifiedName !== undefined) return false;
  const edges = await snapshot.graph.edgesIn(candidate);
  return (
    edges.length > 0 &&
    edges.every(({ kind }) => kind === "imports") &&
    (await snapshot.graph.symbolsIn(candidate)).every(({ kind }) => kind === "file" || kind === "module")
  );
}

/** A field means little without the line that names its type. */
async function withOwner(context: ReadContext, value: SourceRange): Promise<SourceRange[]> {
  const owner = (await unitsAround(context, value.path, value.startLine)).findLast(
    ({ line }) => line < value.startLine,
  );
  return owner ? [lineAt(owner.path, owner.line), value] : [value];
}

/** Adds whole units in order, within an allowance of tokens. Returns those that were not added. */
async function addUnits<Item extends SourceRange>(page: Page, units: readonly Item[], allowance: number, keep: number) {
  const floor = Math.max(keep, page.room() - allowance);
  const rest: Item[] = [];
  for (const unit of units) {
    const isAdded = rest.length < mostMisses ? await page.addWhole([unit], floor) : page.unseen([unit]).length === 0;
    if (!isAdded) rest.push(unit);
  }
  return rest;
}

/** The functions and top-level types that begin in some lines, in the order of those lines. */
async function symbolsBeginningIn({ snapshot }: ReadContext, ranges: readonly SourceRange[]): Promise<GraphSymbol[]> {
  const symbols = new Map<number, GraphSymbol>();
  for (const range of ranges) {
    for (const symbol of await snapshot.graph.symbolsIn(range)) {
      const isWorthListing = isFunction(symbol) || symbol.name === symbol.qualifiedName;
      if (isWorthListing && containsLine(range, symbol)) symbols.set(symbol.id, symbol);
    }
  }
  return [...symbols.values()];
}

/** Fits headed lists into the room that is left. Each gets an equal share, and the short ones pass on what they spare. */
function fitSections(sections: readonly (readonly [heading: string, lines: string[]])[], room: number): string[][] {
  const costOf = (lines: readonly string[]) => estimateTokens(lines.join("\n"));
  const fitted = new Map<string, string[]>();
  const filled = sections.filter(([, lines]) => lines.length > 0).sort((a, b) => costOf(a[1]) - costOf(b[1]));
  let left = room;
  for (const [at, [heading, lines]] of filled.entries()) {
    const share = left / (filled.length - at);
    const withFirst = (count: number) => [
      ...(heading ? [heading] : []),
      ...lines.slice(0, count),
      ...(count < lines.length ? [`(${plural(lines.length - count, "more line")} left out)`] : []),
    ];
    let count = 0;
    while (count < lines.length && costOf(withFirst(count + 1)) <= share) count++;
    fitted.set(heading, withFirst(count));
    left -= costOf(withFirst(count));
  }
  return sections.map(([heading]) => fitted.get(heading) ?? []);
}

interface Shown {
  /** What this reading shows, most wanted first. */
  fresh: readonly SourceRange[];
  earlier: readonly SourceRange[];
  /** What was asked for, also if the reader had it before. The callers of its helpers would be beside the point. */
  core: readonly SourceRange[];
  named: readonly Unit[];
  otherCandidates: readonly Candidate[];
}

async function describeGraph(context: ReadContext, uses: Uses, shown: Shown, room: number) {
  const all = [...shown.fresh, ...shown.earlier];
  const hasSeen = (place: { path: string; line: number }) => all.some((range) => containsLine(range, place));
  const subject = [...shown.core, ...shown.fresh];
  const isNamed = ({ path, line }: GraphSymbol) => shown.named.some((unit) => unit.path === path && unit.line === line);
  const symbols = (await symbolsBeginningIn(context, shown.core)).filter(
    (each) => each.kind !== "variable" || isNamed(each),
  );
  const inSubject = await symbolsBeginningIn(context, subject);
  const ids = new Set(inSubject.map(({ id }) => id));
  const entries = await briefEntryPoints(context);
  const written = (await uses.usesIn(subject)).filter(({ from, line }) => hasSeen({ path: from.path, line }));
  const registrations = new Set(entries.map(({ handler, path, line }) => `${handler?.id} ${path}:${line}`));
  const registers = ({ from, to, line }: Use) => registrations.has(`${to.id} ${from.path}:${line}`);
  const calls = (await uses.withOverrides(written, inSubject)).filter(
    (use) => isCall(use) && hasSeen(use.to) && !readsSetting(use) && !registers(use),
  );
  const handled = entries.filter(({ handler }) => handler && ids.has(handler.id));
  const unseenSettings = written.filter((use) => readsSetting(use) && !hasSeen(use.to));
  const otherUses = written.filter((use) => !readsSetting(use));
  const [flow = [], ...leads] = fitSections(
    [
      ["", describeFlow(calls, handled)],
      ["Used by this code:", await listUnseenUses(uses, otherUses, hasSeen)],
      ["Callers:", await listUnseenCallers(uses, symbols, hasSeen)],
      ["Routes and jobs that reach it:", await listEntriesReaching(uses, symbols, entries, hasSeen)],
      ["Settings that it reads:", listUnits(unseenSettings.map(({ to }) => to))],
      ["Other matches of the question:", listCandidates(shown.otherCandidates)],
    ],
    room,
  );
  return { flow: renderListing(flow), leads: renderListing(leads.flat()) };
}

export async function readWithSurroundings(
  snapshot: Snapshot,
  requests: readonly ReadRequest[],
  options: SurroundingsOptions,
): Promise<ReadingWithSurroundings> {
  const { budget, shown: earlier = [], candidates = [] } = options;
  const forGraph = Math.min(mostGraphTokens, shares.graph * budget);
  const asked = await readCode(snapshot, requests, { ...options, budget: budget - forGraph, prefersWhole: true });

  const context = await openReadContext(snapshot, options);
  const uses = openUses(context);
  const spent = estimateTokens(asked.code + asked.listing);
  const page = openPage(snapshot, { budget: budget - spent, shown: [...earlier, ...asked.ranges] });
  const keep = forGraph + shares.nearby * budget;
  await addUnits(page, await findBridges(context, asked.named), budget, keep);
  const units: Candidate[] = [];
  for (const candidate of candidates) {
    if (!(await isImports(context, candidate))) units.push(await wholeUnitOf(context, candidate));
  }
  const otherCandidates = await addUnits(page, units, shares.candidates * budget, keep);
  const core = [...asked.named, ...asked.ranges, ...page.taken];
  await addUnits(page, await findHelpers(uses, asked.named.filter(isFunction)), shares.helpers * budget, keep);
  const best = units.slice(0, followedCandidates).filter((unit) => !otherCandidates.includes(unit));
  await addUnits(page, await findHelpers(uses, best), shares.candidatesHelpers * budget, keep);

  const fresh = [...asked.ranges, ...page.taken];
  const settings = (await uses.usesIn(fresh)).filter(readsSetting).map(({ to }) => to);
  const values = page.unseen([...settings, ...(await constantsUsedBy(context, page.taken))]);
  for (const value of values.slice(0, mostSettings)) await page.addWhole(await withOwner(context, value), forGraph);

  const ranges = mergeRanges([...asked.ranges, ...page.taken]);
  const code = await renderCode(snapshot, ranges);
  const room = Math.min(mostGraphTokens, budget - estimateTokens(code + asked.listing));
  const shown = { fresh, earlier: [...earlier, ...ranges], core, named: asked.named, otherCandidates };
  const { listing, leftOut, missed } = asked;
  return { ranges, code, listing, leftOut, missed, ...(await describeGraph(context, uses, shown, room)) };
}
