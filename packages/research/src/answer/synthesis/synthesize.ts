/*
 * From a model's Markdown to checked sections. The Markdown is either handed in, by the rounds of look-ups, or
 * written here from the evidence: in one call if that fits the model's context, and otherwise as notes on each cluster
 * of files, which one more call merges. Either way the same steps follow: parse it into statements, check them by
 * code, have a model check their meaning, and assemble those that are left.
 */
import { clip, type ErrorCode, mapConcurrently, plural, someOf, type TaskOptions } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { loadTokenCounter, type TextModel } from "@x/providers";
import { formatRange } from "../../document/spans";
import type { Checks, ModelUsage, Removal, Section, SourceRange } from "../../document/types";
import type { Evidence, Excerpt } from "../evidence/types";
import { evidenceCapacity, outputTokensFor } from "../model/budget";
import { countedWriter } from "../model/writer";
import { assemble } from "./assemble";
import { clusterSources } from "./clusters";
import { askForStatements, causeOf, type Draft, draft, failureOf, filesOf, type ModelFailure } from "./draft";
import { type FactOptions, gatherFacts } from "./facts";
import { answerWords } from "./instructions";
import type { Job } from "./job";
import { parseReply } from "./parse-reply";
import { reduceRequest } from "./prompts";
import { checkByCode, checkMeaning, keepSound } from "./review";
import { openShown } from "./shown";
import { numberSources } from "./sources";
import { citationsOf, type Statement } from "./statement";

/** An answer that a model has already written, by `writingInstructions`. */
export interface WrittenAnswer {
  markdown: string;
  /** Whether the reply was cut off at the model's length limit. */
  truncated?: boolean;
  /** Every range of lines that the model was shown. It may cite nothing else. */
  shown: readonly SourceRange[];
}

export interface SynthesisOptions extends TaskOptions {
  evidence: Evidence;
  snapshot: Pick<Snapshot, "search" | "text" | "lines" | "files"> & FactOptions["snapshot"];
  model: TextModel;
  /** Checks each statement against its cited lines. `model` does so by default. */
  utility?: TextModel;
  /** With this, nothing more is written: the answer is only checked. */
  answer?: WrittenAnswer;
  /** What exploration spent, so that the report shows the whole cost. */
  spent?: ModelUsage;
  /** How many clusters are synthesised at once. 4 by default. */
  concurrency?: number;
  /** The most tokens of evidence in one call. By default, and at most, what the model's context takes. */
  clusterTokens?: number;
}

export interface Synthesis {
  /** Empty when there is an `error`. */
  sections: Section[];
  /** What the model could not determine about the code. */
  unknowns: string[];
  /** What went wrong in the run, each as a sentence. */
  gaps: string[];
  removed: Removal[];
  checks?: Checks;
  clusters: number;
  usage: ModelUsage;
  error?: string;
  errorCode?: ErrorCode;
}

/** An answer that is yet to be checked, with the lines that it may cite; or why there is none. */
type Unchecked = { statements: Statement[]; shown: readonly SourceRange[]; clusters: number } | { error: ModelFailure };

const leastCapacity = 200;
/** The capacity for evidence allows for a question of this many characters. A longer one takes some of its room. */
const framedQuestionLength = 1200;
/** Names and citations make a report dearer than plain prose. */
const tokensPerWord = 3;
const nothingHeld: ModelFailure = {
  code: "provider_failed",
  message: "Nothing that the model wrote had a citation that held.",
};

const citesAnything = (statements: readonly Statement[]) => statements.flatMap(citationsOf).length > 0;
const rangesOf = ({ sources }: Draft) => sources.map(({ excerpt }) => excerpt);

/** The reduce step. If it fails, the notes stand side by side. */
async function reduce(job: Job, notes: readonly Statement[][], words: number): Promise<Statement[]> {
  const unmerged = (cause: string) => {
    job.gaps.push(`The notes on ${notes.length} groups of files stand side by side, not merged: ${cause}`);
    return notes.flat();
  };
  const request = (length: number) => reduceRequest(job.question, notes, length);
  if (job.countTokens(request(words).prompt) > job.capacity) return unmerged("they do not fit the model's context.");
  job.onEvent?.({ type: "progress", step: "Merging the notes" });
  try {
    const { statements, truncated } = await askForStatements(job, request, words);
    if (truncated) return unmerged("the merged report was cut off at the model's length limit.");
    return citesAnything(statements) ? statements : unmerged("the merged report kept no citation.");
  } catch (error) {
    job.signal?.throwIfAborted();
    return unmerged(causeOf(error));
  }
}

/** Merges several drafts. Code checks each first, and the merged answer may cite only what passed. */
async function merge(
  job: Job,
  drafts: readonly Draft[],
  words: number,
  { snapshot }: SynthesisOptions,
): Promise<Unchecked> {
  const notes: Statement[][] = [];
  for (const each of drafts) {
    const entries = await checkByCode(job, each.statements, await openShown(rangesOf(each), snapshot));
    // A doubt is left for the checks of the merged answer to settle.
    for (const entry of entries) entry.doubt = undefined;
    const { statements } = keepSound(job, entries);
    if (citesAnything(statements)) notes.push(statements);
    else job.gaps.push(`The report leaves out ${filesOf(each.sources)}. ${(each.error ?? nothingHeld).message}`);
  }
  if (notes.length === 0) return { error: drafts[0]?.error ?? nothingHeld };
  const statements = notes.length === 1 ? notes.flat() : await reduce(job, notes, words);
  return { statements, shown: notes.flat().flatMap(citationsOf), clusters: drafts.length };
}

