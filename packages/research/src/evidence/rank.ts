import { compareText } from "@x/common";
import type { Match } from "./match";
import type { Candidate, Pool, PoolFile } from "./pool";
import type { Question } from "./question";

export const defaultWeights: Record<string, number> = {
  text: 3,
  coverage: 1,
  phrase: 1,
  name: 2,
  scope: 1,
  defines: 2,
  doc: 1,
  search: 0,
  expansion: 1,
  followUp: 1,
  reference: 1,
  uses: 2,
  usedBy: 1,
  relevance: 3,
  fileName: 1,
  folder: 0.5,
  test: -3,
  wantedTest: -2,
  docs: -3,
  other: -3,
};
export type Weights = typeof defaultWeights;

export interface RankedChunk extends Candidate {
  score: number;
  signals: Record<string, number>;
}
export interface RankedFile {
  path: string;
  role: PoolFile["role"];
  score: number;
  chunks: RankedChunk[];
}
const keys = ["text", "coverage", "phrase", "name", "scope", "defines", "doc"] as const;

export function rankFiles(pool: Pool, question: Question, weights: Weights): RankedFile[] {
  const files = [...pool.files.values()];
  const all = files.flatMap(({ candidates }) => candidates);
  const best = Object.fromEntries(
    keys.map((key) => [key, all.reduce((most, { match }) => Math.max(most, match[key]), 1e-9)]),
  ) as unknown as Match;
  const bestName = Math.max(1e-9, ...files.map((f) => Math.max(f.name, f.folder)));
  return files
    .map((file) => {
      const wanted = question.roles.has(file.role);
      const chunks = file.candidates
        .map((candidate) => {
          const signals: Record<string, number> = {
            ...Object.fromEntries(keys.map((key) => [key, candidate.match[key] / best[key]])),
            ...Object.fromEntries(
              Object.entries(candidate.routes).map(([k, v]) => [
                k,
                ["uses", "usedBy", "reference"].includes(k) ? Math.sqrt(v) : v,
              ]),
            ),
            relevance: file.relevance,
            fileName: file.name / bestName,
            folder: file.folder / bestName,
            test: +(file.role === "test" && !wanted),
            wantedTest: +(file.role === "test" && wanted),
            docs: +(file.role === "docs" && !wanted),
            other: +((file.role === "example" || file.role === "vendored") && !wanted),
          };
          return {
            ...candidate,
            signals,
            score: Object.entries(signals).reduce((sum, [k, v]) => sum + v * (weights[k] ?? 0), 0),
          };
        })
        .sort((a, b) => b.score - a.score);
      return { path: file.path, role: file.role, score: chunks[0]?.score ?? 0, chunks };
    })
    .sort((a, b) => b.score - a.score || compareText(a.path, b.path));
}
