/** Finds where the name of an event or a job is written as a string, with no edge to show that it reaches its handler. */

import { groupBy } from "@x/common";
import { baseNameOf, type Occurrence } from "../facts/occurrences/model";
import { Scanner } from "../facts/occurrences/scanner";
import type { ResolvedFile } from "../resolved";
import { keyOf } from "../store/keys";
import type { CoverageGap, EntryPoint } from "../types";
import { gapOf } from "./gaps";
import type { Lookup } from "./lookup";
import type { OccurrenceTest } from "./occurrences";

/** A name is taken for an argument of a call that starts at most this many lines above it. */
const argumentLines = 2;

/** The names of events and jobs, each with a place where it is listened for. */
function namesOf(entries: readonly EntryPoint[]): Map<string, EntryPoint> {
  const heard = entries.filter(({ kind, name }) => name && (kind === "listener" || kind === "job"));
  return new Map(heard.flatMap((entry) => entry.name.split(", ").map((name) => [name, entry] as const)));
}

/** A string that reads as a sentence or a pattern leaves no occurrence, so it cannot be searched for. */
function isSearchable(name: string): boolean {
  const scanner = new Scanner(name);
  scanner.string(0, name.length);
  return scanner.found.length > 0;
}

/** How a string that spells a name is found among the occurrences, which keep a path and a dotted name in parts. */
function spellingOf(name: string) {
  if (name.includes("/")) return { key: keyOf.file(baseNameOf(name)), word: baseNameOf(name), qualifier: name };
  const [word = "", qualifier = ""] = /[- ]/.test(name) ? [name] : name.split(/[.:]+/).reverse();
  return { key: keyOf.name(word), word, qualifier };
}

/** Of the lines that stand for a name, those that are not a sender's or a listener's. */
function unfollowed({ edges, entries = [] }: ResolvedFile, name: string, lines: readonly number[]): number[] {
  const calls = [...edges.filter(({ via }) => via), ...entries].filter((one) => one.name.split(", ").includes(name));
  const followed = new Set(
    calls.map((call) => lines.find((line) => line >= call.line && line <= call.line + argumentLines)),
  );
  return lines.filter((line) => !followed.has(line));
}

/** The constants on a line that does nothing but define them. */
const constantsAt = ({ symbols, edges }: ResolvedFile, at: number) =>
  edges.some(({ kind, line }) => kind === "calls" && line === at)
    ? []
    : symbols.filter(({ kind, line, endLine }) => /^(variable|field)$/.test(kind) && line === at && endLine === at);

/** Where a name is written. A constant that holds it sends nothing, so the constant's uses count in its place. */
async function mentionsOf(lookup: Lookup, name: string): Promise<{ path: string; line: number }[]> {
  const { key, word, qualifier } = spellingOf(name);
  const spells = (one: Occurrence) =>
    one.origin === "string" &&
    one.name === word &&
    one.qualifier === qualifier &&
    /^(name|member|file)$/.test(one.form);
  const holders = await lookup.store.pathsWithOccurrences([key]);
  const mentions = [];
  const constants = new Set<number>();
  for (const { path, occurrences } of await lookup.store.readOccurrences(holders, [word])) {
    for (const { line } of occurrences.filter(spells)) {
      const file = await lookup.file(path);
      const defined = file ? constantsAt(file, line) : [];
      for (const { id } of defined) constants.add(id);
      if (defined.length === 0) mentions.push({ path, line });
    }
  }
  const uses = constants.size > 0 ? await lookup.sitesTo(constants, ["references"]) : [];
  for (const { file, edge } of uses)
    if (constants.has(edge.target ?? 0)) mentions.push({ path: file.path, line: edge.line });
  return mentions;
}

async function gapsOfName(lookup: Lookup, name: string, isRelevant: OccurrenceTest): Promise<CoverageGap[]> {
  const gaps: CoverageGap[] = [];
  for (const [path, mentions] of groupBy(await mentionsOf(lookup, name), ({ path }) => path)) {
    const file = await lookup.file(path);
    const lines = mentions.map(({ line }) => line).sort((a, b) => a - b);
    for (const line of file ? unfollowed(file, name, lines) : lines) {
      if (isRelevant({ name, line, origin: "string", form: "name", qualifier: "" }, path))
        gaps.push(gapOf({ path, line, name }, "string"));
    }
  }
  return gaps;
}

export async function messageGaps(
  lookup: Lookup,
  entries: readonly EntryPoint[],
  isRelevant: OccurrenceTest,
): Promise<CoverageGap[]> {
  const gaps: CoverageGap[] = [];
  for (const [name, { path, line }] of namesOf(entries)) {
    if (isSearchable(name)) gaps.push(...(await gapsOfName(lookup, name, isRelevant)));
    else gaps.push({ ...gapOf({ path, line, name }, "outside"), by: "its other senders cannot be searched for" });
  }
  return gaps;
}
