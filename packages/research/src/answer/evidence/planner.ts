import { messageOf, notify, type TaskOptions } from "@x/common";
import type { TextModel } from "@x/providers";
import type { StoredChunk } from "@x/search";
import { fenced } from "../../document/markdown";
import { clip, oneLine } from "../../document/spans";
import type { ModelUsage } from "../../document/types";
import { countedWriter, untrustedText } from "../model/writer";

/** Has the utility model write queries. After one failure it writes none, and exploration goes on by code. */
export interface Planner {
  expand(question: string): Promise<string[]>;
  /** `asked` is the chain of questions that led here, from the original down. */
  followUp(asked: readonly string[], found: readonly StoredChunk[]): Promise<string[]>;
  readonly usage: ModelUsage;
}

const queriesPerCall = 3;
const longestQuery = 200;
const shownChunks = 8;
const shownCharacters = 600;
/** Room for a reasoning model to think before its three lines. */
const outputTokens = 2000;

const system = `You plan searches of a codebase. ${untrustedText}
Answer with at most ${queriesPerCall} lines, one search on each, and nothing else.`;

/** Small models number their lines, quote them, introduce them, or send JSON after all. */
export function parseQueries(reply: string, asked: readonly string[]): string[] {
  const keyOf = (query: string) => query.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const seen = new Set(["", ...asked.map(keyOf)]);
  return reply
    .split(/\n|",\s*"/)
    .filter((line) => !/^\s*(```|#)|:\W*$/.test(line) && line.length <= longestQuery)
    .map((line) => oneLine(line).replace(/^[\s\-*•["'`]*(\d+[.)]\s)?[\s*"'`]*|[\s*"'`,\]]*$/g, ""))
    .filter((query) => !seen.has(keyOf(query)) && seen.add(keyOf(query)))
    .slice(0, queriesPerCall);
}

const expansionPrompt = (question: string) => `Question: ${question}

Write ${queriesPerCall} different searches that would find the code that answers it. \
Use the words and identifiers that the code itself is likely to use.`;

function followUpPrompt(asked: readonly string[], found: readonly StoredChunk[], characters: number): string {
  const shown = found.slice(0, shownChunks);
  const length = Math.min(shownCharacters, Math.floor(characters / (shown.length || 1)));
  const code = shown.map(({ path, text }) => `${path}\n${clip(text, length)}`).join("\n\n");
  return `Asked so far, the original question first:
${asked.map((question) => `- ${oneLine(question)}`).join("\n")}

Found for the last of them:
${fenced(code, "")}

Write up to ${queriesPerCall} short follow-up questions about code that is still missing for the original question. \
Name the functions or types to look for. Repeat nothing that was asked.`;
}

export function createPlanner(model: TextModel, { signal, onEvent }: TaskOptions, mostCalls = Infinity): Planner {
  // The context is understated because the limit on output tokens is a fifth of it.
  const limited: TextModel = {
    name: model.name,
    contextTokens: Math.min(model.contextTokens, 5 * outputTokens),
    generate: (prompt) => model.generate(prompt),
  };
  const writer = countedWriter(limited, undefined, signal);
  let hasFailed = false;

  async function ask(prompt: string, asked: readonly string[]): Promise<string[]> {
    if (hasFailed || writer.usage.calls >= mostCalls) return [];
    try {
      const { text, truncated } = await writer.ask({ system, prompt });
      const queries = parseQueries(text, asked);
      if (truncated && queries.length === 0) throw new Error("It was cut off at its length limit before any search.");
      return queries;
    } catch (error) {
      signal?.throwIfAborted();
      const message = `The utility model ${model.name} failed, so symbols and edges alone led the search. ${clip(messageOf(error), 400)}`;
      if (!hasFailed) notify({ onEvent }, { code: "utility_model_failed", message });
      hasFailed = true;
      return [];
    }
  }
  return {
    usage: writer.usage,
    expand: (question) => ask(expansionPrompt(question), [question]),
    // One character of code for each token of the context fills about a third of the context.
    followUp: (asked, found) => ask(followUpPrompt(asked, found, model.contextTokens), asked),
  };
}
