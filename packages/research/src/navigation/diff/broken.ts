// Finds the uses that a diff leaves broken, by comparing what each site meant before with what it means now.
//
// Say `Gate.unbolt` is renamed. The present graph cannot tell `gate.unbolt()` from a call into a library, and if a base
// class has an `unbolt` too, it sees nothing amiss. So the files that hold the name are resolved again with the old text
// of the changed files. A site that meant `Gate.unbolt` there, and is still written, is broken unless it now means a
// declaration that took its place. A site that was a gap in the old `references` may be broken. A line that the diff
// itself wrote has no old meaning, and is judged by the present graph alone.
import { posix } from "node:path";
import { groupBy, splitLines } from "@x/common";
import type { GraphEdge, GraphSymbol, GraphView } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import type { Change } from "../git-diff";
import { languageByPath } from "../languages";
import { bySourceFirst, siteKey } from "../results";
import { columnsOf, isComment } from "../source-lines";
import { type Altered, type Comparison, compareDeclarations, presentSignature } from "./declarations";
import { oldGraphOf } from "./old-graph";
import { callsAt, fitOf } from "./signatures";
import { placesAround } from "./split";

interface Place {
  path: string;
  line: number;
  name: string;
}

export interface BrokenSite extends Place {
  /**
   * `removed`: what it named is gone. `signature`: that has another signature. `redirected`: it now means another
   * symbol. `override`: the method overrode one that changed. `unimplemented`: the type lost a method of a supertype.
   */
  cause?: "removed" | "signature" | "redirected" | "override" | "unimplemented";
  /** Cairn could not prove that the site is broken. */
  possible?: boolean;
  /** With `redirected`, the qualified name of what it means now. */
  now?: string;
}

type Verdict = Omit<BrokenSite, keyof Place> | undefined;

interface Sides extends Comparison {
  snapshot: Snapshot;
  old: GraphView;
}

const unlimited = { maxGaps: Number.POSITIVE_INFINITY };
const isGone = ({ successors }: Altered) => successors.length === 0;

/** A constructor is used under the name of its class. */
const writtenName = ({ kind, name, qualifiedName }: GraphSymbol) =>
  (kind === "constructor" ? qualifiedName.split(".").at(-2) : undefined) ?? name;

/** Judges a use of `altered` that now reaches one of `targets`. Any overload that fits will do. */
async function judgeFit(
  { snapshot }: Sides,
  site: Place,
  altered: Altered,
  targets: readonly GraphSymbol[],
): Promise<Verdict> {
  const language = (await languageByPath(snapshot)).get(site.path);
  const calls = callsAt({ lines: (await snapshot.lines(site.path)) ?? [], language }, site);
  const fits = new Set<string>();
  for (const target of targets) fits.add(fitOf(calls, altered.signature, await presentSignature(snapshot, target)));
  if (fits.has("yes")) return undefined;
  return fits.has("unsure") ? { cause: "signature", possible: true } : { cause: "signature" };
}

/** Judges a site that meant `altered`. `edge` is what the present graph has there. */
async function judgeUse(
  sides: Sides,
  site: Place,
  was: GraphEdge,
  altered: Altered,
  edge?: GraphEdge,
): Promise<Verdict> {
  const target = edge?.state === "resolved" ? edge.target : undefined;
  const isSuccessor = (symbol: GraphSymbol) =>
    sides.added.has(symbol.id) || altered.successors.some(({ id }) => id === symbol.id);
  if (was.kind === "implements" && was.source.kind === "method") {
    if (sides.altered.has(was.source.id)) return undefined;
    if (!target) return { cause: "override" };
    const verdict = await judgeFit(sides, { ...site, name: "" }, altered, [target]);
    return verdict && { cause: "override", possible: true };
  }
  const isImport = was.kind === "imports" || was.kind === "reexports";
  if (!target) {
    const mayRemain = edge?.state === "ambiguous" && !isGone(altered);
    return mayRemain ? judgeFit(sides, site, altered, altered.successors) : { cause: "removed" };
  }
  if (isImport && isSuccessor(target)) return undefined;
  // A prototype outlives its definition, and then only the linker objects.
  if (target.declarationOnly && target.kind === "function" && isGone(altered)) return { cause: "removed" };
  if (altered.symbol.kind === "constructor" && target.kind !== "constructor") {
    return isGone(altered) ? { cause: "removed", possible: true } : judgeFit(sides, site, altered, altered.successors);
  }
  const verdict = await judgeFit(sides, site, altered, [target]);
  if (verdict && !verdict.possible) return verdict;
  // An overload that was there before is no successor, though it has the name.
  const before = (await sides.old.outline(target.path)).filter(({ signature }) => signature === target.signature);
  const isOther = before.some(
    ({ id, qualifiedName }) => id !== altered.symbol.id && qualifiedName === target.qualifiedName,
  );
  return isOther ? { cause: "redirected", possible: true, now: target.qualifiedName } : verdict;
}

