/**
 * Keeps a lookup from reading each of very many declarations of one name, such as the `Client` of every package or the
 * `Program` of every project. Such a list is sorted into groups once, and a lookup reads only the groups that it can mean.
 */
import { groupBy } from "@x/common";
import type { Declaration, Outline } from "../facts/model";
import { firstFrom, foldersAround } from "./paths";
import type { World } from "./world";

/** A list of up to this many is simply read. */
export const fewNamesakes = 32;

const pathOf = (declaration: Declaration) => declaration.file.path;

/**
 * The declarations that belong to some groups, in their order. The groups are remembered with the list and the label, so
 * the list should be one that the catalogue or a remembered result holds, and `groupOf` must not depend on who asks.
 */
export function inGroups<Group>(
  world: World,
  declarations: readonly Declaration[],
  label: string,
  groupOf: (declaration: Declaration) => Group,
  wanted: ReadonlySet<Group>,
): readonly Declaration[] {
  const sort = () => groupBy([...declarations.keys()], (place) => groupOf(declarations[place] as Declaration));
  const groups = declarations.length > fewNamesakes ? world.cached(declarations, label, sort, undefined) : undefined;
  if (!groups) return declarations.filter((one) => wanted.has(groupOf(one)));
  const places = [...wanted].flatMap((group) => groups.get(group) ?? []);
  return places.sort((a, b) => a - b).map((place) => declarations[place] as Declaration);
}

/** Of declarations in order of path, those whose path is from `first` up to, but not including, `end`. */
const between = (sorted: readonly Declaration[], first: string, end: string) =>
  sorted.slice(firstFrom(sorted, first, pathOf), firstFrom(sorted, end, pathOf));

/** Of declarations in order of path, those of one file. */
export const inFile = (sorted: readonly Declaration[], { path }: Outline): readonly Declaration[] =>
  between(sorted, path, `${path}\0`);

/** Of declarations in order of path, a file's own, or else those that share the most folders with it. */
export function ownOrClosest(sorted: readonly Declaration[], file: Outline): readonly Declaration[] {
  if (sorted.length < 2) return sorted;
  const own = inFile(sorted, file);
  if (own.length > 0) return own;
  for (const folder of foldersAround(file.path).slice(0, -1)) {
    // The character after the slash is `0`.
    const inside = between(sorted, `${folder}/`, `${folder}0`);
    if (inside.length > 0) return inside;
  }
  return sorted;
}
