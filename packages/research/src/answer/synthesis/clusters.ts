import { groupBy } from "@x/common";
import { distance, hdbscan, outlier } from "./hdbscan";
import type { Source } from "./sources";
import { wordVectors } from "./word-vectors";

/** Sources that stay together, with the mean vector of the files that they come from. */
interface Group {
  sources: Source[];
  tokens: number;
  centroid: Float32Array;
  files: number;
}

export interface ClusterOptions {
  /** The most tokens in a cluster. No single source may be larger. */
  maxTokens: number;
  vectorsOf(paths: readonly string[]): Promise<Map<string, Float32Array>>;
}

/** Linkage takes cubic time. Past this, the lowest-ranked files are packed in rank order. */
const mostFilesClustered = 500;

export const tokensOf = (sources: readonly Source[]): number => sources.reduce((sum, { tokens }) => sum + tokens, 0);

function normalised(vector: Float32Array): Float32Array {
  const length = distance(vector, []);
  return length === 0 ? vector : vector.map((value) => value / length);
}

function join(a: Group, b: Group): Group {
  const files = a.files + b.files;
  const centroid = a.centroid.map((value, at) => (value * a.files + (b.centroid[at] ?? 0) * b.files) / files);
  return { sources: [...a.sources, ...b.sources], tokens: a.tokens + b.tokens, centroid, files };
}

/** Joins the two nearest groups that fit together, until no two do. */
function mergeNearest(groups: readonly Group[], maxTokens: number): Group[] {
  const live = new Set<Group>();
  let pairs: { a: Group; b: Group; apart: number }[] = [];
  const add = (a: Group) => {
    for (const b of live) {
      if (a.tokens + b.tokens <= maxTokens) pairs.push({ a, b, apart: distance(a.centroid, b.centroid) });
    }
    live.add(a);
  };
  groups.forEach(add);
  while (pairs.length > 0) {
    const nearest = pairs.reduce((best, pair) => (pair.apart < best.apart ? pair : best));
    live.delete(nearest.a);
    live.delete(nearest.b);
    pairs = pairs.filter(({ a, b }) => live.has(a) && live.has(b));
    add(join(nearest.a, nearest.b));
  }
  return [...live];
}

/** Cuts a list into runs that fit. */
export function pack(sources: readonly Source[], maxTokens: number): Source[][] {
  const runs: Source[][] = [];
  let room = 0;
  for (const source of sources) {
    if (source.tokens > room) {
      runs.push([]);
      room = maxTokens;
    }
    runs.at(-1)?.push(source);
    room -= source.tokens;
  }
  return runs;
}

/** Embeddings when every file has one, since the two kinds of vector cannot be compared. */
async function fileVectors(files: readonly [string, Source[]][], { vectorsOf }: ClusterOptions) {
  const stored = await vectorsOf(files.map(([path]) => path));
  const embedded = files.flatMap(([path]) => stored.get(path) ?? []);
  if (embedded.length === files.length) return embedded.map(normalised);
  const texts = files.map(([path, sources]) => ({ path, text: sources.map(({ excerpt }) => excerpt.text).join("\n") }));
  return wordVectors(texts).map(normalised);
}

/** Groups related files, each group within `maxTokens`. Every source lands in exactly one, and best ranks lead. */
export async function clusterSources(sources: readonly Source[], options: ClusterOptions): Promise<Source[][]> {
  const { maxTokens } = options;
  if (tokensOf(sources) <= maxTokens) return [[...sources]];
  const allFiles = [...groupBy(sources, ({ excerpt }) => excerpt.path)];
  const files = allFiles.slice(0, mostFilesClustered);
  const vectors = await fileVectors(files, options);
  const labels = await hdbscan(vectors, { minClusterSize: 3, minSamples: 2 });
  const pieces = vectors.flatMap((centroid, at) =>
    pack(files[at]?.[1] ?? [], maxTokens).map((run) => ({
      // Each outlier starts as a group of its own.
      label: labels[at] === outlier ? `file ${at}` : labels[at],
      group: { sources: run, tokens: tokensOf(run), centroid, files: 1 },
    })),
  );
  // Merging within a natural group first keeps it whole if it fits, and splits it along its widest gaps if not.
  const natural = [...groupBy(pieces, ({ label }) => label).values()].flatMap((members) =>
    mergeNearest(
      members.map(({ group }) => group),
      maxTokens,
    ),
  );
  const rest = pack(
    allFiles.slice(mostFilesClustered).flatMap(([, ofFile]) => ofFile),
    maxTokens,
  );
  return [...mergeNearest(natural, maxTokens).map((group) => group.sources), ...rest]
    .map((cluster) => cluster.toSorted((a, b) => a.number - b.number))
    .sort((a, b) => (a[0]?.number ?? 0) - (b[0]?.number ?? 0));
}