/** Judges a site that may have meant `altered`. */
async function judgeDoubt(sides: Sides, site: Place, altered: Altered): Promise<Verdict> {
  const verdict: Verdict = isGone(altered)
    ? { cause: "removed" }
    : await judgeFit(sides, site, altered, altered.successors);
  return verdict && { ...verdict, possible: true };
}

/** For each present line, the old line with the same text. Lines that are alike are paired in order. */
function pairLines(old: readonly string[], present: readonly string[]): Map<number, number> {
  const numbered = (lines: readonly string[]) => lines.map((text, at) => ({ text: text.trim(), line: at + 1 }));
  const waiting = groupBy(numbered(old), ({ text }) => text);
  const pairs = new Map<number, number>();
  for (const { text, line } of numbered(present)) {
    const match = waiting.get(text)?.shift();
    if (match) pairs.set(match.line, line);
  }
  return pairs;
}

type Doubt = Place & { altered: Altered };

async function brokenIn(
  sides: Sides,
  path: string,
  isChanged: boolean,
  doubts: readonly Doubt[],
): Promise<BrokenSite[]> {
  const { snapshot, old, altered } = sides;
  const lines = (await snapshot.lines(path)) ?? [];
  const pairs = isChanged ? pairLines(splitLines(sides.oldTexts.get(path) ?? ""), lines) : undefined;
  const edges = (await snapshot.graph.edgesIn({ path })).filter(({ kind }) => kind !== "defines");
  const edgesAt = groupBy(edges, siteKey);
  const placeNow = ({ line, name }: Place): Place | undefined => {
    const now = pairs ? pairs.get(line) : line;
    return now === undefined ? undefined : { path, line: now, name };
  };
  const found: BrokenSite[] = [];
  const add = ({ line, name }: Place, verdict: Verdict) => verdict && found.push({ path, line, name, ...verdict });

  const oldEdges = (await old.edgesIn({ path })).filter(
    ({ kind, state }) => kind !== "defines" && state === "resolved",
  );
  const oldEdgesAt = groupBy(oldEdges, siteKey);
  for (const was of oldEdges) {
    const site = placeNow(was);
    if (!site || !was.target) continue;
    // A line may name two symbols alike, as `a.size + b.size` does. Those that kept their meaning are set aside.
    const others = (oldEdgesAt.get(siteKey(was)) ?? []).filter(
      (other) => other !== was && !altered.has(other.target?.id ?? 0),
    );
    const here = edgesAt.get(siteKey(site)) ?? [];
    const open = here.filter(({ target }) => !target || !others.some((other) => other.target?.id === target.id));
    const edge = open.find(({ kind }) => kind === was.kind) ?? open[0];
    const entry = altered.get(was.target.id);
    // A type that fits an interface by its shape writes no name, so it has nothing to mend when the name changes.
    const isWritten =
      was.kind !== "implements" || was.source.kind === "method" || edge || lines[site.line - 1]?.includes(was.name);
    if (entry && isWritten) add(site, await judgeUse(sides, site, was, entry, edge));
    else if (
      edge?.state === "pending" ||
      (edge?.state === "external" && sides.shrunkModules.includes(was.target.path))
    ) {
      add(site, { cause: "removed" });
    }
  }

  const isSettled = (site: Place) => edgesAt.get(siteKey(site))?.every(({ state }) => state === "resolved");
  for (const doubt of doubts) {
    const site = placeNow(doubt);
    if (site && !(isGone(doubt.altered) && isSettled(site))) add(site, await judgeDoubt(sides, site, doubt.altered));
  }

  const paired = new Set(pairs?.values());
  const byName = groupBy([...altered.values()], ({ symbol }) => writtenName(symbol));
  for (const edge of pairs ? edges.filter(({ line }) => !paired.has(line)) : []) {
    for (const entry of byName.get(edge.name) ?? []) add(edge, await judgeNewLine(sides, edge, entry));
  }
  return found;
}

