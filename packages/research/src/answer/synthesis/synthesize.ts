import { clip, mapConcurrently, plural, someOf, type TaskOptions } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { loadTokenCounter, type TextModel } from "@x/providers";
import { formatRange } from "../../document/spans";
import type { ModelUsage, Removal, Section } from "../../document/types";
import type { Evidence } from "../evidence/types";
import { evidenceCapacity, outputTokensFor } from "../model/budget";
import { countedWriter } from "../model/writer";
import { assemble } from "./assemble";
import { clusterSources } from "./clusters";
import { askForStatements, causeOf, draft, filesOf } from "./draft";
import { gatherFacts } from "./facts";
import type { Job } from "./job";
import { reduceRequest } from "./prompts";
import { review } from "./review";
import { numberSources, type Source } from "./sources";
import { referencesOf, type Statement } from "./statement";

export interface SynthesisOptions extends TaskOptions {
  evidence: Evidence;
  snapshot: Pick<Snapshot, "search" | "text" | "files">;
  model: TextModel;
  /** What exploration spent, so that the report shows the whole cost. */
  spent?: ModelUsage;
  /** How many clusters are synthesised at once. 4 by default. */
  concurrency?: number;
  /** The most tokens of evidence in one call. 30,000 by default, and never more than the model's context takes. */
  clusterTokens?: number;
}

export interface Synthesis {
  /** Empty when there is an `error`. */
  sections: Section[];
  unknowns: string[];
  removed: Removal[];
  clusters: number;
  usage: ModelUsage;
  error?: string;
}

const reportWords = 700;
const leastCapacity = 200;
/** The capacity for evidence allows for a question of this many characters. A longer one takes some of its room. */
const framedQuestionLength = 1200;
/** Names and citations make a report dearer than plain prose. */
const tokensPerWord = 2.5;

const citesAnything = (statements: readonly Statement[]) =>
  statements.some((statement) => statement.topic !== "Unknowns" && referencesOf(statement).length > 0);

/** The reduce step. It may cite only what the drafts cite; if it fails, they stand side by side. */
async function reduce(job: Job, drafts: readonly Statement[][], sources: readonly Source[], words: number) {
  const unmerged = (cause: string) => {
    job.gaps.push(`The notes on ${drafts.length} groups of files stand side by side, not merged: ${cause}`);
    return drafts.flat();
  };
  const request = (length: number) => reduceRequest(job.question, drafts, length);
  if (job.countTokens(request(words).prompt) > job.capacity) return unmerged("they do not fit the model's context.");
  job.onEvent?.({ type: "progress", step: "Merging the notes" });
  try {
    const { statements, truncated } = await askForStatements(job, request, words);
    if (truncated) return unmerged("the merged report was cut off at the model's length limit.");
    const cited = new Set(drafts.flat().flatMap(referencesOf));
    const [merged = []] = await review(job, [
      { statements, sources: sources.filter(({ number }) => cited.has(number)) },
    ]);
    return citesAnything(merged) ? merged : unmerged("the merged report kept no citation.");
  } catch (error) {
    job.signal?.throwIfAborted();
    return unmerged(causeOf(error));
  }
}

/** The map step: checked statements for each cluster that gave any with a citation, and why the others gave none. */
async function map(job: Job, clusters: readonly Source[][], words: number, concurrency: number) {
  let done = 0;
  const progress = () => job.onEvent?.({ type: "progress", step: "Writing", done: done++, total: clusters.length });
  progress();
  const written = await mapConcurrently(clusters, concurrency, (cluster) =>
    draft(job, cluster, words).finally(progress),
  );
  const drafts = written.flat();
  const reviewed = await review(job, drafts);
  const lost = drafts
    .filter((_, at) => !citesAnything(reviewed[at] ?? []))
    .map(({ sources, error }) => ({
      sources,
      error: error ?? "Nothing that the model wrote had a citation that held.",
    }));
  return { sound: reviewed.filter(citesAnything), lost };
}

async function openJob({ evidence, snapshot, model, spent, signal, onEvent }: SynthesisOptions): Promise<Job> {
  const { excerpts, links } = evidence;
  const countTokens = await loadTokenCounter();
  const room = evidenceCapacity(model);
  const question = clip(evidence.question, framedQuestionLength + Math.floor(room / 4));
  const paths = (await snapshot.files()).map(({ path }) => path);
  return {
    question,
    links,
    signal,
    onEvent,
    writer: countedWriter(model, spent, signal),
    facts: await gatherFacts({ excerpts, paths, snapshot, signal }),
    isIndexed: (name) => excerpts.some(({ text }) => text.includes(`${name}[`)),
    countTokens,
    capacity: room - countTokens(question.slice(framedQuestionLength)),
    gaps:
      question === evidence.question
        ? []
        : [`The model was shown only the first ${plural(question.length, "character")} of the question.`],
    removed: [],
  };
}

/** Has a model explain the evidence, in one call or by map-reduce. It throws for no fault of the model's. */
export async function synthesize(options: SynthesisOptions): Promise<Synthesis> {
  const { evidence, snapshot, model, concurrency = 4, clusterTokens = 30_000 } = options;
  const job = await openJob(options);
  const outcome = { sections: [], unknowns: [], removed: job.removed, clusters: 0, usage: job.writer.usage };
  const maxTokens = Math.min(clusterTokens, job.capacity);
  const { sources, tooLong } = numberSources(evidence.excerpts, maxTokens, job.countTokens);
  if (job.capacity < leastCapacity || sources.length === 0) {
    return {
      ...outcome,
      error: `Its context of ${model.contextTokens} tokens is too small. Raise context_tokens, or use another model.`,
    };
  }
  if (tooLong.length > 0) job.gaps.push(`Lines too long to show the model: ${someOf(tooLong.map(formatRange), 5)}.`);

  const clusters = await clusterSources(sources, {
    maxTokens,
    vectorsOf: (paths) => snapshot.search.documentVectors(paths),
  });
  const words = Math.floor(Math.min(reportWords, outputTokensFor(model) / tokensPerWord));
  // All the notes have to fit the reduce call together.
  const draftWords = Math.floor(Math.max(60, Math.min(words, job.capacity / tokensPerWord / clusters.length)));
  const { sound, lost } = await map(job, clusters, draftWords, concurrency);
  if (sound.length === 0) return { ...outcome, error: lost[0]?.error };
  for (const { sources, error } of lost) job.gaps.push(`The report leaves out ${filesOf(sources)}. ${error}`);

  const statements = sound.length === 1 ? sound.flat() : await reduce(job, sound, sources, words);
  const { sections, unknowns } = assemble(statements, sources);
  return { ...outcome, sections, unknowns: [...unknowns, ...job.gaps], clusters: sound.length + lost.length };
}
