/**
 * Evidence for a bug report. A question is a few chosen words, and one that the repository lacks matters. A report is
 * mostly words that it lacks: addresses, logs, and the names in the reporter's own program. So a report has its own way
 * in, which only asks what is present: `parse.ts` takes it apart, `suspects.ts` ranks the code, and this file selects.
 */
import { formatCount } from "@x/common";
import type { Section } from "../../document/types";
import { approximateTokens, leastTokens } from "../evidence/budget";
import { excerptAsSent } from "../evidence/excerpt";
import { linksBetween } from "../evidence/links";
import type { Evidence, Excerpt } from "../evidence/types";
import { condense } from "./condense";
import { mostFrames } from "./locate";
import type { BugReport } from "./parse";
import { messageSection, suspectSections, traceSection } from "./sections";
import { type Measurement, measureSuspects, rankSuspects, type Suspect, type SuspectOptions } from "./suspects";

export interface Diagnosis {
  /** Its `question` is the report, condensed. */
  evidence: Evidence;
  /** The sections that go before all others. */
  opening: Section[];
  /** The evidence as it is shown with no model. Undefined when there is none. */
  evidenceSections?: Section[];
  candidates: { ranked: Suspect[]; matched: ReadonlySet<string> };
  /** How many lines of the report the condensed one lacks. */
  leftOut: number;
}

const most = { files: 12, chunksOfFile: 8, excerpts: 40 };
/** Each further chunk of a file loses this much, so that one file does not crowd out the next. */
const penaltyInFile = 0.1;
/** A chunk that scores less than this share of the best is not evidence. */
const leastShare = 0.3;

/** The best chunks that fit the budget. Files first appear in the order of their rank. */
function selectSuspects(suspects: readonly Suspect[], budget: number): Excerpt[] {
  const queue = suspects
    .slice(0, most.files)
    .flatMap(({ chunks }) =>
      chunks
        .slice(0, most.chunksOfFile)
        .map(({ chunk, score }, rank) => ({ chunk, score: score - rank * penaltyInFile })),
    )
    .sort((a, b) => b.score - a.score)
    .filter(({ score }, rank, [best]) => rank === 0 || score >= leastShare * (best?.score ?? 0));
  const excerpts: Excerpt[] = [];
  let left = budget;
  for (const { chunk, score } of queue) {
    const { path, startLine, endLine, language, text, symbol, scope, kind, signature, doc } = chunk;
    const relative = Math.exp(score - (queue[0]?.score ?? 0));
    const excerpt = { path, startLine, endLine, language, text, symbol, scope, kind, signature, doc, score: relative };
    left -= approximateTokens(excerptAsSent(excerpt));
    if (excerpts.length >= most.excerpts || (left < 0 && excerpts.length > 0)) break;
    excerpts.push(excerpt);
  }
  return excerpts;
}

function unknownsOf({ frames, distinctFrames, messages }: Measurement): string[] {
  const unknowns: string[] = [];
  if (frames.length === 0 && messages.length === 0) {
    const lacking =
      distinctFrames > 0 ? "No frame of the trace is in the indexed files" : "The report has no stack trace";
    unknowns.push(
      `${lacking}, and none of its messages was found in them. The code was chosen by its words and names alone.`,
    );
  }
  if (frames.some(({ printedLine, precision }) => printedLine !== undefined || precision === "file")) {
    unknowns.push("The trace comes from another version of the code, so the fault may have moved or been fixed.");
  }
  if (distinctFrames > mostFrames)
    unknowns.push(`Only ${mostFrames} of ${formatCount(distinctFrames)} distinct frames were looked up.`);
  return unknowns;
}

export async function diagnose(
  report: BugReport,
  options: SuspectOptions & { maxInputTokens?: number },
): Promise<Diagnosis> {
  const { snapshot, maxInputTokens = leastTokens, onEvent } = options;
  onEvent?.({ type: "progress", step: "Searching" });
  const measurement = await measureSuspects(report, options);
  const { frames, messages, matched, words } = measurement;
  const suspects = rankSuspects(measurement.files);
  const excerpts = selectSuspects(suspects, maxInputTokens);
  const { text: question, leftOut } = condense(report, frames);
  const evidence: Evidence = {
    question,
    excerpts,
    links: await linksBetween(snapshot.graph, excerpts),
    unknowns: unknownsOf(measurement),
    files: { matched: matched.size, read: new Set(excerpts.map(({ path }) => path)).size },
  };
  return {
    evidence,
    opening: [await traceSection(snapshot, frames), messageSection(messages)],
    evidenceSections: excerpts.length > 0 ? suspectSections(excerpts, [...frames, ...messages], words) : undefined,
    candidates: { ranked: suspects, matched },
    leftOut,
  };
}
