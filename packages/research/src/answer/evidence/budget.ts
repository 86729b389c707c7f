import { estimateTokens } from "@x/common";
import type { TextModel } from "@x/providers";
import { evidenceCapacity } from "../model/budget";

export const leastTokens = 30_000;
const mostTokens = 150_000;
/** The budget grows between these sizes of repository, by the same factor for each doubling. */
const smallLines = 10_000;
const hugeLines = 1_000_000;
const usualDepth = 2;
const growthPerLevel = 0.25;

/** How many levels a repository of this size may need. Exploration stops sooner when it converges. */
export const adaptiveDepth = (lines: number): number => (lines < 2_000 ? 1 : lines < 300_000 ? usualDepth : 3);

interface BudgetOptions {
  lines: number;
  depth: number;
  model?: Pick<TextModel, "contextTokens">;
  /** The user's own choice, which takes the place of the one by size. */
  configured?: number;
}

/** The most tokens of evidence. With no model a person reads the result, so the size of the repository adds none. */
export function tokenBudget({ lines, depth, model, configured }: BudgetOptions): number {
  const size = model ? Math.log(Math.max(1, lines / smallLines)) / Math.log(hugeLines / smallLines) : 0;
  const deeper = 1 + growthPerLevel * Math.max(0, depth - (model ? usualDepth : adaptiveDepth(lines)));
  const wanted = configured ?? Math.min(mostTokens, leastTokens * (mostTokens / leastTokens) ** size * deeper);
  return Math.round(Math.min(wanted, model ? evidenceCapacity(model) : wanted));
}

/** How many files the first search opens: enough to fill the budget. */
export const breadthFor = (budget: number): number =>
  Math.round(Math.min(Math.max(budget, leastTokens), mostTokens) / 1000);

/** `estimateTokens` errs high on purpose. On source code, this share of it is close to a real tokenizer's count. */
const estimateCorrection = 0.8;

/** Serves when nothing will be sent to a model, and saves loading a tokenizer. */
export const approximateTokens = (text: string): number => Math.ceil(estimateCorrection * estimateTokens(text));
