import type { TaskOptions } from "@x/common";
import { isWithin } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { loadTokenCounter, type TextModel } from "@x/providers";
import type { ModelUsage } from "../../document/types";
import { adaptiveDepth, breadthFor, estimateTokens, tokenBudget } from "./budget";
import { centralSymbols } from "./central";
import { type ExploreOptions, explore } from "./explore";
import { linksBetween } from "./links";
import { createPlanner } from "./planner";
import { readQuestion } from "./question";
import { selectExcerpts } from "./select";
import type { Evidence } from "./types";
import { absentWords, boundsReached, coverageGaps, wordsOutsideSource } from "./unknowns";

export interface GatherOptions
  extends TaskOptions,
    Partial<Pick<ExploreOptions, "paths" | "project" | "depth" | "concurrency" | "without">> {
  snapshot: Pick<Snapshot, "search" | "graph" | "files">;
  question: string;
  /** Writes entry queries and follow-up questions. Without one, symbols and edges alone drive the levels. */
  utility?: TextModel;
  /** The model that will be sent the evidence. */
  synthesis?: Pick<TextModel, "contextTokens">;
  maxInputTokens?: number;
}

/** One call to expand the question and three for follow-ups, unless the user asks for a depth. */
const usualUtilityCalls = 4;

/** Explores the repository and selects what answers a question. `spent` is what the utility model used. */
export async function gatherEvidence(options: GatherOptions): Promise<{ evidence: Evidence; spent?: ModelUsage }> {
  const { snapshot, utility, synthesis, paths, concurrency = 4 } = options;
  const lines = (await snapshot.files()).reduce((sum, file) => sum + (isWithin(file.path, paths) ? file.lines : 0), 0);
  const depth = options.depth ?? adaptiveDepth(lines);
  const budget = tokenBudget({ lines, depth, model: synthesis, configured: options.maxInputTokens });
  const question = await readQuestion(snapshot.search, options.question);
  const planner =
    utility && createPlanner(utility, options, options.depth === undefined ? usualUtilityCalls : undefined);

  const exploration = await explore({
    ...options,
    question,
    planner,
    depth,
    breadth: breadthFor(budget),
    concurrency,
  });
  const nothing = { question: options.question, excerpts: [], links: [], unknowns: absentWords(question) };
  if (exploration.ranked.length === 0) {
    return { evidence: { ...nothing, files: { matched: 0, read: 0 } }, spent: planner?.usage };
  }

  const selection = selectExcerpts(exploration.ranked, budget, synthesis ? await loadTokenCounter() : estimateTokens);
  const { excerpts } = selection;
  const evidence: Evidence = {
    ...nothing,
    excerpts,
    links: await linksBetween(snapshot.graph, excerpts),
    unknowns: [
      ...nothing.unknowns,
      ...wordsOutsideSource(question, excerpts),
      ...(await coverageGaps(snapshot.graph, await centralSymbols(snapshot.graph, excerpts, question.text))),
      ...boundsReached(exploration, selection, budget),
    ],
    files: { matched: exploration.pool.matched.size, read: new Set(excerpts.map(({ path }) => path)).size },
  };
  return { evidence, spent: planner?.usage };
}
