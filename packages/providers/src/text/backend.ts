import { attempt } from "../service/attempts";
import { type CallTarget, failure } from "../service/failures";
import { loadTokenCounter } from "../tokens";
import type { Completion, Prompt, TextModel, ToolCompletion, ToolPrompt, Usage } from "../types";

export interface Reply extends Partial<Usage> {
  text: string;
  truncated?: boolean;
  calls?: ToolCompletion["calls"];
}

/** One way to reach a language model: a single attempt, which stops when its signal fires. */
export interface Backend extends CallTarget {
  name: string;
  contextTokens: number;
  /** Whether `complete` takes tools. */
  hasTools?: boolean;
  complete(prompt: Required<Prompt> & Partial<ToolPrompt>): Promise<Reply>;
}

/** Adds what all back ends share: a time limit, retries, and usage figures when the back end has none. */
export function toTextModel(backend: Backend, { seconds = 600, retries = 2 }): TextModel {
  async function complete(request: Prompt & Partial<ToolPrompt>): Promise<Completion & Pick<Reply, "calls">> {
    const reply = await attempt(backend, { seconds, retries, signal: request.signal }, async (signal) =>
      withoutThinking(backend, await backend.complete({ ...request, signal })),
    );
    const count = async (text: string) => (await loadTokenCounter())(text);
    return {
      text: reply.text,
      truncated: reply.truncated ?? false,
      usage: {
        inputTokens: reply.inputTokens || (await count(asOneText(request))),
        outputTokens: reply.outputTokens || (await count(reply.text)),
      },
      ...(request.tools && { calls: reply.calls }),
    };
  }
  async function generateWithTools(request: ToolPrompt): Promise<ToolCompletion> {
    const { calls = [], ...completion } = await complete(request);
    return { ...completion, calls };
  }
  const { name, contextTokens, hasTools } = backend;
  return { name, contextTokens, generate: complete, ...(hasTools && { generateWithTools }) };
}

/**
 * Removes the `<think>` block with which local reasoning models begin, so that no caller has to. A model may spend its
 * whole budget on that block, and then its reply counts as truncated and not as empty.
 */
function withoutThinking(target: CallTarget, reply: Reply): Reply {
  const text = reply.text.replace(/^\s*<think>.*?(<\/think>|$)/s, "").trim();
  if (text || reply.truncated || reply.calls?.length) return { ...reply, text };
  throw failure(target, {
    problem: "gave an empty answer",
    advice: "Try again, or change the model.",
    transient: true,
  });
}

/** For back ends that have no place for a system prompt. */
export const asOneText = ({ system, cached = [], prompt }: Prompt & Partial<ToolPrompt>): string =>
  [system, ...cached, prompt].filter(Boolean).join("\n\n");
