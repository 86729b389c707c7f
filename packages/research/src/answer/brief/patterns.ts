import { groupBy } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { IndexedFile } from "@x/indexer";
import type { StoredChunk } from "@x/search";
import { item, text } from "../../document/spans";
import type { EntryPoint } from "../../navigation/entry-points";
import { listOf, named } from "./findings";
import type { BriefInput, Entry } from "./types";

const mostSamples = 3;
const consideredFiles = 8;
/** A longer file is outlined, and only the matching unit is read. */
const shortFileLines = 500;
const shownNames = 4;
/** A checkout writes all of its files at about the same time, so none of them is the newest. */
const leastAgeGapMs = 60_000;
/** A chunk counts as similar if it has at least this share of the most similar one's score. */
const minSimilarity = 0.6;

export interface Sample {
  file: IndexedFile;
  /** Why it stands for the rest. */
  reason: string;
}

/** Up to three files that differ: the most imported, the newest, an entry point and a leaf, as far as there are such. */
export function chooseSamples(
  files: readonly IndexedFile[],
  usage: ReadonlyMap<string, number>,
  entries: ReadonlySet<string>,
): Sample[] {
  const usesOf = ({ path }: IndexedFile) => usage.get(path) ?? 0;
  const oldest = Math.min(...files.map(({ modifiedMs }) => modifiedMs));
  const choices: [string, readonly IndexedFile[]][] = [
    [
      "most imported",
      files
        .toSorted((a, b) => usesOf(b) - usesOf(a))
        .slice(0, 1)
        .filter(usesOf),
    ],
    [
      "newest",
      files
        .toSorted((a, b) => b.modifiedMs - a.modifiedMs)
        .slice(0, 1)
        .filter(({ modifiedMs }) => modifiedMs - oldest > leastAgeGapMs),
    ],
    ["entry point", files.filter(({ path }) => entries.has(path))],
    ["leaf", files.filter((file) => usesOf(file) === 0)],
    ["most alike", files],
  ];
  const samples: Sample[] = [];
  for (const [reason, candidates] of choices) {
    const file = candidates.find((candidate) => samples.every((sample) => sample.file !== candidate));
    if (file) samples.push({ file, reason });
  }
  return samples.slice(0, mostSamples);
}

/** What else a sample holds: all that a short file defines, or the outermost symbols of a long one. */
async function contentsOf({ snapshot }: BriefInput, { path, lines }: IndexedFile): Promise<string[]> {
  if (lines < shortFileLines) return (await snapshot.search.chunks(path)).flatMap(({ symbol }) => symbol ?? []);
  const outline = (await snapshot.graph.outline(path)).filter(({ name, qualifiedName }) => name === qualifiedName);
  return outline.sort((a, b) => b.endLine - b.startLine - (a.endLine - a.startLine)).map(({ name }) => name);
}

async function describe(input: BriefInput, { file, reason }: Sample, unit: StoredChunk): Promise<Entry> {
  const names = [...new Set(await contentsOf(input, file))].filter((name) => name !== unit.symbol).slice(0, shownNames);
  const how = `${reason}; ${file.lines} lines, ${file.lines < shortFileLines ? "read whole" : "outlined"}`;
  const rest = names.length > 0 ? [text(". Beside it: "), ...listOf(names)] : [];
  return {
    section: "Same shape elsewhere",
    priority: "extra",
    blocks: [item(...named(unit), text(`: ${how}`), ...rest)],
  };
}

/** Finds code that is similar to the best unit, and describes a few of the other files that have it. */
export async function patterns(
  input: BriefInput,
  files: readonly IndexedFile[],
  entries: readonly EntryPoint[],
): Promise<Entry[]> {
  const { snapshot, chunks, paths, signal } = input;
  const shape = chunks.find(({ symbol, path }) => symbol && roleOf(path) !== "docs");
  if (!shape) return [];
  const options = { paths, languages: [shape.language], limit: 5 * consideredFiles, signal };
  const { hits } = await snapshot.search.similar({ path: shape.path, line: shape.startLine }, options);
  const alike = hits.filter(
    ({ path, symbol, score }) =>
      symbol &&
      path !== shape.path &&
      roleOf(path) === roleOf(shape.path) &&
      score >= minSimilarity * (hits[0]?.score ?? 0),
  );
  const byPath = groupBy(alike, ({ path }) => path);
  const candidates = [...byPath.keys()]
    .slice(0, consideredFiles)
    .flatMap((path) => files.find((file) => file.path === path) ?? []);
  if (candidates.length === 0) return [];
  const samples = chooseSamples(candidates, await snapshot.graph.fileUsage(), new Set(entries.map(({ path }) => path)));
  const described = samples.flatMap(
    (sample) =>
      byPath
        .get(sample.file.path)
        ?.slice(0, 1)
        .map((unit) => describe(input, sample, unit)) ?? [],
  );
  return (await Promise.all(described)).map((entry, at) => (at < 2 ? { ...entry, priority: "useful" } : entry));
}
