// Works out an HTTP service's address and key from the settings, and sends requests to it.
import { CairnError, estimateTokens } from "@x/common";
import { tryParse } from "../json";
import type { ServiceSettings } from "../settings";
import { type CallTarget, failureInBody, isSecretName, malformedReply, refusalFailure } from "./failures";
import { createFetch, isLoopback } from "./http";

const PROBE_MS = 5000;

const VENDORS: Record<string, { url: string; keyVariables: string[] }> = {
  openai: { url: "https://api.openai.com/v1", keyVariables: ["OPENAI_API_KEY"] },
  anthropic: { url: "https://api.anthropic.com/v1", keyVariables: ["ANTHROPIC_API_KEY"] },
  google: {
    url: "https://generativelanguage.googleapis.com/v1beta",
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
  },
  voyage: { url: "https://api.voyageai.com/v1", keyVariables: ["VOYAGE_API_KEY"] },
  cohere: { url: "https://api.cohere.com/v2", keyVariables: ["COHERE_API_KEY", "CO_API_KEY"] },
  ollama: { url: "http://127.0.0.1:11434", keyVariables: [] },
};

/** An HTTP service, with its address and key settled. */
export interface Service extends CallTarget {
  model: string;
  /** The base address with no query string and no final slash. */
  base: string;
  /** The query string without its secrets. */
  publicQuery: string;
  /** Whether this is the vendor's own address. */
  official: boolean;
  local: boolean;
  /** For the AI SDK's providers. An empty key stops them from reading one from the environment. */
  connection: { baseURL: string; apiKey: string; fetch: typeof fetch };
  /** GETs JSON, or POSTs it when there is a body. */
  json(url: string, request: { body?: unknown; signal: AbortSignal }): Promise<unknown>;
  /** Like `json`, for facts that are good to have: undefined if the server does not give them quickly. */
  probe(url: string, body?: unknown): Promise<unknown>;
}

export function openService(provider: string, settings: ServiceSettings & { model: string }): Service {
  const vendor = VENDORS[provider];
  const url = parseAddress(provider, settings.base_url || vendor?.url);
  const official = vendor !== undefined && new URL(vendor.url).origin === url.origin;
  const apiKey = chooseKey(provider, settings.api_key, official ? vendor.keyVariables : []);
  const base = url.origin + basePath(provider, url);
  const query = [...url.searchParams];
  const target = {
    label: `${provider}/${settings.model} at ${base}`,
    secrets: [apiKey, ...query.filter(([name]) => isSecretName(name)).map(([, value]) => value)],
  };
  const send = createFetch();
  const fetch = (input: string | URL | Request, init?: RequestInit) => {
    const target = new URL(String(input));
    target.search = [url.search, target.search].flatMap((search) => search.slice(1) || []).join("&");
    return send(target, init);
  };
  return {
    ...target,
    model: settings.model,
    base,
    publicQuery: String(new URLSearchParams(query.filter(([name]) => !isSecretName(name)))),
    official,
    local: isLoopback(url),
    connection: { baseURL: base, apiKey, fetch },
    async json(address, { body, signal }) {
      const response = await fetch(address, {
        method: body ? "POST" : "GET",
        headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
        body: JSON.stringify(body),
        signal,
      });
      const text = await response.text();
      if (!response.ok) {
        const [headers, requestTokens] = [
          Object.fromEntries(response.headers),
          estimateTokens(JSON.stringify(body ?? "")),
        ];
        throw refusalFailure(target, { status: response.status, body: text, headers, requestTokens });
      }
      const reported = failureInBody(target, text);
      if (reported) throw reported;
      const reply = tryParse(text);
      if (reply === undefined) throw malformedReply(target, text);
      return reply;
    },
    probe(address, body) {
      return this.json(address, { body, signal: AbortSignal.timeout(PROBE_MS) }).catch(() => undefined);
    },
  };
}

export function requireSetting(provider: string, name: string, value: string | undefined): string {
  if (value) return value;
  throw new CairnError("invalid_config", `The provider "${provider}" needs "${name}". Add it to the settings.`, {
    value: name,
  });
}

export function parseAddress(provider: string, setting: string | undefined): URL {
  const address = requireSetting(provider, "base_url", setting);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new CairnError(
    "invalid_config",
    `"base_url" for "${provider}" must start with http:// or https://, and hold no password. Put a key in "api_key".`,
    { value: "base_url" },
  );
}

/** People write Ollama's address with and without `/v1`, and Anthropic's own clients add the version themselves. */
function basePath(provider: string, url: URL): string {
  const path = url.pathname.replace(/\/+$/, "");
  if (provider === "ollama") return path.replace(/\/(v1|api)$/, "");
  const vendor = VENDORS[provider];
  return path || (vendor ? new URL(vendor.url).pathname : "");
}

/** A key from the environment is offered only to the vendor that it belongs to. */
function chooseKey(provider: string, setting: string | undefined, variables: readonly string[]): string {
  const key = [setting, ...variables.map((name) => process.env[name])].find(Boolean)?.trim() ?? "";
  const refuse = (message: string) => new CairnError("invalid_config", message, { value: "api_key" });
  if (!key && variables[0]) throw refuse(`The provider "${provider}" needs a key. Set ${variables[0]}, or "api_key".`);
  if (/[^ -~]/.test(key)) throw refuse(`The key for "${provider}" holds a character that no key has. Copy it again.`);
  return key;
}
