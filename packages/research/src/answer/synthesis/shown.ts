import { groupBy } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type { StoredChunk } from "@x/search";
import { wordsOf } from "../../citations/mentions";
import { overlaps } from "../../document/spans";
import type { SourceRange } from "../../document/types";
import type { Excerpt } from "../evidence/types";
import { type FindRelated, relatedLinesIn } from "./related-lines";

/** The lines that a model was shown, which are all that it may cite. */
export interface Shown {
  /** Each unbroken run of them. */
  excerpts: Excerpt[];
  /** The parts of a range that were shown. Its path may be the end of a path, if only one file fits. */
  bound(range: SourceRange): SourceRange[];
  /** The text of a range that `bound` gave, and the unit that it lies in. */
  excerptAt(range: SourceRange): Excerpt;
  /** The shown parts of the functions and types that have this name. */
  definitionsOf(name: string): SourceRange[];
  /** The shown lines that give a value to a constant that this range names. */
  constantsOf(range: SourceRange): SourceRange[];
  /** Other shown lines that may bear on a statement. They may reach past what was shown, so `bound` them. */
  relatedTo: FindRelated;
}

interface ShownFile {
  lines: readonly string[];
  chunks: readonly StoredChunk[];
  runs: SourceRange[];
}

/** The line of a macro, or one that gives a number or a string to a name with a capital, as `RETRIES = 3` does. */
const constantLine = /^\s*#\s*define (\w+)|^[\w\s]{0,60}?\b([A-Z]\w{0,80})(?:: [\w&]{1,20})? *= *[-(]?[\d"']/;

/** Joins ranges of one file that overlap, touch, or have only empty lines between them. */
export function mergeRanges(ranges: readonly SourceRange[], lines: readonly string[] = []): SourceRange[] {
  const runs: SourceRange[] = [];
  for (const { path, startLine, endLine } of ranges.toSorted((a, b) => a.startLine - b.startLine)) {
    const last = runs.at(-1);
    let reach = last?.endLine ?? 0;
    while (lines[reach]?.trim() === "") reach++;
    if (last && startLine <= reach + 1) last.endLine = Math.max(last.endLine, endLine);
    else runs.push({ path, startLine, endLine });
  }
  return runs;
}

const within = (runs: readonly SourceRange[], { startLine, endLine }: Omit<SourceRange, "path">): SourceRange[] =>
  runs
    .map((run) => ({ ...run, startLine: Math.max(run.startLine, startLine), endLine: Math.min(run.endLine, endLine) }))
    .filter((part) => part.startLine <= part.endLine);

export async function openShown(
  ranges: readonly SourceRange[],
  snapshot: Pick<Snapshot, "lines" | "search">,
): Promise<Shown> {
  const files = new Map<string, ShownFile>();
  for (const [path, ofFile] of groupBy(ranges, (range) => range.path)) {
    const lines = await snapshot.lines(path);
    if (!lines) continue;
    const runs = within(mergeRanges(ofFile, lines), { startLine: 1, endLine: lines.length });
    files.set(path, { lines, runs, chunks: await snapshot.search.chunks(path) });
  }

  function excerptAt(range: SourceRange): Excerpt {
    const { lines = [], chunks = [] } = files.get(range.path) ?? {};
    const around = chunks.filter((chunk) => overlaps(chunk, range));
    const units = new Set(around.map((chunk) => chunk.symbol).filter(Boolean));
    const { symbol, scope } = (units.size === 1 && around.find((chunk) => chunk.symbol)) || {
      scope: around[0]?.scope,
      symbol: undefined,
    };
    const text = lines.slice(range.startLine - 1, range.endLine).join("\n");
    return { ...range, text, symbol, scope, language: chunks[0]?.language ?? "text", kind: "block", score: 0 };
  }

  const excerpts = [...files.values()].flatMap(({ runs }) => runs.map(excerptAt));
  const constants = excerpts.flatMap(({ path, startLine, text }) =>
    text.split("\n").flatMap((line, at) => {
      const [, macro, name = macro] = constantLine.exec(line) ?? [];
      return name ? { name, range: { path, startLine: startLine + at, endLine: startLine + at } } : [];
    }),
  );
  let findRelated: FindRelated | undefined;
  return {
    excerpts,
    excerptAt,
    relatedTo(wording, known) {
      findRelated ??= relatedLinesIn(excerpts);
      return findRelated(wording, known);
    },
    constantsOf(range) {
      const words = new Set(wordsOf(excerptAt(range).text));
      return constants.filter(({ name }) => words.has(name)).map((constant) => constant.range);
    },
    bound(range) {
      const written = range.path.replaceAll("\\", "/").replace(/^(\.{0,3}|…)\//, "");
      const paths = files.has(written) ? [written] : [...files.keys()].filter((path) => path.endsWith(`/${written}`));
      const fitting = paths
        .map((path) => within(files.get(path)?.runs ?? [], range))
        .filter((parts) => parts.length > 0);
      return fitting.length === 1 ? fitting.flat() : [];
    },
    definitionsOf: (name) =>
      [...files.values()].flatMap(({ chunks, runs }) =>
        chunks.filter(({ symbol }) => symbol === name).flatMap((chunk) => within(runs, chunk)),
      ),
  };
}
