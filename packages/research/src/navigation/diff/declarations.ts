// Compares the declarations on the two sides of a diff. The old side is read by the graph's own extractors.
import { chunkFile } from "@x/chunker";
import { groupBy, splitLines } from "@x/common";
import { roleOf } from "@x/files/roles";
import { buildGraph, type GraphSymbol } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import type { Change, Hunk } from "../git-diff";
import { languageByPath } from "../languages";
import { isCompatible, lostKeywords, type Signature, signatureOf } from "./signatures";
import { type Split, splitDeclarations } from "./split";

/** A declaration of the old side that is gone from its file, or that has another signature. */
export interface Altered {
  symbol: GraphSymbol;
  signature: Signature;
  /** What has its qualified name now, in its own file or in one that it moved to. */
  successors: GraphSymbol[];
}

export interface Comparison {
  /** The old text of each changed file that had one. */
  oldTexts: Map<string, string>;
  /** By the id that the symbol had on the old side. */
  altered: Map<number, Altered>;
  /** The ids of the present symbols that their files did not have before. */
  added: Set<number>;
  splits: Split[];
  /** Files that are gone, or that pass on fewer names than they did. */
  shrunkModules: string[];
  /** Names that files with no graph no longer define. */
  namesWithoutGraph: string[];
}

const touches = ({ oldStart, removed, added }: Hunk, { startLine, endLine }: GraphSymbol) =>
  added === Number.POSITIVE_INFINITY || (oldStart <= endLine && oldStart + Math.max(removed.length, 1) > startLine);

async function chunkNames(path: string, text: string | undefined): Promise<string[]> {
  if (text === undefined || !["source", "test"].includes(roleOf(path))) return [];
  return (await chunkFile({ path, text })).chunks.flatMap(({ definitions }) => definitions);
}

export async function presentSignature(snapshot: Snapshot, symbol: GraphSymbol): Promise<Signature> {
  const language = (await languageByPath(snapshot)).get(symbol.path);
  return signatureOf(symbol, { lines: (await snapshot.lines(symbol.path)) ?? [], language });
}

async function isKept(snapshot: Snapshot, old: Signature, namesakes: readonly GraphSymbol[]): Promise<boolean> {
  for (const namesake of namesakes) {
    const now = await presentSignature(snapshot, namesake);
    if (isCompatible(old, now) && lostKeywords(old, now).length === 0) return true;
  }
  return false;
}

/** Finds what a change removed, renamed or gave another signature. A rename counts as the removal of the old name. */
export async function compareDeclarations(
  snapshot: Snapshot,
  change: Change,
  signal?: AbortSignal,
): Promise<Comparison> {
  const { graph } = snapshot;
  const languages = await languageByPath(snapshot);
  const result: Comparison = {
    oldTexts: new Map(),
    altered: new Map(),
    added: new Set(),
    splits: [],
    shrunkModules: [],
    namesWithoutGraph: [],
  };
  const added: GraphSymbol[] = [];
  for (const [path, hunks] of change.diff) {
    signal?.throwIfAborted();
    const [text, presentText, present] = [
      await change.oldText(path),
      await snapshot.text(path),
      await graph.outline(path),
    ];
    if (text === undefined) {
      added.push(...present);
      continue;
    }
    // A file that is on disk and left out of the index has lost nothing that Cairn knew of.
    const isDeleted = hunks.every(
      ({ start, added: count }) => (start === 0 && count === 0) || count === Number.POSITIVE_INFINITY,
    );
    if (presentText === undefined && !isDeleted) continue;
    result.oldTexts.set(path, text);
    const old = await buildGraph([{ path, text }]);
    if (!(await old.fileSymbol(path))) {
      const kept = new Set(await chunkNames(path, presentText));
      result.namesWithoutGraph.push(...(await chunkNames(path, text)).filter((name) => !kept.has(name)));
      continue;
    }
    const outline = await old.outline(path);
    const oldNames = new Set(outline.map(({ qualifiedName }) => qualifiedName));
    added.push(...present.filter(({ qualifiedName }) => !oldNames.has(qualifiedName)));
    const byName = groupBy(present, ({ qualifiedName }) => qualifiedName);
    const source = { lines: splitLines(text), language: languages.get(path) ?? (await old.stats())[0]?.language };
    for (const symbol of outline.filter((each) => hunks.some((hunk) => touches(hunk, each)))) {
      const [signature, successors] = [signatureOf(symbol, source), byName.get(symbol.qualifiedName) ?? []];
      if (!(await isKept(snapshot, signature, successors)))
        result.altered.set(symbol.id, { symbol, signature, successors });
    }
    result.splits.push(...splitDeclarations(outline, present, source.language ?? ""));
    const isRemoved = (line: number) =>
      hunks.some(({ oldStart, removed }) => line >= oldStart && line < oldStart + removed.length);
    const lostExport = (await old.edgesIn({ path })).some(({ kind, line }) => kind === "reexports" && isRemoved(line));
    if (presentText === undefined || lostExport) result.shrunkModules.push(path);
  }
  const addedByName = groupBy(added, ({ qualifiedName }) => qualifiedName);
  for (const entry of result.altered.values()) {
    if (entry.successors.length === 0) entry.successors = addedByName.get(entry.symbol.qualifiedName) ?? [];
  }
  return { ...result, added: new Set(added.map(({ id }) => id)) };
}
