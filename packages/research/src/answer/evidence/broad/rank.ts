// Ranks the pool for a broad question, twice: by each chunk's own features, and then also by its support.
import { compareText, groupBy } from "@x/common";
import { isTranslation } from "@x/files/roles";
import { createTextScorer } from "@x/search/internal";
import { maximaOf } from "../match";
import type { PoolFile } from "../pool";
import type { Question } from "../question";
import { isTiedToQuestion, type RankedFile } from "../rank";
import { chunkFeatures, fileFeatures } from "./features";
import type { Subject } from "./subject";
import { measureSupport } from "./support";
import { firstWeights, secondWeights } from "./weights";

const shortlisted = 400;

/** Every chunk that could be evidence, with its own features. A translation only ever leads to evidence. */
export function measureBroadly(discovered: Iterable<PoolFile>, question: Question, { words }: Pick<Subject, "words">) {
  const files = [...discovered].filter((file) => isTiedToQuestion(file) && !isTranslation(file.path));
  const maxima = maximaOf(files.flatMap(({ candidates }) => candidates.map(({ match }) => match)));
  const scorer = createTextScorer(words);
  return files.flatMap((file) => {
    const shared = fileFeatures(file, scorer, maxima.coverage);
    return file.candidates.map((candidate) => ({
      chunk: candidate.chunk,
      role: file.role,
      features: Object.assign(chunkFeatures(candidate, maxima, question), shared),
    }));
  });
}

export function scoreBy<Name extends string>(
  weights: Partial<Record<Name, number>>,
  features: Partial<Record<Name, number>>,
): number {
  let score = 0;
  for (const name in weights) score += (weights[name] ?? 0) * (features[name] ?? 0);
  return score;
}

/** The chunks with the best first scores, in their own order, each with its support among its features. */
export function shortlist(measured: ReturnType<typeof measureBroadly>, weights = firstWeights) {
  const scored = measured.map((each) => ({ ...each, score: scoreBy(weights, each.features) }));
  const least =
    Float64Array.from(scored, ({ score }) => score)
      .sort()
      .at(-shortlisted) ?? Number.NEGATIVE_INFINITY;
  const kept = scored.filter(({ score }) => score >= least);
  const support = measureSupport(kept);
  return kept.map((each, at) => ({ ...each, features: { ...each.features, ...support[at] } }));
}

export function rankBroadly(discovered: Iterable<PoolFile>, question: Question, subject: Subject): RankedFile[] {
  const scored = shortlist(measureBroadly(discovered, question, subject))
    .map(({ chunk, role, features }) => ({ chunk, role, score: scoreBy(secondWeights, features) }))
    .sort((a, b) => b.score - a.score || compareText(a.chunk.path, b.chunk.path));
  return [...groupBy(scored, ({ chunk }) => chunk.path)].map(([path, chunks]) => ({
    path,
    role: chunks[0]?.role ?? "source",
    score: chunks[0]?.score ?? 0,
    chunks,
  }));
}
