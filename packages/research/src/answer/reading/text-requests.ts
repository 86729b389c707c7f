// Requests that go by text and by paths, and so work alike in code, templates and configuration.
import { CairnError, clip, escapePattern, groupBy, plural, someOf } from "@x/common";
import type { LineHit } from "@x/search";
import { termsIn } from "@x/search/internal";
import { lengthOf, lineAt } from "./ranges";
import { baseName, preferOwn, type Scope } from "./scope";
import type { Found, ReadContext, ReadRequest } from "./types";
import { labelOf, rangeAround, unitsAround } from "./units";

const scannedLines = 5000;
const listedLines = 36;
const longestQuote = 130;
/** With this few matches, the code around them is what would be asked for next, so it is shown at once. */
const fewMatches = 3;
const shortUnit = 30;
const searchedChunks = 60;
const listedChunks = 8;
const listedFiles = 120;

export function noSuchFile(scope: Scope, spelling: string): Found {
  const nearest = scope.nearest(spelling);
  return {
    missed: true,
    listing: [
      `No indexed file or folder is ${spelling}.${nearest.length > 0 ? ` Nearest: ${nearest.join(", ")}` : ""}`,
    ],
  };
}

/** Splits items into those to list and a line that counts the rest. Nothing is set aside from a path that was named. */
function setAside<Item extends { path: string }>(scope: Scope, items: readonly Item[], within?: string) {
  const inside = items.filter(({ path }) => scope.files.has(path));
  const wanted = within !== undefined && scope.filesUnder(within).every((path) => scope.asideAs(path));
  const kept = wanted ? inside : preferOwn(scope, inside);
  const roles = new Set(inside.flatMap(({ path }) => scope.asideAs(path) ?? []));
  const hidden = inside.length - kept.length;
  const files = new Set(inside.map(({ path }) => path).filter((path) => scope.asideAs(path)));
  return {
    kept,
    aside:
      hidden > 0
        ? [`(${hidden} more in ${[...roles].join(", ")} files, shown only if you name them: ${someOf([...files], 3)})`]
        : [],
  };
}

/** Lists lines under their files, each with the name of the unit that holds it. */
export async function quoteLines(
  context: ReadContext,
  places: readonly { path: string; line: number; remark?: string }[],
): Promise<Required<Pick<Found, "listing" | "quoted">>> {
  const found: Required<Pick<Found, "listing" | "quoted">> = { listing: [], quoted: [] };
  const byFile = [...groupBy(places, ({ path }) => path)];
  const perFile = Math.max(2, Math.floor(listedLines / byFile.length));
  const listed = byFile.slice(0, listedLines / 2);
  for (const [path, inFile] of listed) {
    const lines = (await context.snapshot.lines(path)) ?? [];
    const others = inFile.slice(perFile).map(({ line }) => String(line));
    found.listing.push(others.length > 0 ? `${path} (also lines ${someOf(others, 8)})` : path);
    let previous: string | undefined;
    for (const { line, remark = "" } of inFile.slice(0, perFile)) {
      const unit = (await unitsAround(context, path, line)).findLast((each) => lengthOf(each) > 1);
      const label = unit && labelOf({ ...unit, qualifiedName: unit.name });
      found.quoted.push({ ...lineAt(path, line), at: found.listing.length });
      const holder = label && label !== previous ? ` [in ${label}]` : "";
      found.listing.push(`${line} ${clip(lines[line - 1]?.trim() ?? "", longestQuote)}${holder}${remark}`);
      previous = label;
    }
  }
  const unlisted = byFile.slice(listed.length).map(([path]) => path);
  if (unlisted.length > 0) found.listing.push(`Also in ${someOf(unlisted, 10)}`);
  return found;
}

/** The matches of the first of the patterns that is valid and has any. */
async function firstMatches(context: ReadContext, patterns: readonly string[], paths?: readonly string[]) {
  for (const pattern of new Set(patterns)) {
    const page = await context.snapshot.search
      .regex(pattern, { paths, limit: scannedLines, signal: context.signal })
      .catch((error: unknown) => {
        if (error instanceof CairnError && error.code === "invalid_input") return undefined;
        throw error;
      });
    if (page?.hits.length) return page;
  }
  return { hits: [] as LineHit[], total: 0 };
}

