import type { generateText, LanguageModel, ModelMessage } from "ai";
import type { Prompt, ToolPrompt } from "../types";
import type { Reply } from "./backend";

type ProviderOptions = Parameters<typeof generateText>[0]["providerOptions"];

/** Anthropic caches up to a marked part. OpenAI and Google cache a repeated start without being asked. */
const cacheMark = { anthropic: { cacheControl: { type: "ephemeral" } } };

function messageOf(cached: readonly string[], prompt: string): ModelMessage {
  const content = [...cached, prompt].map((text, at) => ({
    type: "text" as const,
    text,
    providerOptions: at === cached.length - 1 ? cacheMark : undefined,
  }));
  return { role: "user", content };
}

/** One attempt through the AI SDK. */
export async function completeWithSdk(
  model: LanguageModel,
  { system, prompt, maxOutputTokens, signal, tools, mayCall, cached = [] }: Required<Prompt> & Partial<ToolPrompt>,
  providerOptions?: ProviderOptions,
): Promise<Reply> {
  const { generateText, jsonSchema } = await import("ai");
  const { text, finishReason, usage, toolCalls } = await generateText({
    model,
    system: system || undefined,
    prompt: cached.length > 0 ? [messageOf(cached, prompt)] : prompt,
    ...(tools && {
      tools: Object.fromEntries(
        tools.map(({ name, description, inputSchema }) => [
          name,
          { description, inputSchema: jsonSchema(inputSchema) },
        ]),
      ),
      toolChoice: mayCall ? "auto" : "none",
    }),
    maxOutputTokens,
    providerOptions,
    abortSignal: signal,
    maxRetries: 0,
  });
  if (finishReason === "content-filter") throw new Error("its content filter stopped the answer");
  if (finishReason === "error") throw new Error("it stopped with an error part of the way through");
  const { inputTokens, outputTokens } = usage;
  const calls = toolCalls.map(({ toolName, input }) => ({ name: toolName, input }));
  return { text, truncated: finishReason === "length", inputTokens, outputTokens, calls };
}