/** Judges a site that the diff wrote, and that has the name of `altered`. */
async function judgeNewLine(sides: Sides, edge: GraphEdge, altered: Altered): Promise<Verdict> {
  if (edge.state === "pending") return { cause: "removed" };
  if (edge.state === "resolved") {
    if (edge.kind !== "calls" || !altered.successors.some(({ id }) => id === edge.target?.id)) return undefined;
    const verdict = await judgeFit(sides, edge, altered, altered.successors);
    return verdict?.possible ? undefined : verdict;
  }
  // A call of a method that no type has any more looks like a call into a library.
  const mayBeOurs = edge.state === "ambiguous" || (altered.symbol.kind === "method" && isGone(altered));
  return mayBeOurs ? judgeDoubt(sides, edge, altered) : undefined;
}

/** The types that are still there, and have lost a method that a supertype still declares. */
async function unimplemented({ snapshot, old, altered }: Sides): Promise<BrokenSite[]> {
  const found: BrokenSite[] = [];
  for (const { symbol, successors } of altered.values()) {
    if (symbol.kind !== "method") continue;
    const edges = await old.edgesIn({ path: symbol.path, startLine: symbol.line, endLine: symbol.line });
    const bases = edges
      .flatMap(({ kind, source, target }) => (kind === "implements" && source.id === symbol.id && target) || [])
      .filter(({ id }) => !altered.has(id));
    const oldOwner = edges.find(({ kind, target }) => kind === "defines" && target?.id === symbol.id)?.source;
    if (bases.length === 0 || !oldOwner) continue;
    if ((await snapshot.graph.neighbours(successors, { direction: "out", kinds: ["implements"] })).length > 0) continue;
    const owner = (await snapshot.graph.outline(oldOwner.path)).find(({ id }) => id === oldOwner.id);
    // With a body to inherit, the code still builds, and only behaves otherwise.
    const doubt = bases.every(({ declarationOnly }) => declarationOnly) ? {} : { possible: true };
    if (owner) found.push({ path: owner.path, line: owner.line, name: symbol.name, cause: "unimplemented", ...doubt });
  }
  return found;
}

/** The files that may use something that the change altered. */
async function suspectsOf({ graph, search }: Snapshot, { diff }: Change, { altered, shrunkModules }: Comparison) {
  const entries = [...altered.values()];
  const names = [...new Set(entries.map(({ symbol }) => writtenName(symbol)))];
  // A module is imported by its own name or, if it stands for its folder, by the folder's.
  const modules = shrunkModules.flatMap((path) => [posix.parse(path).name, posix.basename(posix.dirname(path))]);
  const words = [...names, ...modules.flatMap((name) => name.match(/[\p{L}\p{N}_$]+/gu) ?? [])];
  // A name that is no longer exported is still declared, and shows only in the lines that were removed.
  const removedText = [...diff.values()].flatMap((hunks) => hunks.flatMap(({ removed }) => removed)).join("\n");
  const unsettled = await graph.unsettled([...new Set(removedText.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu))]);
  const successors = entries.flatMap((entry) => entry.successors);
  const sites = [
    ...unsettled.filter(({ reason }) => reason === "pending"),
    ...(successors.length > 0 ? (await graph.references(successors)).edges : []),
    ...(await graph.occurrences(names)),
  ];
  const paths = [...(words.length > 0 ? await search.filesWith(words) : []), ...sites.map(({ path }) => path)];
  return [...new Set(paths)];
}