export async function findLines(context: ReadContext, patterns: readonly string[], within?: string): Promise<Found> {
  const { scope } = context;
  const paths = within === undefined ? scope.paths : scope.filesUnder(within);
  if (paths?.length === 0) return noSuchFile(scope, within ?? "");
  const { hits, total } = await firstMatches(context, patterns, paths);
  const { kept, aside } = setAside(scope, hits, within);
  if (kept.length === 0) return { listing: ["No line matches."] };
  if (total > hits.length) aside.push(`(only the first ${hits.length} of ${plural(total, "line")} were looked at)`);
  const places = kept.map(({ path, startLine }) => ({ path, line: startLine }));
  const { listing, quoted } = await quoteLines(context, places);
  const ranges = [];
  for (const { path, line } of places.length <= fewMatches ? places : []) {
    const around = await rangeAround(context, path, line);
    const near = { path, startLine: Math.max(1, line - 3), endLine: line + 5 };
    if (!scope.asideAs(path)) ranges.push(lengthOf(around) <= shortUnit ? around : near);
  }
  return { ranges, listing: [...listing, ...aside], quoted };
}

export const findText = (context: ReadContext, { target, within }: ReadRequest): Promise<Found> =>
  findLines(context, [escapePattern(target)], within);

/** Models write grep's flags out of habit. They are passed over. */
const grepFlags = /^(?:(?:-[ABC] ?\d+|-[a-zA-Z]{1,4})\s+)+|(?:\s+(?:-[ABC] ?\d+|-[inrE]+))+$/g;

/**
 * A pattern that is invalid or matches nothing is tried as plain text, then without flags, and then in any case. If it
 * still matches nothing, a path at its end is taken as grep takes it.
 */
export async function findPattern(context: ReadContext, { kind, target, within }: ReadRequest): Promise<Found> {
  const bare = target.replace(grepFlags, "");
  const found = await findLines(context, [target, escapePattern(target), bare, `(?i)${bare}`], within);
  const [, flag = "", , pattern, path] = /^(\(\?i\))?(["']?)(.+?)\2\s+(?:in\s+)?(\S+)$/.exec(bare) ?? [];
  if (found.quoted?.length || within !== undefined || !path || context.scope.filesUnder(path).length === 0)
    return found;
  const narrowed = await findPattern(context, { kind, target: flag + pattern, within: path });
  return { ...narrowed, listing: [`Taken as ${pattern} in:${path}`, ...(narrowed.listing ?? [])] };
}

/** Lists the best chunks, each by its line that has the most of the words. */
export async function searchWords(context: ReadContext, { target, within }: ReadRequest): Promise<Found> {
  const { snapshot, scope, signal } = context;
  const paths = within === undefined ? scope.paths : scope.filesUnder(within);
  if (paths?.length === 0) return noSuchFile(scope, within ?? "");
  const { hits } = await snapshot.search.search(target, { paths, signal, limit: searchedChunks });
  const wanted = termsIn(target);
  const places = setAside(scope, hits, within)
    .kept.slice(0, listedChunks)
    .map(({ path, startLine, text }) => {
      const counts = text.split("\n").map((line) => [...termsIn(line)].filter((term) => wanted.has(term)).length);
      return { path, line: startLine + counts.indexOf(Math.max(...counts)) };
    });
  return places.length > 0 ? quoteLines(context, places) : { listing: ["Nothing matches these words."] };
}

/** The files of a folder with their lengths. A word that is no folder lists the paths that hold it. */
export async function listFiles({ scope }: ReadContext, { target }: ReadRequest): Promise<Found> {
  const under = scope.filesUnder(target);
  const paths = under.length > 0 ? under : scope.filesUnder(`*${target}*`);
  if (paths.length === 0) return noSuchFile(scope, target);
  const { kept, aside } = setAside(
    scope,
    paths.map((path) => ({ path })),
  );
  const folders = [...groupBy(kept, ({ path }) => path.slice(0, path.lastIndexOf("/") + 1) || "./")];
  const namesOf = (files: readonly { path: string }[]) =>
    files.map(({ path }) => `${baseName(path)} ${scope.files.get(path)?.lines}`);
  const listing = folders.map(([folder, files], at) =>
    kept.length <= listedFiles || at === 0
      ? `${folder}: ${someOf(namesOf(files), listedFiles)}`
      : `${folder} (${plural(files.length, "file")})`,
  );
  return { listing: [...listing, ...aside] };
}
