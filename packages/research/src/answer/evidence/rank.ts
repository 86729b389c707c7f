import { compareText } from "@x/common";
import type { StoredChunk } from "@x/search";
import { chunkFeatures, type Features, featureWeights, fileFeatures } from "./features";
import { maximaOf } from "./match";
import type { PoolFile } from "./pool";
import type { Question } from "./question";

/** A file whose chunks are described by features, and not yet scored. */
export interface MeasuredFile extends Pick<PoolFile, "path" | "role"> {
  chunks: { chunk: StoredChunk; isInlineTest: boolean; features: Features }[];
}

/** Scores are log-odds: only their differences mean anything. */
export interface RankedChunk {
  chunk: StoredChunk;
  score: number;
}

export interface RankedFile {
  path: string;
  role: PoolFile["role"];
  score: number;
  /** Best first. */
  chunks: RankedChunk[];
}

/** What tests, docs, examples, vendored and generated files lose, unless the question names their role. */
const demotion = 2;
/** Even then the code under test belongs in the answer, so each further such file is lowered by this, up to a limit. */
const furtherDemotion = { each: 1.5, most: 4.5 };
/** A file scores as its best chunk, plus a little for each that is nearly as good. */
const supportingChunks = 8;
const temperature = 0.7;

/** Similarity to a hit is not enough. A file must hold a word of the question, or be reached by another route. */
const isTiedToQuestion = ({ candidates }: PoolFile) =>
  candidates.some(
    ({ match, routes }) => match().coverage > 0 || Object.keys(routes).some((route) => route !== "similarity"),
  );

export function measureFiles(discovered: Iterable<PoolFile>, question: Question): MeasuredFile[] {
  const files = [...discovered].filter(isTiedToQuestion);
  const maxima = maximaOf(files.flatMap(({ candidates }) => candidates.map(({ match }) => match())));
  return files.map((file) => {
    const shared = fileFeatures(file);
    const chunks = file.candidates.map((candidate) => ({
      chunk: candidate.chunk,
      isInlineTest: candidate.isInlineTest,
      features: Object.assign(chunkFeatures(candidate, candidate.match(), maxima, question), shared),
    }));
    return { path: file.path, role: file.role, chunks };
  });
}

function logSumExp(chunks: readonly RankedChunk[]): number {
  const best = chunks[0]?.score ?? 0;
  const support = chunks
    .slice(0, supportingChunks)
    .reduce((sum, { score }) => sum + Math.exp((score - best) / temperature), 0);
  return best + temperature * Math.log(support);
}

const byScore = (a: RankedFile, b: RankedFile) => b.score - a.score || compareText(a.path, b.path);

function lower(file: RankedFile, by: number): void {
  file.score -= by;
  for (const chunk of file.chunks) chunk.score -= by;
}

/** Ranks files, and the chunks in each, by the weighted sum of their features. */
export function rankFiles(
  files: readonly MeasuredFile[],
  { roles }: Pick<Question, "roles">,
  weights = featureWeights,
): RankedFile[] {
  const names = Object.keys(weights) as (keyof Features)[];
  const ranked = files.map((file): RankedFile => {
    const chunks = file.chunks.map(({ chunk, isInlineTest, features }) => {
      const score = names.reduce((sum, name) => sum + weights[name] * features[name], 0);
      return { chunk, score: score - (isInlineTest && !roles.has("test") ? demotion : 0) };
    });
    chunks.sort((a, b) => b.score - a.score);
    return { path: file.path, role: file.role, score: logSumExp(chunks), chunks };
  });
  let wanted = 0;
  for (const file of ranked.sort(byScore)) {
    if (roles.has(file.role)) lower(file, Math.min(furtherDemotion.most, furtherDemotion.each * wanted++));
    else if (file.role !== "source") lower(file, demotion);
  }
  return ranked.sort(byScore);
}
