/** Decides which occurrences (`facts/occurrences/model.ts`) may stand for a symbol or for a file. */
import { groupBy, nearestFirst } from "@x/common";
import { baseNameOf, type FileOccurrences, type Occurrence, type Origin } from "../facts/occurrences/model";
import { isUnplacedImport, keyOf } from "../store/keys";
import type { CoverageGap, GapCause } from "../types";
import { gapOf } from "./gaps";
import type { Lookup } from "./lookup";
import { isVisibleAt, isVisibleIn, type Subject } from "./subjects";
import { isRoutine, isType } from "./symbols";

const causes: Record<Origin, GapCause> = {
  code: "unread",
  foreign: "no-graph",
  script: "no-graph",
  template: "template",
  string: "string",
  config: "config",
};

const namesFile = ({ form }: Occurrence) => form === "file" || form === "import";

export interface Found {
  gaps: CoverageGap[];
  /** Set when the search stopped at its limit, with files left to read. */
  stop?: "gaps";
}

export type OccurrenceTest = (occurrence: Occurrence, path: string) => boolean;

/** Whether the part before a name in a dotted string can be the symbol's owner, module or package. */
const isQualifiedBy = ({ symbol }: Subject, qualifier: string) =>
  `crate.super.self.Self.${symbol.path}.${symbol.qualifiedName}`.replaceAll("-", "_").split(/[./]/).includes(qualifier);

/** `family` is that of the file in which the occurrence is written, if the file has a graph. */
function mayStandFor(subject: Subject, occurrence: Occurrence, family: string | undefined): boolean {
  const { symbol, profile, isMember, isDerived } = subject;
  const { origin, form, qualifier } = occurrence;
  const isData = symbol.kind === "field" || isDerived;
  const isSameFamily = family === profile?.family;
  if (namesFile(occurrence) || form === "default") return false;
  if (form === "key") {
    // A key sets a field, or gives an object the method that its interface declares.
    const isFilled = isData || (isMember && !!symbol.declarationOnly && !!profile?.fitsByShape);
    return isFilled && (origin !== "code" || (isSameFamily && !(isDerived && isRoutine(symbol))));
  }
  if (origin === "foreign") return true;
  if (origin === "script") return !!profile?.runsInPages;
  if (origin === "template") return isMember || form !== "member" || !!profile?.runsInPages;
  if (form === "qualifier" && isRoutine(symbol) && symbol.kind !== "constructor" && !isDerived) return false;
  if (origin === "code") {
    if (!isSameFamily || (isDerived && isRoutine(symbol))) return false;
    return form === "member" || !isMember || !!profile?.bareMembers;
  }
  if (qualifier && isQualifiedBy(subject, qualifier)) return true;
  // The name is in a string or in configuration. Only a language that can look names up will find a symbol by it.
  const isFound = profile?.foundByName ?? "all";
  if (isFound !== "all" && isMember !== (isFound === "members") && !isType(symbol)) return false;
  return (isSameFamily || family === undefined) && (isMember || !qualifier);
}

/** The occurrences that may stand for the subjects. The nearest files come first, and reading stops at `limit` gaps. */
export async function occurrenceGaps(
  lookup: Lookup,
  subjects: ReadonlyMap<string, Subject[]>,
  isRelevant: OccurrenceTest,
  limit: number,
): Promise<Found> {
  const [names, all] = [[...subjects.keys()], [...subjects.values()].flat()];
  const holders = await lookup.store.pathsWithOccurrences(names.map(keyOf.name));
  const inSight = holders.filter((path) => all.some((subject) => isVisibleIn(subject, path)));
  const paths = nearestFirst(inSight, all[0]?.symbol.path ?? "");
  const gaps: CoverageGap[] = [];
  const defaultExports: string[] = [];
  let stop: Found["stop"];
  for (let start = 0; start < paths.length && !stop; start += 64) {
    const files = await lookup.store.readOccurrences(paths.slice(start, start + 64), names);
    for (const { path, language, occurrences } of files) {
      const family = lookup.profiles.named(language)?.family;
      for (const occurrence of occurrences) {
        const named = subjects.get(occurrence.name);
        if (!named) continue;
        if (occurrence.form === "default" && named.some(({ symbol }) => symbol.path === path))
          defaultExports.push(path);
        const mayMean = (one: Subject) =>
          mayStandFor(one, occurrence, family) && isVisibleAt(one, path, occurrence.line);
        if (named.some(mayMean) && isRelevant(occurrence, path)) {
          gaps.push(gapOf({ path, ...occurrence }, causes[occurrence.origin]));
        }
      }
    }
    if (gaps.length >= limit && start + 64 < paths.length) stop = "gaps";
  }
  // A default export is used under whatever name its importer gives it.
  const inCode: OccurrenceTest = (occurrence, path) => occurrence.origin !== "config" && isRelevant(occurrence, path);
  return { gaps: gaps.concat(await fileGaps(lookup, defaultExports, inCode)), stop };
}

