import { at, listAt, numberAt, textAt } from "../json";
import { malformedReply } from "../service/failures";
import { openService, requireSetting } from "../service/service";
import type { TextModelSettings } from "../settings";
import type { Backend } from "./backend";
import { isContextSize } from "./context";
import { withRoomToThink } from "./thinking";

/** Ollama sets memory aside for the whole context, so a model's full size is used only on request. */
const MAX_DEFAULT_CONTEXT = 32_768;
const UNKNOWN_CONTEXT = 8192;

/** Uses Ollama's own API: through `/v1` the context size cannot be set, and a long prompt silently loses its start. */
export async function ollamaBackend(settings: TextModelSettings): Promise<Backend> {
  const model = requireSetting("ollama", "model", settings.model);
  const service = openService("ollama", { ...settings, model });
  const details = settings.context_tokens ? undefined : await service.probe(`${service.base}/api/show`, { model });
  const contextTokens = settings.context_tokens ?? Math.min(trainedContext(details), MAX_DEFAULT_CONTEXT);
  const think = settings.reasoning_effort === "none" ? false : undefined;
  const backend: Backend = {
    name: `ollama/${model}`,
    label: service.label,
    secrets: service.secrets,
    contextTokens,
    async complete({ system, prompt, maxOutputTokens, signal }) {
      const messages = [...(system ? [{ role: "system", content: system }] : []), { role: "user", content: prompt }];
      const options = { num_ctx: contextTokens, num_predict: maxOutputTokens };
      const body = { model, messages, options, think, stream: false, truncate: false };
      const reply = await service.json(`${service.base}/api/chat`, { body, signal });
      const text = textAt(reply, "message", "content");
      if (text === undefined) throw malformedReply(service, textAt(reply, "error") ?? "no message");
      return {
        text,
        truncated: textAt(reply, "done_reason") === "length",
        inputTokens: numberAt(reply, "prompt_eval_count"),
        outputTokens: numberAt(reply, "eval_count"),
      };
    },
  };
  return withRoomToThink(backend, think ?? listAt(details, "capabilities").includes("thinking"));
}

function trainedContext(details: unknown): number {
  const info = at(details, "model_info");
  const size = numberAt(info, `${textAt(info, "general.architecture")}.context_length`);
  return isContextSize(size) ? size : UNKNOWN_CONTEXT;
}
