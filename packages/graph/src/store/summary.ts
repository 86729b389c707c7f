import { compareText } from "@x/common";
import type { ResolvedEdge, ResolvedFile } from "../resolved";
import type { EdgeKind, EdgeState } from "../types";
import type { FoundEdge } from "./types";

/** The kinds of edge by which a symbol is used, rather than extended or declared. */
export const useKinds: readonly EdgeKind[] = ["calls", "references", "imports", "reexports"];

export const byPosition = (a: FoundEdge, b: FoundEdge): number =>
  (a.file === b.file ? 0 : compareText(a.file.path, b.file.path)) || a.position - b.position;

export function countStates({ edges }: ResolvedFile): Record<EdgeState, number> {
  const counts = { resolved: 0, ambiguous: 0, pending: 0, external: 0 };
  for (const { state } of edges) counts[state]++;
  return counts;
}

export const namesOf = ({ symbols }: ResolvedFile): string[] => [...new Set(symbols.slice(1).map(({ name }) => name))];

/** Whether an edge proves that its file uses the file of its target. */
export const isLink = ({ kind, state, wholeFolder }: ResolvedEdge): boolean =>
  state === "resolved" && kind !== "defines" && !wholeFolder;

/** The symbols of other files that a file is proven to use. */
export function foreignTargets(file: ResolvedFile): number[] {
  const targets = new Set<number>();
  for (const edge of file.edges) if (edge.target !== undefined && isLink(edge)) targets.add(edge.target);
  for (const { id } of file.symbols) targets.delete(id);
  return [...targets];
}

export const linksOf = (targets: Iterable<number>, homes: ReadonlyMap<number, string>): string[] =>
  [...new Set([...targets].flatMap((id) => homes.get(id) ?? []))].sort();

export function addUsers(usage: Map<string, number>, paths: readonly string[], users: number): void {
  for (const path of paths) usage.set(path, (usage.get(path) ?? 0) + users);
}
