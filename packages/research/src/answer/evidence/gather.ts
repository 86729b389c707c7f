/**
 * How research finds its evidence. Code does all of it; a utility model, if there is one, only adds queries.
 *
 * 1. `question.ts` analyses the question, and `absence.ts` stops if the repository lacks its subject.
 * 2. `explore.ts` searches, then goes outward from the best chunks a level at a time: along the graph's edges
 *    (`edges.ts`), to other lines that spell their rare names (`references.ts`), and by the model's follow-up
 *    questions (`planner.ts`). Every file that is reached joins the pool (`pool.ts`).
 * 3. After each level, `rank.ts` scores the whole pool against the original question, by the features in `features.ts`.
 *    Exploration ends when the best chunks have all been explored from, or at the depth limit.
 * 4. `select.ts` fills the token budget, and `unknowns.ts` says what was missing or left out.
 *
 * A broad question, about a feature in the product's words, takes the same steps with more ways in and a ranking of its
 * own (`broad/`). `guide.ts` then finds what its report needs. For something to add, `example.ts` finds one to copy.
 *
 * For "how is an order refunded?", search finds `refund_order`. Its call leads to `wire` in `bank.py`, and the string
 * "refund_was_sent" to `hooks.yaml`. Both become evidence, though search would not have ranked them.
 */
import type { TaskOptions } from "@x/common";
import { isWithin } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { loadTokenCounter, type TextModel } from "@x/providers";
import type { ModelUsage } from "../../document/types";
import { adaptiveDepth, approximateTokens, breadthFor, tokenBudget } from "./budget";
import { centralSymbols } from "./central";
import { type ExploreOptions, explore } from "./explore";
import { findGuide } from "./guide";
import { linksBetween } from "./links";
import { createPlanner } from "./planner";
import { readQuestion } from "./question";
import { selectExcerpts } from "./select";
import type { Evidence } from "./types";
import { absentWords, boundsReached, coverageGaps, wordsOutsideSource } from "./unknowns";

export interface GatherOptions
  extends TaskOptions,
    Partial<Pick<ExploreOptions, "root" | "paths" | "project" | "depth" | "concurrency">> {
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

/** Reads the question, sets the limits and explores. */
export async function findCandidates(options: GatherOptions) {
  const { snapshot, utility, synthesis, paths, concurrency = 4 } = options;
  const lines = (await snapshot.files()).reduce((sum, file) => sum + (isWithin(file.path, paths) ? file.lines : 0), 0);
  const depth = options.depth ?? adaptiveDepth(lines);
  const budget = tokenBudget({ lines, depth, model: synthesis, configured: options.maxInputTokens });
  const question = await readQuestion(snapshot.search, options.question);
  const planner =
    utility && createPlanner(utility, options, options.depth === undefined ? usualUtilityCalls : undefined);
  const exploration = await explore({ ...options, question, planner, depth, breadth: breadthFor(budget), concurrency });
  return { question, exploration, budget, spent: planner?.usage };
}

/** Explores the repository and selects what answers a question. `spent` is what the utility model used. */
export async function gatherEvidence(options: GatherOptions): Promise<{ evidence: Evidence; spent?: ModelUsage }> {
  const { snapshot, synthesis } = options;
  const { question, exploration, budget, spent } = await findCandidates(options);
  const ofSubject = { ...question, words: exploration.subject?.words ?? question.words };
  const nothing = { question: options.question, excerpts: [], links: [], unknowns: absentWords(ofSubject) };
  if (exploration.ranked.length === 0) {
    return { evidence: { ...nothing, files: { matched: 0, read: 0 } }, spent };
  }

  const selection = selectExcerpts(
    exploration.ranked,
    budget,
    synthesis ? await loadTokenCounter() : approximateTokens,
    exploration.subject !== undefined,
  );
  const { excerpts } = selection;
  // In a report on a whole feature, only the first unit stands out.
  const leading = exploration.subject ? excerpts.toSorted((a, b) => b.score - a.score).slice(0, 1) : excerpts;
  const central = await centralSymbols(snapshot.graph, leading, question.text);
  const evidence: Evidence = {
    ...nothing,
    excerpts,
    links: await linksBetween(snapshot.graph, excerpts),
    unknowns: [
      ...nothing.unknowns,
      ...wordsOutsideSource(ofSubject, excerpts),
      ...(await coverageGaps(snapshot.graph, central)),
      ...boundsReached(exploration, selection, budget),
    ],
    files: { matched: exploration.pool.matched.size, read: new Set(excerpts.map(({ path }) => path)).size },
    guide: await findGuide(options, question, exploration, excerpts),
  };
  return { evidence, spent };
}