const withoutExtension = (path: string) => path.replace(/(?<=[^/.])\.[^/]*$/, "");

/** Whether a path, as it is written in the file `from`, may lead to `target`. Its first part may be an alias. */
function mayLeadTo(written: string, from: string, target: string): boolean {
  const extension = /(?<=[^/.])\.(\w+)$/.exec(written)?.[1];
  // Scripts import `a.ts` as `a.js`.
  if (extension && !target.endsWith(`.${extension}`) && !(/js/.test(extension) && /\.[cm]?tsx?$/.test(target))) {
    if (!target.includes(`.${extension}.`)) return false;
  }
  const parts = withoutExtension(written).split("/");
  const stems = [withoutExtension(target), target.replace(/\/index\.\w+$/, "")].map((stem) => `/${stem}`);
  const rest = parts.filter((part, at) => !/^\.*$/.test(part) && (at > 0 || !/^[@~$#{]/.test(part)));
  if (parts[0] !== "..") return stems.some((stem) => stem.endsWith(`/${rest.join("/")}`));
  const folder = from.split("/").slice(0, -1 - parts.filter((part) => part === "..").length);
  return stems.includes(`/${[...folder, ...rest].join("/")}`);
}

/** Whether the import whose module is written at this line is one that could not be placed. */
async function isUnplaced(lookup: Lookup, { path }: FileOccurrences, { line }: Occurrence): Promise<boolean> {
  const imports = (await lookup.file(path))?.edges.filter(({ kind }) => kind === "imports" || kind === "reexports");
  const nearest = imports?.findLast((edge) => edge.line <= line);
  return !!nearest && isUnplacedImport(nearest);
}

/** Where the files are named by a path that no edge follows: in a page, a setting, a string or an unplaced import. */
export async function fileGaps(lookup: Lookup, targets: readonly string[], isRelevant: OccurrenceTest) {
  const names = targets.flatMap((path) =>
    [...new Set([path, path.replace(/\/index\.\w+$/, "")])].map((written) => ({ path, name: baseNameOf(written) })),
  );
  const byName = groupBy(names, ({ name }) => name);
  const { store } = lookup;
  const unplaced = new Set(names.length > 0 ? await store.pathsWith([keyOf.unplacedImport]) : []);
  const importers = await store.pathsWithOccurrences(unplaced.size > 0 ? [...byName.keys()].map(keyOf.import) : []);
  const holders = await store.pathsWithOccurrences([...byName.keys()].map(keyOf.file));
  const gaps: CoverageGap[] = [];
  const paths = [...holders, ...importers.filter((path) => unplaced.has(path))];
  for (const file of await store.readOccurrences(paths, [...byName.keys()])) {
    for (const occurrence of file.occurrences) {
      const { name, form, qualifier, line } = occurrence;
      const leads = ({ path }: { path: string }) => path !== file.path && mayLeadTo(qualifier, file.path, path);
      if (!namesFile(occurrence) || !byName.get(name)?.some(leads) || !isRelevant(occurrence, file.path)) continue;
      if (form === "import" && !(await isUnplaced(lookup, file, occurrence))) continue;
      gaps.push(gapOf({ path: file.path, line, name: qualifier }, form === "import" ? "pending" : "file"));
    }
  }
  return gaps;
}

/** Every occurrence of the names, whatever it may stand for. */
export async function occurrencesOf(lookup: Lookup, names: readonly string[]): Promise<CoverageGap[]> {
  const wanted = new Set(names);
  const paths = await lookup.store.pathsWithOccurrences(names.map(keyOf.name));
  const files = await lookup.store.readOccurrences(paths, names);
  return files.flatMap(({ path, occurrences }) =>
    occurrences
      .filter((occurrence) => wanted.has(occurrence.name) && !namesFile(occurrence) && occurrence.form !== "default")
      .map((occurrence) => gapOf({ path, ...occurrence }, causes[occurrence.origin])),
  );
}
