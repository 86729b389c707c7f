import { checkArgument } from "@x/common";
import type { LanguageModel } from "ai";
import { type TextModelSettings, textModelProviders } from "./settings";
import { type Backend, toTextModel } from "./text/backend";
import { documentedContext } from "./text/context";
import { completeWithSdk } from "./text/sdk";
import { withRoomToThink } from "./text/thinking";
import { keepWarningsOffStdout } from "./text/warnings";
import type { TextModel } from "./types";
import { validateSettings } from "./validate";

/** Makes the language model of one role. It may ask a server for its context size, but sends no prompt. */
export async function createTextModel(settings: TextModelSettings): Promise<TextModel> {
  validateSettings(settings, textModelProviders);
  return toTextModel(await loadBackend(settings), { seconds: settings.timeout, retries: settings.max_retries });
}

async function loadBackend(settings: TextModelSettings): Promise<Backend> {
  switch (settings.provider) {
    case "claude-code-cli":
      return (await import("./text/claude-code")).claudeCodeBackend(settings);
    case "codex-cli":
      return (await import("./text/codex")).codexBackend(settings);
    case "command":
      return (await import("./text/command")).commandBackend(settings);
    case "ollama":
      return (await import("./text/ollama")).ollamaBackend(settings);
    default:
      keepWarningsOffStdout();
      return (await import("./text/hosted")).hostedBackend(settings.provider, settings);
  }
}

/** Options for a host application's own model. */
export interface LanguageModelOptions {
  /** Input and output together. By default, what the vendor documents for a well-known model, and otherwise 32,768. */
  contextTokens?: number;
  /** Seconds allowed for one attempt. Defaults to 600. */
  timeoutSeconds?: number;
  /** Further attempts after a failure that may pass. Defaults to 2. */
  maxRetries?: number;
}

/** Wraps any AI SDK language model, with the same time-outs, retries and errors as the built-in back ends. */
export function fromLanguageModel(model: LanguageModel, options: LanguageModelOptions = {}): TextModel {
  const isModel = typeof model === "string" || typeof model?.provider === "string";
  checkArgument(isModel, "The model", 'an AI SDK language model, such as openai("gpt-5")', model);
  keepWarningsOffStdout();
  const name = typeof model === "string" ? model : `${model.provider.split(".")[0]}/${model.modelId}`;
  const backend: Backend = {
    name,
    label: name,
    secrets: [],
    hasTools: true,
    contextTokens: options.contextTokens ?? documentedContext(name) ?? 32_768,
    complete: (prompt) => completeWithSdk(model, prompt),
  };
  return toTextModel(withRoomToThink(backend), { seconds: options.timeoutSeconds, retries: options.maxRetries });
}