async function writeFromEvidence(job: Job, options: SynthesisOptions): Promise<Unchecked> {
  const { evidence, snapshot, model, concurrency = 4, clusterTokens = job.capacity } = options;
  const maxTokens = Math.min(clusterTokens, job.capacity);
  const { sources, tooLong } = numberSources(evidence.excerpts, maxTokens, job.countTokens);
  if (job.capacity < leastCapacity || sources.length === 0)
    return {
      error: {
        code: "invalid_config",
        message: `Its context of ${model.contextTokens} tokens is too small. Raise context_tokens, or use another model.`,
      },
    };
  if (job.question !== evidence.question)
    job.gaps.push(`The model was shown only the first ${plural(job.question.length, "character")} of the question.`);
  if (tooLong.length > 0) job.gaps.push(`Lines too long to show the model: ${someOf(tooLong.map(formatRange), 5)}.`);

  const clusters = await clusterSources(sources, {
    maxTokens,
    vectorsOf: (paths) => snapshot.search.documentVectors(paths),
  });
  const words = Math.floor(Math.min(answerWords, outputTokensFor(model) / tokensPerWord));
  // All the notes have to fit the reduce call together.
  const draftWords = Math.floor(Math.max(60, Math.min(words, job.capacity / tokensPerWord / clusters.length)));
  let done = 0;
  const progress = () => job.onEvent?.({ type: "progress", step: "Writing", done: done++, total: clusters.length });
  progress();
  const written = await mapConcurrently(clusters, concurrency, (cluster) =>
    draft(job, cluster, draftWords).finally(progress),
  );
  const [only, another] = written.flat();
  if (!only || another) return merge(job, written.flat(), words, options);
  return only.error ? { error: only.error } : { statements: only.statements, shown: rangesOf(only), clusters: 1 };
}

function readAnswer(job: Job, { markdown, truncated, shown }: WrittenAnswer): Unchecked {
  if (truncated) job.gaps.push("The answer was cut off at the model's length limit.");
  try {
    // The last statement of a cut-off reply may be half of one.
    return { statements: parseReply(markdown, job.isFile).slice(0, truncated ? -1 : undefined), shown, clusters: 1 };
  } catch (error) {
    return { error: failureOf(error) };
  }
}

async function openJob(options: SynthesisOptions, excerpts: readonly Excerpt[]): Promise<Job> {
  const { evidence, snapshot, model, spent, signal, onEvent } = options;
  const countTokens = await loadTokenCounter();
  const room = evidenceCapacity(model);
  const question = clip(evidence.question, framedQuestionLength + Math.floor(room / 4));
  const paths = (await snapshot.files()).map(({ path }) => path);
  return {
    question,
    links: evidence.links,
    signal,
    onEvent,
    writer: countedWriter(model, spent, signal),
    facts: await gatherFacts({ excerpts, paths, snapshot, signal }),
    isFile: (written) => paths.some((path) => path === written || path.endsWith(`/${written}`)),
    countTokens,
    capacity: room - countTokens(question.slice(framedQuestionLength)),
    gaps: [],
    removed: [],
  };
}

/** Gives a model's answer as checked sections. It throws for no fault of a model's. */
export async function synthesize(options: SynthesisOptions): Promise<Synthesis> {
  const { evidence, snapshot, model, utility = model, answer, signal } = options;
  const answerShown = answer && (await openShown(answer.shown, snapshot));
  const job = await openJob(options, answerShown?.excerpts ?? evidence.excerpts);
  const { gaps, removed } = job;
  const failed = ({ message, code }: ModelFailure, usage: ModelUsage): Synthesis => ({
    sections: [],
    unknowns: [],
    gaps,
    removed,
    clusters: 0,
    usage,
    error: message,
    errorCode: code,
  });

  const written = answer ? readAnswer(job, answer) : await writeFromEvidence(job, options);
  if ("error" in written) return failed(written.error, job.writer.usage);
  const shown = answerShown ?? (await openShown(written.shown, snapshot));
  const entries = await checkByCode(job, written.statements, shown);
  const writer = countedWriter(utility, job.writer.usage, signal);
  if (citesAnything(entries.map(({ statement }) => statement)))
    await checkMeaning(job, entries, shown, { name: utility.name, writer, capacity: evidenceCapacity(utility) });
  const { statements, counts } = keepSound(job, entries);
  if (!citesAnything(statements)) return failed(nothingHeld, writer.usage);
  const checks = { model: utility.name, ...counts };
  return { ...assemble(statements, shown), gaps, removed, checks, clusters: written.clusters, usage: writer.usage };
}
