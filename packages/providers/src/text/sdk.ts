import type { generateText, LanguageModel } from "ai";
import type { Prompt } from "../types";
import type { Reply } from "./backend";

type ProviderOptions = Parameters<typeof generateText>[0]["providerOptions"];

/** One attempt through the AI SDK. */
export async function completeWithSdk(
  model: LanguageModel,
  { system, prompt, maxOutputTokens, signal }: Required<Prompt>,
  providerOptions?: ProviderOptions,
): Promise<Reply> {
  const { generateText } = await import("ai");
  const { text, finishReason, usage } = await generateText({
    model,
    system: system || undefined,
    prompt,
    maxOutputTokens,
    providerOptions,
    abortSignal: signal,
    maxRetries: 0,
  });
  if (finishReason === "content-filter") throw new Error("its content filter stopped the answer");
  if (finishReason === "error") throw new Error("it stopped with an error part of the way through");
  const { inputTokens, outputTokens } = usage;
  return { text, truncated: finishReason === "length", inputTokens, outputTokens };
}
