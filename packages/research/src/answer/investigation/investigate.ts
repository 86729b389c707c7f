/**
 * Research in which the model chooses what it reads.
 *
 * 1. The scout (`scout.ts`) draws a map and lists candidates, with no model.
 * 2. In each round the model sends many requests (`protocol.ts`), and `../reading/` answers them exactly.
 * 3. When it has enough, or the rounds or tokens run out (`allowance.ts`), it writes the answer, once.
 *
 * Each call is a fresh prompt made from the notebook, and not a growing conversation. That is what lets the map and
 * the listings go once they have been used, and it serves a program that keeps no state as well as it serves an API.
 *
 * For "how is an order refunded?", the model sees `checkout.py` on the map and sends `read refund_order`. That code
 * calls `wire`, so it sends `read wire` and `grep refund_was_sent`. Its third reply is the answer.
 */
import { clip, messageOf, notify, type SourceRange, someOf, type TaskOptions } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { loadTokenCounter, type TextModel, type ToolCompletion } from "@x/providers";
import { oneLine, printable } from "../../document/spans";
import type { ModelUsage } from "../../document/types";
import type { Evidence } from "../evidence/types";
import { evidenceCapacity, outputTokensFor } from "../model/budget";
import { noUsage } from "../model/writer";
import { readCode } from "../reading/read";
import { baseName } from "../reading/scope";
import type { WrittenAnswer } from "../synthesis/synthesize";
import { allowanceFor, planRound } from "./allowance";
import { evidenceOf } from "./evidence";
import { openNotebook } from "./notebook";
import { closingLine, systemPrompt } from "./prompts";
import { lookUpTool, parseTurn } from "./protocol";
import { type Candidates, scout } from "./scout";

export interface InvestigateOptions extends TaskOptions {
  snapshot: Snapshot;
  question: string;
  model: TextModel;
  paths?: readonly string[];
  project?: string;
  /** The folder of the codebase, in which git is asked for history. */
  root?: string;
  /** Code that was ranked already, so that the scout need not search. */
  candidates?: Candidates;
  /** The most rounds of reading. */
  depth?: number;
  concurrency?: number;
  /** The most tokens of code in one call. */
  maxInputTokens?: number;
}

/** With no `evidence`, code has to choose what the model reads. `isSurvey` says that the model asked for that. */
export interface Investigation {
  spent: ModelUsage;
  evidence?: Evidence;
  answer?: WrittenAnswer;
  isSurvey?: boolean;
}

/** A smaller context cannot hold the instructions, a map and a few rounds of code. */
const leastContext = 16_000;
const mostPromptTokens = 150_000;
const mostMapTokens = 2400;
const longestQuestion = 8000;
/** In a smaller repository, the rounds can read enough of the whole. */
const surveyLines = 50_000;
/** The notes, the closing line and the headings, which are not counted exactly. */
const framingTokens = 150;

/** Makes the calls and counts them, failed ones too. A back end that refuses tools is asked again in plain text. */
function openCaller({ model, signal }: InvestigateOptions) {
  const spent = { ...noUsage };
  let withTool = model.generateWithTools?.bind(model);
  async function send(cached: string[], prompt: string, mayCall: boolean): Promise<ToolCompletion> {
    signal?.throwIfAborted();
    spent.calls++;
    const request = { system: systemPrompt(Boolean(withTool)), maxOutputTokens: outputTokensFor(model), signal };
    try {
      const reply = withTool
        ? await withTool({ ...request, cached, prompt, tools: [lookUpTool], mayCall })
        : { ...(await model.generate({ ...request, prompt: [...cached, prompt].join("\n\n") })), calls: [] };
      spent.inputTokens += reply.usage.inputTokens;
      spent.outputTokens += reply.usage.outputTokens;
      return reply;
    } catch (error) {
      if (!withTool || spent.calls > 1) throw error;
      withTool = undefined;
      return send(cached, prompt, mayCall);
    }
  }
  return { spent, send, caches: () => Boolean(withTool) };
}

const describe = (ranges: readonly SourceRange[]) =>
  ranges.length > 0
    ? `Reading ${oneLine(someOf([...new Set(ranges.map(({ path }) => baseName(path)))], 4))}`
    : "Reading search results";

