// Tells Codex which service to call, and how to sign in to it.
//
// Codex is run without the user's `config.toml`, because that file also starts MCP servers and hooks. But the same file
// chooses the provider, and without it Codex would send the code to OpenAI. So the settings that choose a service are
// read here and passed on as `-c key=value` arguments. Tokens and headers go in variables, which `ps` does not show.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { CairnError, codeOf } from "@x/common";
import { parse } from "smol-toml";
import { at, isObject, textAt } from "../json";
import { parseAddress } from "../service/service";
import type { TextModelSettings } from "../settings";

type Table = Record<string, unknown>;

export interface CodexProvider {
  args: string[];
  env: Record<string, string>;
}

const CONNECTION_KEYS = [
  "model_provider",
  "oss_provider",
  "openai_base_url",
  "chatgpt_base_url",
  "cli_auth_credentials_store",
  "forced_login_method",
  "forced_chatgpt_workspace_id",
];

/** `ownArguments` are those that the user put after the program's name in `command`. */
export function codexProvider(settings: TextModelSettings, ownArguments: readonly string[]): CodexProvider {
  const { base_url, api_key } = settings;
  const config = base_url ? configForAddress(base_url, api_key) : userConfig(ownArguments.join(" "));
  const env: CodexProvider["env"] = api_key && !base_url ? { CODEX_API_KEY: api_key } : {};
  const overrides: Table = Object.fromEntries(CONNECTION_KEYS.map((key) => [key, config[key]]));
  const id = textAt(config, "model_provider") ?? "openai";
  const provider = at(config, "model_providers", id);
  if (isObject(provider)) overrides.model_providers = { [id]: moveSecrets(provider, env) };
  // Another service may not have Codex's default model.
  if (!settings.model && (id !== "openai" || config.openai_base_url)) overrides.model = config.model;
  return { args: assignments(overrides).flatMap((assignment) => ["-c", assignment]), env };
}

/** A provider of its own, so that the user's OpenAI sign-in is not offered to this address. */
function configForAddress(address: string, key: string | undefined): Table {
  const url = parseAddress("codex-cli", address);
  const provider = {
    name: url.host,
    base_url: url.origin + url.pathname.replace(/\/+$/, ""),
    wire_api: "responses",
    query_params: url.search ? Object.fromEntries(url.searchParams) : undefined,
    experimental_bearer_token: key || undefined,
  };
  return { model_provider: "cairn", model_providers: { cairn: provider } };
}

/** The user's settings as Codex would layer them: the file, then the chosen profile, then the arguments. */
function userConfig(ownArguments: string): Table {
  const home = process.env.CODEX_HOME || join(homedir(), ".codex");
  const base = readToml(join(home, "config.toml"));
  const name = /(?:^| )(?:--profile|-p)[ =](\S+)/.exec(ownArguments)?.[1] ?? textAt(base, "profile");
  const profile: Table = name
    ? { ...Object(at(base, "profiles", name)), ...readToml(join(home, `${name}.config.toml`)) }
    : {};
  const config: Table = { ...base, ...profile };
  config.model_providers = { ...Object(base.model_providers), ...Object(profile.model_providers) };
  for (const [, key = "", value] of ownArguments.matchAll(/(?:^| )(?:-c|--config)[ =](\w+)=["']?([^\s"']+)/g)) {
    if (key !== "model_providers") config[key] = value;
  }
  if (/(^| )--oss\b/.test(ownArguments)) config.model_provider = undefined;
  return config;
}

/** A file that cannot be read may name another provider, so it is an error. The parser's words could quote a key. */
function readToml(path: string): Table {
  try {
    return parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return {};
    const reason = codeOf(error) ?? `a mistake on line ${at(error, "line")}`;
    const message = `Cannot tell which provider Codex uses, because ${path} cannot be read (${reason}). Mend that file, or set "base_url".`;
    throw new CairnError("invalid_config", message, { value: path });
  }
}

/** Gives the provider's table with its token and headers replaced by the names of variables, which it adds to `env`. */
function moveSecrets(provider: Table, env: Record<string, string>): Table {
  const { experimental_bearer_token: token, http_headers: headers, ...rest } = provider;
  const variableFor = (value: unknown) => {
    const name = `CAIRN_CODEX_SECRET_${Object.keys(env).length}`;
    env[name] = String(value).trim();
    return name;
  };
  if (token && !rest.env_key) rest.env_key = variableFor(token);
  if (isObject(headers)) {
    const moved = Object.entries(headers).map(([header, value]) => [header, variableFor(value)]);
    rest.env_http_headers = { ...Object.fromEntries(moved), ...Object(rest.env_http_headers) };
  }
  return rest;
}

const assignments = (table: Table): string[] =>
  Object.entries(table)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)}=${inlineToml(value)}`);

/** Writes a value on one line, which the TOML library cannot do for a table. */
function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(",")}]`;
  return isObject(value) ? `{${assignments(value).join(",")}}` : JSON.stringify(value);
}
