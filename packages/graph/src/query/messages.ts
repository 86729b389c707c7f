/** Finds where the name of an event or a job is written as a string, with no edge to show that it reaches its handler. */

import { keyOf } from "../store/keys";
import type { CoverageGap, GraphSymbol } from "../types";
import { entryPointsIn } from "./entry-points";
import { gapOf } from "./gaps";
import { type EdgeSite, idsOf, type Lookup } from "./lookup";
import type { OccurrenceTest } from "./occurrences";
import { isRoutine } from "./symbols";

/** A name is taken for an argument of a call that starts at most this many lines above it. */
const argumentLines = 2;

async function namesHeardBy(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  uses?: readonly EdgeSite[],
): Promise<string[]> {
  const ids = new Set(idsOf(symbols.filter(isRoutine)));
  const registrations = (uses ?? (await lookup.sitesTo(ids, ["references"]))).filter(
    ({ edge }) => edge.via && edge.asValue,
  );
  if (registrations.length === 0) return [];
  const entries = await entryPointsIn(
    lookup,
    registrations.map(({ file }) => file.path),
  );
  const heard = entries.filter(
    ({ kind, handler }) => (kind === "listener" || kind === "job") && ids.has(handler?.id ?? 0),
  );
  return [...new Set(heard.flatMap(({ name }) => name.split(", ")))].filter((name) => /^[\w.:]+$/.test(name));
}

/** Of the lines that spell a name, those that are not a sender's, a listener's or a constant's. */
async function unfollowed(lookup: Lookup, path: string, name: string, lines: readonly number[]): Promise<number[]> {
  const { edges = [], entries = [], symbols = [] } = (await lookup.file(path)) ?? {};
  const calls = [...edges.filter(({ via }) => via), ...entries].filter((one) => one.name.split(", ").includes(name));
  const followed = new Set([
    ...calls.map((call) => lines.find((line) => line >= call.line && line <= call.line + argumentLines)),
    ...symbols
      .filter(({ kind, line, endLine }) => /^(variable|field)$/.test(kind) && line === endLine)
      .map(({ line }) => line),
  ]);
  return lines.filter((line) => !followed.has(line));
}

export async function messageGaps(
  lookup: Lookup,
  symbols: readonly GraphSymbol[],
  isRelevant: OccurrenceTest,
  uses?: readonly EdgeSite[],
): Promise<CoverageGap[]> {
  const gaps: CoverageGap[] = [];
  for (const name of await namesHeardBy(lookup, symbols, uses)) {
    // An occurrence keeps a word of a dotted string, and the word before it.
    const [word = "", qualifier = ""] = name.split(/[.:]+/).reverse();
    const holders = await lookup.store.pathsWithOccurrences([keyOf.name(word)]);
    for (const { path, occurrences } of await lookup.store.readOccurrences(holders, [word])) {
      const lines = occurrences
        .filter((one) => one.origin === "string" && one.name === word && one.qualifier === qualifier)
        .filter((one) => /^(name|member)$/.test(one.form) && isRelevant(one, path))
        .map(({ line }) => line);
      if (lines.length === 0) continue;
      for (const line of await unfollowed(lookup, path, name, lines)) gaps.push(gapOf({ path, line, name }, "string"));
    }
  }
  return gaps;
}
