// Ranks the pool for a broad question, twice: by each chunk's own features, and then the best also by their support.
import { compareText, groupBy, memoize } from "@x/common";
import { isTranslation } from "@x/files/roles";
import type { StoredChunk } from "@x/search";
import type { PoolFile } from "../pool";
import type { Intent } from "../question";
import type { RankedFile } from "../rank";
import { fileFeatures, fileRouteFeatures, routeFeatures, textFeatures } from "./features";
import { createMatcher } from "./matcher";
import type { Subject } from "./subject";
import { measureSupport } from "./support";
import { ownWeights, supportWeights } from "./weights";

const shortlisted = 300;

type Values = Readonly<Record<string, number>>;

/** A chunk and its features. They come in groups, since most are shared by a file or stay the same between rankings. */
export interface Measured {
  chunk: StoredChunk;
  role: PoolFile["role"];
  groups: Values[];
}

/** Makes a function that measures every chunk that could be evidence. It reads the text of each file once. */
export function createMeasurer(subject: Pick<Subject, "topics" | "start">, intent: Intent) {
  const matcher = createMatcher(subject);
  const start = subject.start && createMatcher({ topics: subject.start });
  const read = memoize((file: PoolFile) => ({
    ofFile: fileFeatures(file, matcher),
    // A translation only ever leads to evidence.
    chunks: (isTranslation(file.path) ? [] : file.candidates).map((candidate) => {
      const { coverage, density, start: opens, ...ofText } = textFeatures(candidate, matcher, intent, start);
      return { candidate, ofText, coverage, density, opens };
    }),
  }));
  return (pool: Iterable<PoolFile>): Measured[] => {
    const files = [...pool];
    // No chunk holds much of a long question. Its match is taken beside the best, or its kind would count for more.
    const all = files.flatMap((file) => read(file).chunks);
    const [mostCovered = 1, densest = 1, bestOpening = 1] = (["coverage", "density", "opens"] as const).map((key) =>
      all.reduce((most, each) => Math.max(most, each[key]), 1e-9),
    );
    return files.flatMap((file) => {
      const [{ ofFile, chunks }, reached] = [read(file), fileRouteFeatures(file)];
      return chunks.map(({ candidate, ofText, coverage, density, opens }) => {
        const match = { coverage: coverage / mostCovered, density: density / densest, start: opens / bestOpening };
        const groups = [ofText, ofFile, reached, Object.assign(routeFeatures(candidate), match)];
        return { chunk: candidate.chunk, role: file.role, groups };
      });
    });
  };
}

function scoreAll(measured: readonly Measured[], weights: Values) {
  const sumOf = memoize((group: Values) => {
    let sum = 0;
    for (const name in group) sum += (group[name] ?? 0) * (weights[name] ?? 0);
    return sum;
  });
  return measured
    .map(({ chunk, role, groups }) => ({ chunk, role, score: groups.reduce((sum, group) => sum + sumOf(group), 0) }))
    .sort((a, b) => b.score - a.score || compareText(a.chunk.path, b.chunk.path));
}

/** The chunks that score best by their own features. Each now has that score and its support as its features. */
export function shortlist(measured: readonly Measured[], weights: Values = ownWeights): Measured[] {
  const kept = scoreAll(measured, weights).slice(0, shortlisted);
  const support = measureSupport(kept);
  return kept.map(({ chunk, role, score }, at) => ({ chunk, role, groups: [{ own: score, ...support[at] }] }));
}

/** The files of the chunks that score best, each as good as its best chunk. */
export function rankShortlist(measured: readonly Measured[], weights: Values = supportWeights): RankedFile[] {
  return [...groupBy(scoreAll(measured, weights).slice(0, shortlisted), ({ chunk }) => chunk.path)].map(
    ([path, chunks]) => ({
      path,
      role: chunks[0]?.role ?? "source",
      score: chunks[0]?.score ?? 0,
      chunks,
    }),
  );
}

/** Makes a function that ranks the pool as it stands. Support is measured only at the end, since it is slow. */
export function createBroadRanker(subject: Subject, intent: Intent) {
  const measure = createMeasurer(subject, intent);
  return (files: Iterable<PoolFile>, isFinal: boolean): RankedFile[] =>
    isFinal ? rankShortlist(shortlist(measure(files))) : rankShortlist(measure(files), ownWeights);
}
