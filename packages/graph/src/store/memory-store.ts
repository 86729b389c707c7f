import { compareText, groupBy } from "@x/common";
import type { FileOccurrences } from "../facts/occurrences/model";
import type { ResolvedFile } from "../resolved";
import type { EdgeState, LanguageStats } from "../types";
import { keysOf, keysOfOccurrences } from "./keys";
import { memoryRows } from "./memory-rows";
import { addUsers, foreignTargets, linksOf, namesOf } from "./summary";
import type { GraphStore } from "./types";

function statsOf(language: string, files: readonly ResolvedFile[]): LanguageStats {
  const edges: Record<EdgeState, number> = { resolved: 0, ambiguous: 0, pending: 0, external: 0 };
  for (const file of files) for (const { state } of file.edges) edges[state]++;
  return {
    language,
    files: files.length,
    damagedFiles: files.filter(({ damaged }) => damaged.length > 0).length,
    symbols: files.reduce((sum, { symbols }) => sum + symbols.length - 1, 0),
    edges,
  };
}

/** A graph that is held whole, with no database. */
export function memoryStore(files: readonly ResolvedFile[], occurrences: readonly FileOccurrences[] = []): GraphStore {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const homes = new Map(files.flatMap(({ path, symbols }) => symbols.map(({ id }) => [id, path] as const)));
  const links = new Map<string, string[]>();
  const usage = new Map<string, number>();
  const holders = new Map<number, string[]>();
  for (const file of files) {
    const linked = linksOf(foreignTargets(file), homes);
    links.set(file.path, linked);
    addUsers(usage, linked, 1);
    for (const key of keysOf(file)) {
      if (!holders.get(key)?.push(file.path)) holders.set(key, [file.path]);
    }
  }
  const occurrencesByPath = new Map(occurrences.map((file) => [file.path, file]));
  const writers = new Map<number, string[]>();
  for (const file of occurrences) {
    for (const key of keysOfOccurrences(file)) if (!writers.get(key)?.push(file.path)) writers.set(key, [file.path]);
  }
  const read = async (paths: readonly string[]) => paths.flatMap((path) => byPath.get(path) ?? []);
  return {
    ...memoryRows(files.toSorted((a, b) => compareText(a.path, b.path))),
    pathsWithOccurrences: async (keys) => [...new Set(keys.flatMap((key) => writers.get(key) ?? []))].sort(),
    readOccurrences: async (paths) => [...new Set(paths)].flatMap((path) => occurrencesByPath.get(path) ?? []),
    paths: async () => [...byPath.keys()].sort(),
    pathsWith: async (keys) => [...new Set(keys.flatMap((key) => holders.get(key) ?? []))].sort(),
    read,
    doubts: read,
    names: async () => files.flatMap(namesOf),
    links: async () => new Map(links),
    usage: async () => new Map(usage),
    stats: async () => [...groupBy(files, ({ language }) => language)].map((group) => statsOf(...group)),
  };
}