/** The graph reads a shell script as configuration, so it keeps no occurrence for a call of a shell function. */
async function wordsInShellScripts(snapshot: Snapshot, names: readonly string[]): Promise<Place[]> {
  if (names.length === 0) return [];
  const languages = await languageByPath(snapshot);
  const places: Place[] = [];
  for (const path of (await snapshot.search.filesWith(names)).filter((each) => languages.get(each) === "bash")) {
    for (const [at, text] of ((await snapshot.lines(path)) ?? []).entries()) {
      const name = names.find((each) => columnsOf(text, each).length > 0);
      if (name && !isComment(text, "bash")) places.push({ path, line: at + 1, name });
    }
  }
  return places;
}

/** The sites that the change breaks, then those that it may break. `isWhole` is false if a limit left files out. */
export async function findBroken(
  snapshot: Snapshot,
  change: Change,
  signal?: AbortSignal,
): Promise<{ sites: BrokenSite[]; isWhole: boolean }> {
  const comparison = await compareDeclarations(snapshot, change, signal);
  const { altered, shrunkModules, oldTexts, namesWithoutGraph } = comparison;
  const found: BrokenSite[] = [];
  let isWhole = true;
  const suspects = await suspectsOf(snapshot, change, comparison);
  if (suspects.length > 0 || altered.size > 0) {
    const origins = [
      ...new Set([...[...altered.values()].map(({ symbol }) => symbol.path), ...shrunkModules, ...oldTexts.keys()]),
    ];
    const old = await oldGraphOf(snapshot, change, oldTexts, { origins, suspects });
    const sides = { ...comparison, snapshot, old: old.graph };
    const doubts: Doubt[] = [];
    for (const entry of altered.values()) {
      signal?.throwIfAborted();
      if (!old.compared.has(entry.symbol.path)) continue;
      const { gaps } = (await old.graph.references([entry.symbol], unlimited)).coverage;
      doubts.push(...gaps.map(({ path, line, name }) => ({ path, line, name, altered: entry })));
    }
    const doubtsIn = groupBy(doubts, ({ path }) => path);
    for (const path of old.compared) {
      if ((await snapshot.text(path)) === undefined) continue;
      found.push(...(await brokenIn(sides, path, change.diff.has(path), doubtsIn.get(path) ?? [])));
    }
    found.push(...(await unimplemented(sides)));
    isWhole = old.isWhole;
  }

  // Some occurrences have no edge on either side: those on the diff's own lines, and those of a name with no symbol.
  const goneNames = new Set([...altered.values()].filter(isGone).map(({ symbol }) => symbol.name));
  const isWrittenByDiff = ({ path, line }: Place) =>
    change.diff.get(path)?.some(({ start, added }) => line >= start && line < start + added);
  const loose: Place[] = [
    ...(await snapshot.graph.occurrences([...goneNames])).filter(isWrittenByDiff),
    ...(await snapshot.graph.occurrences(namesWithoutGraph)),
    ...(await snapshot.graph.unsettled(namesWithoutGraph)),
    ...(await wordsInShellScripts(snapshot, namesWithoutGraph)),
  ];
  for (const split of comparison.splits) loose.push(...(await placesAround(snapshot.graph, split)));
  found.push(...loose.map(({ path, line, name }) => ({ path, line, name, cause: "removed" as const, possible: true })));

  found.sort((a, b) => Number(a.possible ?? false) - Number(b.possible ?? false) || bySourceFirst(a, b));
  const byLine = groupBy(found, ({ path, line }) => `${path}:${line}`);
  return { sites: [...byLine.values()].flatMap((same) => same.slice(0, 1)), isWhole };
}
