// Requests for code by its name or its place, and for a file's outline.
import { CairnError, clip, type SourceRange, someOf } from "@x/common";
import type { GraphSymbol } from "@x/graph";
import { formatLines, oneLine, overlaps } from "../../document/spans";
import { inheritedBy, typesLacking } from "./members";
import { lengthOf, lineAt, mergeRanges, subtractRanges } from "./ranges";
import { clipLine, longestLine } from "./render";
import { isRoute, showRoute } from "./route-requests";
import { preferOwn } from "./scope";
import { findLines, listFiles, noSuchFile } from "./text-requests";
import type { Found, ReadContext, ReadRequest, Unit } from "./types";
import {
  isFunction,
  isMemberOf,
  labelOf,
  lastName,
  listUnits,
  rangeAround,
  unitsAround,
  unitsNamed,
  unitsNamedIn,
  unitsOf,
  wholeWord,
} from "./units";

/** A longer file or class is answered with its outline, unless the reader has room for more. */
const longestWhole = 240;
/** A file with no named units has a poor outline, so it is shown whole up to this length. */
const longestUnnamed = 260;
const chunkLabel = 70;
const commentLine = /^\s*(\/\/|\/\*|[*#](\s|$))/;
const longestComment = 12;
const commentOpening = 4;
/** More definitions of one name than this are only listed, unless they are all short. */
const mostDefinitions = 3;
const fewLines = 30;
/** A path that may mean this many files gets them all, which costs less than asking again. */
const mostNamesakes = 2;
const mostMatchingFiles = 12;
const searchedNamesakes = 40;
const listedUnits = 150;
/** A line that is too long to be shown whole is given up to this length when it is asked for alone. */
const longestLineAlone = 8000;
/** `10-40` or `25`, also with what listings and stack traces put around it: `save 10-40`, `25 (save)`, `25:7`. */
const linesPart = /^(?:[^\s\d]\S*?[\s:]+)?L?(\d+)(?:\s*[-–]\s*L?(\d+))?(?::\d+)?(?:\s+[^\s\d].*)?$/;

export const combine = (all: readonly Found[]): Found => ({
  ranges: all.flatMap(({ ranges = [] }) => ranges),
  listing: all.flatMap(({ listing = [] }) => listing),
  named: all.flatMap(({ named = [] }) => named),
  whole: all.every(({ whole, listing = [] }) => whole || listing.length === 0)
    ? all.flatMap(({ whole = [] }) => whole)
    : [],
  missed: all.length > 0 && all.every(({ missed }) => missed),
});

/** Members are listed by their own names, since they follow their class. Fields would drown the functions. */
function outlineLine(path: string, lines: number | undefined, units: readonly Unit[]): string {
  const main = units.filter((unit) => isFunction(unit) || lengthOf(unit) > 2);
  const labels = (main.length > 0 ? main : units).map((unit) => labelOf({ ...unit, qualifiedName: unit.name }));
  return `${path} (${lines} lines): ${labels.length > 0 ? someOf(labels, listedUnits) : "no named units; read it by lines"}`;
}

/**
 * All but the opening of each long comment outside a function's body, such as a licence or an API's schema. Asking for
 * its lines shows it.
 */
async function longComments(context: ReadContext, path: string): Promise<SourceRange[]> {
  const lines = (await context.snapshot.lines(path)) ?? [];
  const bodies = (await unitsOf(context, path)).filter(isFunction).map((unit) => ({ ...unit, startLine: unit.line }));
  return mergeRanges(lines.flatMap((line, at) => (commentLine.test(line) ? lineAt(path, at + 1) : [])))
    .filter((comment) => lengthOf(comment) > longestComment && !bodies.some((body) => overlaps(body, comment)))
    .map((comment) => ({ ...comment, startLine: comment.startLine + commentOpening }));
}

/** A unit whole, or the outline of a long class. */
async function showUnit(context: ReadContext, unit: Unit): Promise<Found> {
  const members = (await unitsOf(context, unit.path)).filter((each) => overlaps(each, unit));
  const ranges = subtractRanges([unit], await longComments(context, unit.path));
  if (lengthOf(unit) <= longestWhole || isFunction(unit) || members.filter(isFunction).length < 2)
    return { named: [unit], ranges };
  const outline = outlineLine(unit.path, context.scope.files.get(unit.path)?.lines, members);
  return { listing: [`${unit.name} is long, so ask for its parts.`, outline], whole: ranges };
}

async function showUnits(context: ReadContext, units: readonly Unit[]): Promise<Found> {
  const lines = units.reduce((sum, unit) => sum + lengthOf(unit), 0);
  if (units.length > mostDefinitions && lines > fewLines)
    return { listing: ["Several have this name:", ...listUnits(units)] };
  return combine(await Promise.all(units.map((unit) => showUnit(context, unit))));
}

/** A file with no named units, such as a template, is outlined by the first line of each chunk. */
async function outlineFound(context: ReadContext, path: string): Promise<Found> {
  const units = await unitsOf(context, path);
  const lines = context.scope.files.get(path)?.lines;
  if (units.length > 1) return { listing: [outlineLine(path, lines, units)] };
  const chunks = (await context.snapshot.search.chunks(path)).map(
    (chunk) => `${formatLines(chunk)} ${clip(oneLine(chunk.text.trim()), chunkLabel)}`,
  );
  return { listing: [`${path} (${lines} lines):`, ...chunks] };
}

/** A short file whole, except for the imports at its head. */
async function showFile(context: ReadContext, path: string): Promise<Found> {
  const endLine = context.scope.files.get(path)?.lines ?? 0;
  const units = await unitsOf(context, path);
  const firstUnit = Math.min(...units.filter(({ kind }) => kind !== "module").map(({ startLine }) => startLine));
  const imports = (await context.snapshot.graph.edgesIn({ path }))
    .filter(({ kind, line }) => kind === "imports" && line < firstUnit && units.length > 0)
    .map(({ line }) => lineAt(path, line));
  const comments = units.length > 1 ? await longComments(context, path) : [];
  const ranges = subtractRanges([{ path, startLine: 1, endLine }], [...imports, ...comments]);
  if (endLine <= (units.length > 1 ? longestWhole : longestUnnamed)) return { ranges };
  const { listing = [] } = await outlineFound(context, path);
  return { listing: ["It is long, so ask for its parts.", ...listing], whole: ranges };
}

function parseLines(part: string) {
  const [, first, last] = linesPart.exec(part) ?? [];
  if (first === undefined) return undefined;
  const [startLine = 1, endLine = 1] = [first, last ?? first]
    .map((line) => Math.max(1, Number(line)))
    .sort((a, b) => a - b);
  return { startLine, endLine, isRange: last !== undefined };
}

/** A range that starts inside a function comes with that function's first line, so that the reader knows where it is. */
async function showLines(context: ReadContext, range: SourceRange): Promise<Found> {
  const holder = (await unitsAround(context, range.path, range.startLine)).findLast(isFunction);
  const named = holder && holder.line >= range.startLine && holder.endLine === range.endLine ? [holder] : [];
  return { ranges: holder ? [lineAt(range.path, holder.line), range] : [range], named };
}

async function showPart(context: ReadContext, path: string, part: string): Promise<Found> {
  const lines = context.scope.files.get(path)?.lines ?? 0;
  const asked = parseLines(part);
  if (asked) {
    const { startLine, endLine, isRange } = asked;
    if (startLine > lines) return { missed: true, listing: [`${path} has only ${lines} lines.`] };
    const text = (await context.snapshot.lines(path))?.[startLine - 1]?.trim() ?? "";
    const isCut = startLine === endLine && text.length > longestLine;
    return {
      ...(await showLines(
        context,
        isRange ? { path, startLine, endLine } : await rangeAround(context, path, startLine),
      )),
      listing: isCut ? [`${startLine} ${clipLine(text, longestLineAlone)}`] : [],
    };
  }
  const units = await unitsNamedIn(context, path, part);
  if (units.length > 0) return showUnits(context, units);
  const { ranges, listing = [], quoted } = await findLines(context, [wholeWord(lastName(part))], path);
  const outline = outlineLine(path, lines, await unitsOf(context, path));
  return {
    ranges,
    missed: !quoted?.length,
    listing: [
      `No unit there is named ${part}.`,
      ...(ranges?.length ? [] : [outline, ...(quoted?.length ? listing : [])]),
    ],
  };
}

/** The graph words its own suggestions, in the error of any query for a name that it lacks. */
async function nearestNames({ snapshot }: ReadContext, name: string): Promise<string[]> {
  try {
    await snapshot.graph.definition(name);
    return [];
  } catch (error) {
    if (error instanceof CairnError) return [error.message];
    throw error;
  }
}

/** The member that a type inherits. Another type's member of that name is only listed, since it would mislead. */
async function showMissingMember(
  context: ReadContext,
  name: string,
  types: GraphSymbol[],
  namesakes: Unit[],
): Promise<Found> {
  const inherited = await inheritedBy(context, types, namesakes);
  if (inherited.length > 0) {
    const note = `It is inherited: ${inherited.map(labelOf).join(", ")}`;
    return combine([{ listing: [note] }, await showUnits(context, inherited)]);
  }
  const listing = [`No definition of ${name} was found.`];
  for (const type of types.slice(0, mostDefinitions)) {
    const members = (await unitsOf(context, type.path)).filter(
      (unit) => overlaps(unit, type) || isMemberOf(unit, type.name),
    );
    listing.push(outlineLine(type.path, context.scope.files.get(type.path)?.lines, members));
  }
  if (namesakes.length > 0) listing.push("Others have that name:", ...listUnits(namesakes.slice(0, searchedNamesakes)));
  return { missed: true, listing };
}

async function showName(context: ReadContext, name: string): Promise<Found> {
  const units = await unitsNamed(context, name);
  const types = await typesLacking(context, name, units);
  if (types.length > 0) return showMissingMember(context, name, types, units);
  if (units.length > 0) return showUnits(context, units);
  const isFolder = [...context.scope.files.keys()].some((path) => path.startsWith(`${name}/`));
  if (isFolder) return listFiles(context, { kind: "files", target: name });
  const found = await findLines(context, [wholeWord(lastName(name))]);
  if (found.quoted?.length) return found;
  const { listing: files = [] } = context.scope.nearest(name).length > 0 ? noSuchFile(context.scope, name) : {};
  return { missed: true, listing: [...(await nearestNames(context, name)), ...files] };
}

/** Calls `show` with the file that a spelling means, or says why it cannot. */
async function withFile(
  context: ReadContext,
  spelling: string,
  show: (path: string) => Promise<Found>,
): Promise<Found> {
  const { scope } = context;
  const paths = preferOwn(
    scope,
    scope.filesNamed(spelling).map((path) => ({ path })),
  ).map(({ path }) => path);
  if (paths.length === 0) return listFiles(context, { kind: "files", target: spelling });
  if (paths.length > mostNamesakes) return { listing: [`Which one? ${someOf(paths, 12)}`] };
  return combine(await Promise.all(paths.map(show)));
}

/** Splits `a.ts:3-9,save` into the file and its parts. `Type::name` has no file. */
export function splitTarget(target: string): { file: string; parts: string[] } {
  const [, file = target, parts = ""] = /^(.+?)(?:(?<!:):(?!:)|#|\s+(?:lines?\s+)?(?=L?\d))(.*)$/.exec(target) ?? [];
  return {
    file,
    parts: parts
      .split(",")
      .map((part) => part.trim())
      .filter(Boolean),
  };
}

/** Of the files that a spelling may mean, the only one that defines a name. Otherwise the spelling itself. */
async function fileDefining(context: ReadContext, spelling: string, name = ""): Promise<string> {
  const paths = context.scope.filesNamed(spelling);
  const found = await Promise.all(paths.slice(0, searchedNamesakes).map((path) => unitsNamedIn(context, path, name)));
  const [only, ...others] = new Set(found.flat().map(({ path }) => path));
  return only !== undefined && others.length === 0 ? only : spelling;
}

/** The definitions of a name that lie at some lines, which tells one of many namesakes from the others. */
async function unitsAt(context: ReadContext, name: string, part = ""): Promise<Unit[]> {
  const lines = parseLines(part);
  if (!lines) return [];
  return (await unitsNamed(context, name)).filter((unit) => overlaps(unit, { ...lines, path: unit.path }));
}

/** The files that match a pattern with `*`: their list, or their code for a reader with room for it. */
async function showMatchingFiles(context: ReadContext, pattern: string): Promise<Found> {
  const list = await listFiles(context, { kind: "files", target: pattern });
  const files = preferOwn(
    context.scope,
    context.scope.filesUnder(pattern).map((path) => ({ path })),
  );
  if (files.length > mostMatchingFiles) return list;
  const found = await Promise.all(files.map(({ path }) => showFile(context, path)));
  return { ...list, whole: found.flatMap(({ ranges, whole }) => whole ?? ranges ?? []) };
}

export async function readTarget(context: ReadContext, { target, within }: ReadRequest): Promise<Found> {
  if (isRoute(target) && context.scope.filesUnder(splitTarget(target).file).length === 0)
    return showRoute(context, target);
  const { file, parts } = within ? { file: within, parts: [target] } : splitTarget(target);
  if (file.includes("*") && parts.length === 0 && context.scope.filesUnder(file).length > 0)
    return showMatchingFiles(context, file);
  if (!file.includes("/") && context.scope.filesNamed(file).length === 0) {
    const [placed, other] = await unitsAt(context, file, parts[0]);
    if (placed && !other) return combine(await Promise.all(parts.map((part) => showPart(context, placed.path, part))));
    const names = (linesPart.test(parts[0] ?? "") ? file : target).split(/[,\s]+/).filter(Boolean);
    const all = await Promise.all(names.map((name) => showName(context, name.replace(/(?<!:):(?!:)/, "."))));
    return all.length === 1 && all[0] ? all[0] : combine(all);
  }
  return withFile(context, await fileDefining(context, file, parts[0]), async (path) =>
    parts.length === 0
      ? showFile(context, path)
      : combine(await Promise.all(parts.map((part) => showPart(context, path, part)))),
  );
}

export const outlineFile = (context: ReadContext, { target }: ReadRequest): Promise<Found> =>
  withFile(context, target, (path) => outlineFound(context, path));
