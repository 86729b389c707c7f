// Which languages the indexed files are written in.
import { compareText, groupBy, memoize } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { IndexedFile, Snapshot } from "@x/indexer";

export interface LanguageShare {
  language: string;
  files: number;
  lines: number;
}

// The snapshots of one generation share one list of files, so this is computed once for each generation.
const indexByPath = memoize(
  (files: readonly IndexedFile[]) => new Map(files.map(({ path, language }) => [path, language])),
  new WeakMap(),
);

/** The language of each indexed path. */
export const languageByPath = async (snapshot: Pick<Snapshot, "files">): Promise<ReadonlyMap<string, string>> =>
  indexByPath(await snapshot.files());

export const countLines = (files: readonly IndexedFile[]) => files.reduce((sum, { lines }) => sum + lines, 0);

/** The languages of the project's own files, largest first. */
export function languageShares(files: readonly IndexedFile[]): LanguageShare[] {
  const own = files.filter(({ path, generated }) => !generated && roleOf(path) !== "vendored");
  return [...groupBy(own, ({ language }) => language)]
    .map(([language, group]) => ({ language, files: group.length, lines: countLines(group) }))
    .sort((a, b) => b.lines - a.lines || compareText(a.language, b.language));
}
