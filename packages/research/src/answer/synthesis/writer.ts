import type { TextModel } from "@x/providers";
import type { ModelUsage } from "../../document/types";
import { outputTokensFor } from "./budget";
import type { Request } from "./prompts";

/** A model whose calls are counted. */
export interface Writer {
  ask(request: Request): Promise<{ text: string; truncated: boolean }>;
  readonly usage: ModelUsage;
}

export const noUsage: Readonly<ModelUsage> = { calls: 0, inputTokens: 0, outputTokens: 0 };

/** A call that fails counts too. */
export function countedWriter(model: TextModel, spent: ModelUsage = noUsage, signal?: AbortSignal): Writer {
  const usage = { ...spent };
  return {
    usage,
    async ask(request) {
      signal?.throwIfAborted();
      usage.calls++;
      const reply = await model.generate({ ...request, maxOutputTokens: outputTokensFor(model), signal });
      usage.inputTokens += reply.usage.inputTokens;
      usage.outputTokens += reply.usage.outputTokens;
      return reply;
    },
  };
}
