// Works out the settings of each model from the `llm` block, where `utility_model` overrides `model`, and so on.
import type { TextModelSettings } from "@x/providers";
import { type Config, modelKeys } from "./schema";

/** The utility model plans searches, and the synthesis model writes reports. */
export type ModelRole = "utility" | "synthesis";

type Llm = NonNullable<Config["llm"]>;
type ModelKeys = Pick<Llm, (typeof modelKeys)[number]>;

/** A role inherits the shared settings only if it has the same provider, and the API key only at the same address. */
function inherited(llm: Llm, own: ModelKeys): ModelKeys {
  const { timeout, max_retries } = llm;
  if (own.provider && llm.provider && own.provider !== llm.provider) return { timeout, max_retries };
  return own.base_url && own.base_url !== llm.base_url ? { ...llm, api_key: undefined } : llm;
}

function settingsOfRole(llm: Llm, role: ModelRole): ModelKeys {
  const own: ModelKeys = Object.fromEntries(modelKeys.map((key) => [key, llm[`${role}_${key}`]]));
  const shared = inherited(llm, own);
  const settings: ModelKeys = Object.fromEntries(modelKeys.map((key) => [key, own[key] ?? shared[key]]));
  if (settings.provider !== "codex-cli" && settings.provider !== "openai") return settings;
  const effort = own.reasoning_effort ?? llm[`codex_reasoning_effort_${role}`] ?? settings.reasoning_effort;
  return { ...settings, reasoning_effort: effort ?? llm.codex_reasoning_effort };
}

function impliedProvider({ command, base_url }: ModelKeys): TextModelSettings["provider"] | undefined {
  if (command) return "command";
  return base_url ? "openai-compatible" : undefined;
}

/**
 * A file that gives a key and no service means OpenAI, as it does to ChunkHound. A key in a variable may be meant for
 * some other repository's provider, so it implies nothing.
 */
export function withDefaultProvider(config: Config, files: readonly Config[]): Config {
  const keys = Object.keys(config.llm ?? {});
  const implied =
    files.some(({ llm }) => llm?.api_key) && !keys.some((key) => /(provider|base_url|command)$/.test(key));
  return implied ? { ...config, llm: { ...config.llm, provider: "openai" } } : config;
}

/** Folds the `llm` block into the settings of one role. With only a synthesis model, it does both jobs. */
export function modelSettings({ llm = {} }: Config, role: ModelRole): TextModelSettings | undefined {
  const settings = settingsOfRole(llm, role);
  const provider = settings.provider === "gemini" ? "google" : (settings.provider ?? impliedProvider(settings));
  if (provider) return { ...settings, provider, role };
  const writer = role === "utility" ? modelSettings({ llm }, "synthesis") : undefined;
  return writer && { ...writer, role, model: settings.model ?? writer.model };
}
