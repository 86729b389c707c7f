import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { createTextModel } from "../src";
import { failureOf, PROMPT, scratch, setEnv } from "./support";

/** Runs a stand-in for Codex, and gives the settings and the variables that it received. */
async function run(files, settings = {}, ownArguments = []) {
  const home = scratch();
  const standIn = `const variables = Object.entries(process.env).filter(([name]) => name.includes("CODEX_"));
    require("fs").writeFileSync(__filename + ".json", JSON.stringify({ args: process.argv.slice(2), env: Object.fromEntries(variables) }));
    console.log('{"type":"item.completed","item":{"type":"agent_message","text":"Ok"}}');
    console.log('{"type":"turn.completed","usage":{"input_tokens":1,"output_tokens":1}}');`;
  for (const [name, text] of Object.entries({ ...files, "codex.cjs": standIn })) writeFileSync(join(home, name), text);
  setEnv({ CODEX_HOME: home, CODEX_API_KEY: undefined, CAIRN_MODEL_CALL: undefined });
  const command = [process.execPath, join(home, "codex.cjs"), ...ownArguments];
  await (await createTextModel({ provider: "codex-cli", command, ...settings })).generate(PROMPT);
  const { args, env } = JSON.parse(readFileSync(join(home, "codex.cjs.json"), "utf8"));
  const overrides = args.slice(ownArguments.length).filter((_, at, all) => all[at - 1] === "-c");
  return { line: args.join(" "), env, config: parse(overrides.join("\n")) };
}

const GATEWAY = `[model_providers."our.gateway"]
name = "Ours"
base_url = "https://gateway.example.test/v1"
experimental_bearer_token = "hush-token"
http_headers = { "X-Key" = "hush-header" }
[mcp_servers.other]
command = "other"`;

test("Codex is sent to base_url with api_key, which is neither an argument nor an OpenAI key", async () => {
  const { config, env, line } = await run({}, { base_url: "https://gateway.example.test/v1/?rev=7", api_key: "hush" });
  const provider = config.model_providers[config.model_provider];
  expect(provider).toMatchObject({ base_url: "https://gateway.example.test/v1", query_params: { rev: "7" } });
  expect([env[provider.env_key], env.CODEX_API_KEY]).toEqual(["hush", undefined]);
  expect(line).not.toContain("hush");
});

const CHOICE = 'model_provider = "our.gateway"\nmodel = "ours"\n';
const STORE = 'cli_auth_credentials_store = "keyring"\n';

test.each([
  ["its file", { "config.toml": STORE + CHOICE + GATEWAY }, []],
  ["a file saved on Windows", { "config.toml": `\ufeff${STORE}${CHOICE}${GATEWAY}`.replaceAll("\n", "\r\n") }, []],
  ["the default profile", { "config.toml": `${STORE}profile = "work"\n${GATEWAY}\n[profiles.work]\n${CHOICE}` }, []],
  ["a profile's file", { "config.toml": STORE + GATEWAY, "work.config.toml": CHOICE }, ["--profile", "work"]],
  [
    "an argument",
    { "config.toml": `${STORE}model = "ours"\nmodel_provider = "openai"\n${GATEWAY}` },
    ["-c", "model_provider=our.gateway"],
  ],
])("Codex keeps the provider and sign-in chosen by %s, and no MCP server", async (_source, files, ownArguments) => {
  const { config, env, line } = await run(files, {}, ownArguments);
  expect(config).toMatchObject({ model_provider: "our.gateway", model: "ours", cli_auth_credentials_store: "keyring" });
  const { base_url, env_key, env_http_headers } = config.model_providers["our.gateway"];
  expect(base_url).toBe("https://gateway.example.test/v1");
  expect([env[env_key], env[env_http_headers["X-Key"]]]).toEqual(["hush-token", "hush-header"]);
  expect(line).not.toMatch(/hush|mcp_servers/);
});

test("Codex keeps openai_base_url, and runs with no images, subagents or hooks", async () => {
  const { config } = await run({ "config.toml": 'openai_base_url = "https://eu.example.test/v1"' });
  expect(config.openai_base_url).toBe("https://eu.example.test/v1");
  expect(config.features).toMatchObject({
    view_image: false,
    image_generation: false,
    multi_agent: false,
    hooks: false,
  });
});

test("Codex is not started when its file cannot tell which provider it uses", async () => {
  const error = await failureOf(run({ "config.toml": 'model = "m"\ntoken = "hush' }));
  expect(error).toMatchObject({ code: "invalid_config", message: expect.stringMatching(/config\.toml.*line 2/) });
  expect(error.message).not.toContain("hush");
});
