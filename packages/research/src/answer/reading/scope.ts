// The files that a reading may show. Every path in a request is resolved here, against the index and never the disk.
import { editDistance, isWithin } from "@x/common";
import { isTranslation, roleOfDocument } from "@x/files/roles";
import type { IndexedFile, Snapshot } from "@x/indexer";

export interface Scope {
  files: ReadonlyMap<string, IndexedFile>;
  /** The user's own limit, if there is one. */
  paths?: readonly string[];
  /** The files that a spelling may mean: the one with that path, or else all whose path ends so. */
  filesNamed(spelling: string): string[];
  /** The files in the folders that a spelling may mean, or that match it as a pattern with `*`. Commas join several. */
  filesUnder(spelling: string): string[];
  /** The files and folders whose names are most like that of a path which is not indexed. */
  nearest(spelling: string): string[];
  /** Why a file is left out of listings unless it is asked for, or undefined for the project's own code. */
  asideAs(path: string): string | undefined;
}

const ownRoles = ["source", "declaration", "data"];
const mostSuggestions = 5;

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const stemOf = (path: string) =>
  baseName(path)
    .replace(/(?<=.)\..*/, "")
    .toLowerCase();
const tidy = (spelling: string) => spelling.replaceAll("\\", "/").replace(/^\.?\/|^\.$|\/$/g, "");

/** Whether the parts between the stars of a pattern occur in the path in order, and the last one at its end. */
function matchesPattern(path: string, pattern: string): boolean {
  const parts = pattern.toLowerCase().split(/\*+\/?/);
  const lowered = path.toLowerCase();
  let from = 0;
  for (const part of parts) {
    const at = lowered.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return lowered.endsWith(parts.at(-1) ?? "");
}

export async function openScope(snapshot: Pick<Snapshot, "files">, paths?: readonly string[]): Promise<Scope> {
  const inside = (await snapshot.files()).filter(({ path }) => isWithin(path, paths));
  const files = new Map(inside.map((file) => [file.path, file]));
  const all = [...files.keys()];

  function filesNamed(spelling: string): string[] {
    const path = tidy(spelling);
    return files.has(path) ? [path] : all.filter((each) => each.endsWith(`/${path}`));
  }
  function filesUnder(spelling: string): string[] {
    const folder = tidy(spelling);
    if (folder === "") return all;
    const exact = all.filter((path) => isWithin(path, [folder]));
    if (exact.length > 0) return exact;
    if (/^\S+,\S+$/.test(folder)) return [...new Set(folder.split(",").filter(Boolean).flatMap(filesUnder))];
    if (folder.includes("*")) return all.filter((path) => matchesPattern(path, folder));
    return all.filter((path) => `/${path}/`.includes(`/${folder}/`));
  }
  function nearest(spelling: string): string[] {
    const wanted = stemOf(tidy(spelling));
    const typos = wanted.length < 6 ? 1 : 2;
    const distanceOf = (stem: string) => {
      const distance = editDistance(stem, wanted, typos);
      return distance <= typos ? distance : stem.includes(wanted) ? 2 : 3;
    };
    const folders = new Set(all.map((path) => path.slice(0, Math.max(0, path.lastIndexOf("/")))).filter(Boolean));
    const steps = tidy(spelling).split("/");
    const sharedSteps = (path: string) => path.split("/").filter((step) => steps.includes(step)).length;
    return [...all, ...folders]
      .map((path) => ({ path, distance: distanceOf(stemOf(path)) }))
      .filter(({ distance }) => distance <= 2)
      .sort((a, b) => a.distance - b.distance || sharedSteps(b.path) - sharedSteps(a.path))
      .slice(0, mostSuggestions)
      .map(({ path }) => path);
  }
  function asideAs(path: string): string | undefined {
    if (isTranslation(path)) return "translation";
    const role = roleOfDocument(files.get(path) ?? { path });
    return ownRoles.includes(role) ? undefined : role;
  }
  return { files, paths, filesNamed, filesUnder, nearest, asideAs };
}

/** The items in the project's own code, or all of them if it has none. */
export function preferOwn<Item extends { path: string }>(scope: Scope, items: readonly Item[]): Item[] {
  const inside = items.filter(({ path }) => scope.files.has(path));
  const own = inside.filter(({ path }) => !scope.asideAs(path));
  return own.length > 0 ? own : inside;
}
