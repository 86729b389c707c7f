import { messageOf, type TaskOptions } from "@x/common";
import { createEmbedder } from "./embedders";
import { createReranker } from "./rerankers";
import type { EmbeddingSettings, RerankSettings, TextModelSettings } from "./settings";
import { createTextModel } from "./text-models";
import type { Check } from "./types";

const CHECK_SECONDS = 90;
/** Enough for a model that cannot keep to one word. */
const CHECK_TOKENS = 256;

async function check(signal: AbortSignal | undefined, run: () => Promise<string>): Promise<Check> {
  try {
    return { ok: true, message: await run() };
  } catch (error) {
    signal?.throwIfAborted();
    return { ok: false, message: messageOf(error) };
  }
}

/** Embeds one short text, downloading the model if need be. Throws only when cancelled. */
export function checkEmbedder(settings: EmbeddingSettings = {}, { signal, onEvent }: TaskOptions = {}): Promise<Check> {
  return check(signal, async () => {
    // A notice would only repeat the result.
    const onProgress: typeof onEvent = (event) => event.type === "progress" && onEvent?.(event);
    const embedder = await createEmbedder(settings, { signal, onEvent: onProgress, retry: true });
    const [vector] = await embedder.embed(["read a file"], { kind: "query", signal });
    const where = embedder.local ? "text stays on this machine" : "text leaves this machine";
    return `${embedder.id} gives ${vector?.length} dimensions; ${where}.`;
  });
}

/** Ranks two short texts, of which one is plainly the answer. Throws only when cancelled. */
export function checkReranker(settings: RerankSettings, options: TaskOptions = {}): Promise<Check> {
  return check(options.signal, async () => {
    const reranker = await createReranker(settings, { ...options, retry: true });
    const documents = ["Bananas are yellow.", "To read a file, open it and call read."];
    const [unrelated = 0, related = 0] = await reranker.rerank("How do I read a file?", documents, options);
    if (related > unrelated) return `${settings.provider} ranks a sample correctly.`;
    throw new Error(`${settings.provider} answers, but ranks a sample wrongly. Check that "model" is a reranker.`);
  });
}

/** Sends one tiny prompt, with no retries. Throws only when cancelled. */
export function checkTextModel(settings: TextModelSettings, { signal }: TaskOptions = {}): Promise<Check> {
  return check(signal, async () => {
    const model = await createTextModel({ ...settings, timeout: settings.timeout ?? CHECK_SECONDS, max_retries: 0 });
    const request = { system: "Be brief.", prompt: "Reply with the word OK.", maxOutputTokens: CHECK_TOKENS, signal };
    if ((await model.generate(request)).truncated) {
      throw new Error(
        `${model.name} was cut off at its length limit when asked for one word. If it thinks before it answers, lower "reasoning_effort" or raise "context_tokens". Otherwise choose another model.`,
      );
    }
    return `${model.name} answers, with a context of ${model.contextTokens} tokens.`;
  });
}
