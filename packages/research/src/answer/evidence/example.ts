/**
 * Answers "how do I add X?" by example: the closest thing that exists, and the places that had to know about it.
 *
 * Those places seldom spell the example's whole name. A `SlackChannel` is registered as "slack" and configured by
 * `SLACK_TOKEN`, so they are found by its mark (see `family.ts`). A file that has the mark by chance is told apart from
 * a registry in that a registry also has a sibling's mark.
 */
import { isWithin, type TaskOptions } from "@x/common";
import { isGuide, isTranslation, roleOf, roleOfDocument } from "@x/files/roles";
import type { GraphSymbol } from "@x/graph";
import { commentLines } from "@x/graph/internal";
import { isCompound, partsOf, wordsOf } from "@x/search/internal";
import { containsLine } from "../../document/spans";
import { isMigration } from "./broad/features";
import { isSettingsFile } from "./broad/files";
import { isCallable } from "./central";
import { isImport } from "./code-lines";
import { symbolsOf } from "./edges";
import { type Family, type FamilyOptions, findFamily } from "./family";
import type { RankedChunk, RankedFile } from "./rank";
import type { Example, ExamplePlace } from "./types";

interface ExampleOptions extends FamilyOptions, TaskOptions {
  paths?: readonly string[];
}

const most = { chunks: 24, files: 80, siblings: 12, lineLength: 400 };
/** A family is the example if it scores this much, where the best chunk alone has 1. */
const leastFamilyScore = 0.12;
/** A sibling that is named within this many lines shows that a line is an entry in a list of them. */
const nearLines = 12;

/** These belong to tools, and list everything. */
const listing = /(?:^\.(?!env).*|[.-]lock(?:\.\w+)?|(?:openapi|swagger)\.\w+)$/;

/** Whether a text has some words in a row, however they are joined. */
const spells = (text: string, parts: readonly string[]) =>
  text.toLowerCase().includes(parts[0] ?? "") &&
  ` ${wordsOf(text).flatMap(partsOf).join(" ")} `.includes(` ${parts.join(" ")} `);

function kindOf(path: string, mark: readonly string[]): ExamplePlace["kind"] | undefined {
  const role = roleOfDocument({ path });
  if (role === "test") return "tested";
  if (role === "docs") return isGuide(path) ? "documented" : undefined;
  if (role === "example") return "documented";
  if (role === "vendored" || role === "generated" || isMigration(path) || isTranslation(path)) return undefined;
  if (listing.test(path)) return undefined;
  if (mark.length > 0 && spells(path, mark)) return "defined";
  return isSettingsFile({ path, role }) ? "configured" : "registered";
}

/** The line of a file that best shows how it knows of the example. Undefined if it has the mark only by chance. */
function placeIn(path: string, source: string, language: string, family: Family): ExamplePlace | undefined {
  const { symbol, mark, siblings } = family;
  const kind = kindOf(path, mark);
  if (!kind) return undefined;
  const lines = source.split("\n").map((line) => (line.length <= most.lineLength ? line : ""));
  const isComment = kind === "documented" ? [] : commentLines(lines, language);
  const linesWith = (test: (line: string) => boolean) =>
    [...lines.keys()].filter((at) => !isComment[at] && test(lines[at] ?? ""));
  const isWhole = (line: string) => line.includes(symbol.name) && wordsOf(line).includes(symbol.name);
  const ofSiblings = siblings.slice(0, most.siblings).map((each) => linesWith((line) => spells(line, each.mark)));
  const scored = linesWith((line) => isWhole(line) || (mark.length > 0 && spells(line, mark)))
    .filter((at) => !containsLine(symbol, { path, line: at + 1 }) && !isImport(lines[at] ?? ""))
    .map((at) => {
      const near = ofSiblings.filter((some) => some.some((other) => Math.abs(other - at) <= nearLines)).length;
      const named = isWhole(lines[at] ?? "") && (isCompound(symbol.name) || mark.length === 0);
      // A name that stands alone on its line is most likely part of a long import.
      return { at, weight: Math.sqrt(near) + Number(named), isBare: wordsOf(lines[at] ?? "").length === 1 };
    })
    .sort((a, b) => Number(a.isBare) - Number(b.isBare) || b.weight - a.weight);
  const [best] = scored;
  if (!best) return undefined;
  const known = Math.sqrt(ofSiblings.filter((some) => some.length > 0).length) / 2;
  const weight = best.weight + known + Number(mark.length > 0 && spells(path, mark));
  const place = { path, line: best.at + 1, text: lines[best.at]?.trim() ?? "", otherLines: scored.length - 1 };
  return weight > 0 ? { ...place, kind, weight } : undefined;
}

/** The files that may know of the example, those with the most siblings first. */
async function filesKnowing({ snapshot: { search, graph } }: ExampleOptions, { symbol, mark, siblings }: Family) {
  // A name of one plain word may mean anything, so with no family only the graph's edges count.
  if (mark.length === 0 && !isCompound(symbol.name))
    return [...new Set((await graph.references([symbol])).edges.map(({ path }) => path))];
  const withAll = async (words: readonly string[]) => {
    const lists = await Promise.all(words.map(async (word) => new Set(await search.filesWith([word]))));
    return new Set([...(lists[0] ?? [])].filter((path) => lists.every((list) => list.has(path))));
  };
  const ofSiblings = await Promise.all(siblings.slice(0, most.siblings).map((each) => withAll(each.mark)));
  const worthOf = (path: string) =>
    ofSiblings.filter((paths) => paths.has(path)).length + (spells(path, mark) ? most.siblings : 0);
  return [...(await withAll(mark.length > 0 ? mark : [symbol.name]))]
    .map((path) => ({ path, worth: worthOf(path) }))
    .sort((a, b) => b.worth - a.worth)
    .map(({ path }) => path);
}

async function exampleOf(options: ExampleOptions, family: Family): Promise<Example> {
  const { snapshot, paths, signal } = options;
  const files = (await filesKnowing(options, family)).filter(
    (path) => isWithin(path, paths) && kindOf(path, family.mark),
  );
  const languages = new Map((await snapshot.files()).map(({ path, language }) => [path, language]));
  const places: ExamplePlace[] = [];
  for (const path of files.slice(0, most.files)) {
    signal?.throwIfAborted();
    const place = placeIn(path, (await snapshot.search.text(path)) ?? "", languages.get(path) ?? "", family);
    if (place) places.push(place);
  }
  places.sort((a, b) => b.weight - a.weight);
  return { ...family, places, unreadFiles: Math.max(0, files.length - most.files) };
}

async function firstFunction({ snapshot }: ExampleOptions, best: readonly RankedChunk[]) {
  let symbol: GraphSymbol | undefined;
  for (const { chunk } of best) symbol ??= (await symbolsOf(snapshot.graph, chunk)).find(isCallable);
  return symbol;
}

/** The closest example among the best code, or undefined if the graph knows none of it. */
export async function findExample(
  options: ExampleOptions,
  ranked: readonly RankedFile[],
): Promise<Example | undefined> {
  const chunks = ranked
    .flatMap(({ path, chunks }) => (roleOf(path) === "source" ? chunks : []))
    .sort((a, b) => b.score - a.score)
    .slice(0, most.chunks);
  const best = chunks.map(({ chunk, score }) => ({ chunk, score: Math.exp(score - (chunks[0]?.score ?? 0)) }));
  const found = await findFamily(options, best);
  if (found && found.score >= leastFamilyScore) return exampleOf(options, found.family);
  const symbol = await firstFunction(options, best);
  return symbol && exampleOf(options, { symbol, mark: [], siblings: [] });
}
