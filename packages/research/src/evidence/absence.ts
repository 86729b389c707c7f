import type { Question } from "./question";
import type { RankedFile } from "./rank";

export function lacksSubject(question: Question, ranked: readonly RankedFile[]): boolean {
  return ranked.length === 0;
}
