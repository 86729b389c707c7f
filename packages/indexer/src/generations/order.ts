import type { ChunkOptions } from "@x/chunker";
import { languageOf } from "@x/chunker/internal";
import { groupBy } from "@x/common";
import { profileOf } from "@x/graph/internal";
import type { Changes } from "./changes";

type Files = Changes["maybeChanged"];

const bytesIn = (files: Files) => files.reduce((sum, [, { size }]) => sum + size, 0);

/**
 * Orders a whole build so that one family of languages can be resolved while the next is parsed. Whatever may be a
 * manifest goes with the first group, and the smallest family comes last, since nothing overlaps its resolution.
 */
export function inFamilies(files: Files, chunking: ChunkOptions): Files[] {
  const groups = groupBy(files, ([path]) => profileOf(languageOf(path, "", chunking))?.family);
  const others = groups.get(undefined) ?? [];
  groups.delete(undefined);
  const [largest = [], ...rest] = [...groups.values()].sort((a, b) => bytesIn(b) - bytesIn(a));
  return [[...others, ...largest], ...rest];
}

export const languagesIn = (groups: readonly Files[], chunking: ChunkOptions): Map<string, string> =>
  new Map(groups.flat().map(([path]) => [path, languageOf(path, "", chunking)]));
