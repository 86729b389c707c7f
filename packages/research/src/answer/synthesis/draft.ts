import { CairnError, type ErrorCode, messageOf, someOf } from "@x/common";
import type { Request } from "../model/writer";
import type { Job } from "./job";
import { parseReply } from "./parse-reply";
import { draftRequest } from "./prompts";
import type { Source } from "./sources";
import type { Statement } from "./statement";

/** Why a model gave no answer: a sentence for a report, and a code for a program. */
export interface ModelFailure {
  message: string;
  code: ErrorCode;
}

/** What a model wrote about some sources, or why it wrote nothing. */
export interface Draft {
  sources: readonly Source[];
  statements: Statement[];
  error?: ModelFailure;
}

/** How many times a cluster is halved when the model says that it is too large. */
const mostHalvings = 2;

export const filesOf = (sources: readonly Source[]): string =>
  someOf([...new Set(sources.map(({ excerpt }) => excerpt.path))], 5);

/** An error's message as one sentence of a report. */
export const causeOf = (error: unknown): string => `${messageOf(error).trim().replace(/\.$/, "")}.`;

export const failureOf = (error: unknown): ModelFailure => ({
  message: causeOf(error),
  code: error instanceof CairnError ? error.code : "provider_failed",
});

/** Asks once more, for half the length, if the reply is cut off or is not prose. */
export async function askForStatements(job: Job, request: (words: number) => Request, words: number) {
  const attempt = async (length: number) => {
    const { text, truncated } = await job.writer.ask(request(length));
    // The last statement of a cut-off reply may be half of one.
    return { statements: parseReply(text, job.isFile).slice(0, truncated ? -1 : undefined), truncated };
  };
  const first = await attempt(words);
  if (!first.truncated && first.statements.length > 0) return first;
  const second = await attempt(Math.ceil(words / 2)).catch((error: unknown) => {
    if (job.signal?.aborted || first.statements.length === 0) throw error;
    return first;
  });
  const best = second.statements.length > 0 ? second : first;
  if (best.statements.length > 0) return best;
  const fault = best.truncated ? "was cut off before its first sentence" : "was empty or was not Markdown";
  throw new CairnError("provider_failed", `The model's reply ${fault}, twice.`);
}

/** The map step. */
export async function draft(job: Job, sources: readonly Source[], words: number, halvings = 0): Promise<Draft[]> {
  try {
    const request = (length: number) => draftRequest(job.question, sources, job.links, length);
    const { statements, truncated } = await askForStatements(job, request, words);
    if (truncated) job.gaps.push(`The model's account of ${filesOf(sources)} was cut off at its length limit.`);
    return [{ sources, statements }];
  } catch (error) {
    job.signal?.throwIfAborted();
    const tooLarge = error instanceof CairnError && error.code === "provider_rejected_input";
    if (!tooLarge || sources.length < 2 || halvings >= mostHalvings)
      return [{ sources, statements: [], error: failureOf(error) }];
    const middle = Math.ceil(sources.length / 2);
    const first = await draft(job, sources.slice(0, middle), words, halvings + 1);
    return [...first, ...(await draft(job, sources.slice(middle), words, halvings + 1))];
  }
}
