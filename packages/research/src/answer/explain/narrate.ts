// Has a model write one sentence for each hop of a path. A sentence is kept only if it passes `narrationProblem`.

import { clip, type TaskOptions } from "@x/common";
import type { GraphView } from "@x/graph";
import { loadTokenCounter, type TextModel } from "@x/providers";
import { fenced } from "../../document/markdown";
import { formatRange, oneLine } from "../../document/spans";
import type { ModelUsage, Removal, Span } from "../../document/types";
import { evidenceCapacity } from "../model/budget";
import { countedWriter, untrustedText } from "../model/writer";
import { failureOf, type ModelFailure } from "../synthesis/draft";
import { parseInline } from "../synthesis/parse-inline";
import { numberedLines } from "../synthesis/parse-reply";
import { narrationProblem } from "./check-narration";
import { type ExcerptedHop, verbOf } from "./steps";

export interface Narration {
  /** The checked sentence of each hop that has one. */
  sentences: Map<ExcerptedHop, Span[]>;
  removed: Removal[];
  usage: ModelUsage;
  error?: ModelFailure;
}

interface NarrateOptions extends TaskOptions {
  model: TextModel;
  graph: Pick<GraphView, "find">;
}

const system = `You explain one chain of calls in a codebase, which static analysis has already found.
${untrustedText}`;

const task = (
  hops: number,
) => `For each hop write one sentence on when and why it happens, as its code shows. Reply with a numbered list, \
one line for each hop, under the hop's number. Name only the two functions of that hop, in back-ticks, and no other \
function. Write no line numbers. Stop after item ${hops}: there are no other hops.`;

function hopPrompt({ hop, excerpt }: ExcerptedHop, at: number, rejection?: Removal): string {
  const wiring = hop.via ? `, wired by ${hop.via}` : "";
  const header = oneLine(
    `Hop ${at + 1}: \`${hop.from.qualifiedName}\` ${verbOf(hop)} \`${hop.to.qualifiedName}\`${wiring}`,
  );
  const code = excerpt.text
    .split("\n")
    .map((line) => clip(line, 200))
    .join("\n");
  return `${header}\n${fenced(code, excerpt.language)}\n${rejection ? `Your last sentence was rejected: it ${rejection.reason}.\n` : ""}\n`;
}

/** The first of the hops that fit the model's context together. */
async function hopsThatFit(steps: readonly ExcerptedHop[], model: TextModel): Promise<ExcerptedHop[]> {
  const countTokens = await loadTokenCounter();
  let room = evidenceCapacity(model);
  return steps.filter((step, at) => {
    room -= countTokens(hopPrompt(step, at));
    return room >= 0;
  });
}

/** One call for all the hops, and one more for those that were rejected or left out. */
export async function narrate(
  steps: readonly ExcerptedHop[],
  { model, graph, signal, onEvent }: NarrateOptions,
): Promise<Narration> {
  const writer = countedWriter(model, undefined, signal);
  const sentences = new Map<ExcerptedHop, Span[]>();
  const rejected = new Map<ExcerptedHop, Removal>();
  const invented: Removal[] = [];
  const askFor = async (asked: readonly ExcerptedHop[]) => {
    if (asked.length === 0) return;
    onEvent?.({ type: "progress", step: "Narrating the path" });
    const prompt = asked.map((step, at) => hopPrompt(step, at, rejected.get(step))).join("") + task(asked.length);
    const lines = numberedLines(await writer.ask({ system, prompt }));
    for (const [number, text] of lines) {
      if (number > steps.length) invented.push({ text, reason: "narrated a hop that the path does not have" });
    }
    for (const [at, step] of asked.entries()) {
      const text = lines.get(at + 1);
      if (!text) continue;
      // Code cites each hop itself, so a place that the model gives is only text, which the check then rejects.
      const pieces = parseInline(text, () => false).map((piece): Span => {
        if (piece.type === "citation") return { type: "code", text: formatRange(piece) };
        return { type: piece.type === "border" ? "text" : piece.type, text: piece.text };
      });
      const reason = await narrationProblem(pieces, step, graph);
      if (reason) rejected.set(step, { text, reason });
      else sentences.set(step, pieces);
    }
  };
  let error: ModelFailure | undefined;
  try {
    await askFor(await hopsThatFit(steps, model));
    await askFor(
      await hopsThatFit(
        steps.filter((step) => !sentences.has(step)),
        model,
      ),
    );
  } catch (cause) {
    signal?.throwIfAborted();
    error = failureOf(cause);
  }
  const removed = [...rejected].filter(([step]) => !sentences.has(step)).map(([, rejection]) => rejection);
  return { sentences, removed: [...removed, ...invented], usage: writer.usage, error };
}
