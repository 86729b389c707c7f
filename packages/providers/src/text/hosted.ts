import type { LanguageModel } from "ai";
import { listAt, numberAt, textAt } from "../json";
import { openService, requireSetting, type Service } from "../service/service";
import type { TextModelSettings } from "../settings";
import type { Backend } from "./backend";
import { documentedContext, isContextSize } from "./context";
import { withCorrections } from "./corrections";
import { completeWithSdk } from "./sdk";
import { withRoomToThink } from "./thinking";

type Provider = "openai" | "anthropic" | "google" | "openai-compatible";

const DEFAULT_MODELS: Partial<Record<Provider, { utility: string; synthesis: string }>> = {
  openai: { utility: "gpt-6-luna", synthesis: "gpt-6.1-sol" },
  anthropic: { utility: "claude-haiku-5-5", synthesis: "claude-sonnet-5-5" },
  google: { utility: "gemini-flash-latest", synthesis: "gemini-pro-latest" },
};

const UNKNOWN_CONTEXT = 8192;

/** A vendor's API, or a server that imitates OpenAI's. */
export async function hostedBackend(provider: Provider, settings: TextModelSettings): Promise<Backend> {
  const { role = "synthesis", reasoning_effort: reasoningEffort } = settings;
  const model = requireSetting(provider, "model", settings.model ?? DEFAULT_MODELS[provider]?.[role]);
  const service = openService(provider, { ...settings, model });
  const imitation = provider === "openai-compatible" || (provider === "openai" && !service.official);
  const reported = imitation && !settings.context_tokens ? await reportedContext(service) : undefined;
  // Only OpenAI's Responses API stores requests by default, and some gateways refuse the parameter.
  const options = {
    openai: { store: service.official ? false : undefined, reasoningEffort },
    server: { reasoningEffort },
  };
  const connection = { ...service.connection, fetch: withCorrections(service.connection.fetch) };
  return withRoomToThink({
    name: `${provider}/${model}`,
    label: service.label,
    secrets: service.secrets,
    // A server that imitates OpenAI may ignore tools without saying so.
    hasTools: !imitation,
    contextTokens: settings.context_tokens ?? reported ?? documentedContext(model) ?? UNKNOWN_CONTEXT,
    complete: async (prompt) => completeWithSdk(await loadModel(provider, { ...service, connection }), prompt, options),
  });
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
  return [numberAt(props, "default_generation_settings", "n_ctx"), ...listed].find(isContextSize);
}