/** It throws for no fault of the model's: that is a notice, and a result with no evidence. */
export async function investigate(options: InvestigateOptions): Promise<Investigation> {
  const { snapshot, question, model, paths, depth, signal, onEvent } = options;
  const { spent, send, caches } = openCaller(options);
  if (depth === 0 || model.contextTokens < leastContext || question.length > longestQuestion) return { spent };
  const countTokens = await loadTokenCounter();
  const opening = `Question: ${options.candidates ? printable(question) : oneLine(question)}`;
  const fixedTokens = countTokens(systemPrompt(false) + opening) + framingTokens;
  const room = Math.min(options.maxInputTokens ?? mostPromptTokens, evidenceCapacity(model) - fixedTokens);
  const scouting = await scout({ ...options, mapTokens: Math.min(mostMapTokens, room / 4), countTokens });
  if (!scouting) return { spent };

  function giveUp(cause: string): Investigation {
    const message = `${model.name} could not choose what to read, so code chose for it: ${clip(cause, 400)}`;
    notify(options, { code: "model_could_not_read", message });
    return { spent };
  }
  const allowance = allowanceFor(depth, room);
  const notebook = openNotebook(snapshot, scouting.central);
  let shownOnce = scouting.overview;
  let [roundsDone, sent, unusable, needsReminder] = [0, 0, 0, false];
  onEvent?.({ type: "progress", code: "reading", step: "Choosing what to read" });
  // Every pass returns, uses up a round, or counts an unusable reply, of which the second ends the loop.
  while (true) {
    const code = await notebook.code(caches());
    const codeTokens = countTokens(code.join(""));
    const carried = fixedTokens + codeTokens + countTokens(notebook.memory());
    sent += carried + countTokens(shownOnce);
    const plan = planRound(allowance, { roundsDone, spent: sent, carried, code: codeTokens });
    const isFirst = roundsDone === 0;
    const isSpare = roundsDone >= allowance.plannedRounds;
    const maySurvey = isFirst && scouting.lines >= surveyLines;
    const closing = closingLine({ ...plan, isFirst, isSpare, maySurvey, needsReminder });
    if (plan.rounds === 0 || isSpare) onEvent?.({ type: "progress", code: "writing", step: "Writing" });

    let reply: ToolCompletion;
    try {
      reply = await send(
        [opening, ...code],
        [notebook.memory(), shownOnce, closing].filter(Boolean).join("\n\n"),
        plan.rounds > 0,
      );
    } catch (error) {
      signal?.throwIfAborted();
      return giveUp(messageOf(error));
    }
    const turn = parseTurn(
      reply.text,
      reply.calls.map(({ input }) => input),
    );
    if (turn.type === "survey" && maySurvey) return { spent, isSurvey: true };
    if (turn.type === "nothing") {
      return { spent, evidence: { question, excerpts: [], links: [], unknowns: [], files: { matched: 0, read: 0 } } };
    }
    const shown = notebook.shown();
    if (turn.type === "answer" && shown.length > 0) {
      const { text: markdown, truncated } = reply;
      const evidence = await evidenceOf(snapshot, {
        question,
        markdown,
        held: notebook.held(),
        shown,
        matched: scouting.matched,
      });
      return { spent, evidence, answer: { markdown, truncated, shown } };
    }
    needsReminder = turn.type !== "requests" || plan.rounds === 0;
    if (turn.type !== "requests" || needsReminder) {
      if (++unusable < 2) continue;
      if (reply.truncated) return giveUp("its reply was cut off at its length limit.");
      return giveUp(
        turn.type === "requests"
          ? "it went on asking after the last round."
          : "it sent neither requests nor a cited answer.",
      );
    }

    notebook.note(turn.notes);
    notebook.drop(turn.drops);
    const freed = codeTokens - countTokens((await notebook.code(caches())).join(""));
    const reading = await readCode(snapshot, turn.requests, {
      budget: plan.tokens + freed,
      shown: notebook.held(),
      prefersWhole: true,
      paths,
      root: options.root,
      countTokens,
      signal,
    });
    notebook.add(turn.requests, reading);
    shownOnce = reading.listing && `Listings:\n${reading.listing}`;
    roundsDone++;
    onEvent?.({ type: "progress", code: "reading", step: describe(reading.ranges) });
  }
}
