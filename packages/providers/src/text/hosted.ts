import type { LanguageModel } from "ai";
import { listAt, numberAt, textAt } from "../json";
import { openService, requireSetting, type Service } from "../service/service";
import type { TextModelSettings } from "../settings";
import type { Backend } from "./backend";
import { documentedContext } from "./context";
import { completeWithSdk } from "./sdk";

type Provider = "openai" | "anthropic" | "google" | "openai-compatible";

const DEFAULT_MODELS: Partial<Record<Provider, { utility: string; synthesis: string }>> = {
  openai: { utility: "gpt-5.4-mini", synthesis: "gpt-5.4" },
  anthropic: { utility: "claude-haiku-4-5", synthesis: "claude-sonnet-4-6" },
  google: { utility: "gemini-flash-latest", synthesis: "gemini-pro-latest" },
};

/** These models think before they answer, out of the same budget, so they get more than the caller asked for. */
const REASONS = /(^|\/)(gpt-[5-9](?!.*-chat)|o\d|gemini-(?!2\.0|1))/;
const REASONING_TOKENS = 16_384;
const UNKNOWN_CONTEXT = 8192;

/** A vendor's API, or a server that imitates OpenAI's. */
export async function hostedBackend(provider: Provider, settings: TextModelSettings): Promise<Backend> {
  const { role = "synthesis", reasoning_effort: reasoningEffort } = settings;
  const model = requireSetting(provider, "model", settings.model ?? DEFAULT_MODELS[provider]?.[role]);
  const service = openService(provider, { ...settings, model });
  const imitation = provider === "openai-compatible" || (provider === "openai" && !service.official);
  const reasons = REASONS.test(model);
  const reported = imitation && !settings.context_tokens ? await reportedContext(service) : undefined;
  const options = { openai: { store: false, reasoningEffort }, server: { reasoningEffort } };
  return {
    name: `${provider}/${model}`,
    label: service.label,
    secrets: service.secrets,
    contextTokens: settings.context_tokens ?? reported ?? documentedContext(model) ?? UNKNOWN_CONTEXT,
    async complete(prompt) {
      const maxOutputTokens = prompt.maxOutputTokens + (reasons ? REASONING_TOKENS : 0);
      return completeWithSdk(await loadModel(provider, service), { ...prompt, maxOutputTokens }, options);
    },
  };
}

async function loadModel(provider: Provider, { connection, model, official }: Service): Promise<LanguageModel> {
  if (provider === "anthropic") return (await import("@ai-sdk/anthropic")).createAnthropic(connection)(model);
  if (provider === "google") return (await import("@ai-sdk/google")).createGoogleGenerativeAI(connection)(model);
  if (provider === "openai") {
    const openai = (await import("@ai-sdk/openai")).createOpenAI(connection);
    // Gateways all have chat completions; few have the Responses API.
    return official ? openai.responses(model) : openai.chat(model);
  }
  return (await import("@ai-sdk/openai-compatible")).createOpenAICompatible({ ...connection, name: "server" })(model);
}

/** llama.cpp gives its context size under `/props`; vLLM, OpenRouter and others in their list of models. */
async function reportedContext(service: Service): Promise<number | undefined> {
  const [props, list] = await Promise.all([
    service.probe(`${service.base.replace(/\/v1$/, "")}/props`),
    service.probe(`${service.base}/models`),
  ]);
  const entry = listAt(list, "data").find((item) => textAt(item, "id") === service.model);
  const listed = ["max_model_len", "context_length", "context_window"].map((field) => numberAt(entry, field));
  return [numberAt(props, "default_generation_settings", "n_ctx"), ...listed].find(Boolean);
}
