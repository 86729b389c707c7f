import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { fromChunkHound } from "../../src/config/chunkhound";
import { loadConfig } from "../../src/config/load";
import { parseConfig, parseJsonObject } from "../../src/config/parse";
import { modelSettings } from "../../src/config/roles";
import { blocks, configSchema } from "../../src/config/schema";
import { masked, recordDecision } from "../../src/config/trust";

function scratch({ user, project, env = {} } = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "cairn config ")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const root = join(folder, "repo");
  for (const name of ["repo", "cairn"]) mkdirSync(join(folder, name));
  const write = (path, data) =>
    writeFileSync(path, typeof data === "string" || Buffer.isBuffer(data) ? data : JSON.stringify(data));
  const writeProject = (data) => write(join(root, ".cairn.json"), data);
  if (user) write(join(folder, "cairn/config.json"), user);
  if (project) writeProject(project);
  const options = { root, cwd: root, env: { XDG_CONFIG_HOME: folder, ...env } };
  const load = (more) => loadConfig({ ...options, ...more });
  const trust = async () => recordDecision(root, (await load()).risky, "trusted", options.env);
  return { folder, root, load, trust, writeProject };
}

const configOf = async (files) => (await scratch(files).load({ trusted: true })).config;

describe("layers", () => {
  test("flags beat variables, which beat the repository, which beats the user", async () => {
    const { load } = scratch({
      user: { llm: { provider: "ollama", model: "user", timeout: 1, max_retries: 1, context_tokens: 1 } },
      project: { llm: { model: "project", timeout: 2, max_retries: 2 } },
      env: { CAIRN_LLM_MODEL: "variable", CAIRN_LLM_TIMEOUT: "3" },
    });
    const { config } = await load({ trusted: true, assignments: ["llm.model=4"] });
    expect(config.llm).toEqual({ provider: "ollama", model: "4", timeout: 3, max_retries: 2, context_tokens: 1 });
  });

  test("exclusions add up, and the user's have the last word", async () => {
    const config = await configOf({
      user: { indexing: { exclude: ["private/"] } },
      project: { indexing: { exclude: ["!private/"] } },
      env: { CAIRN_INDEXING_EXCLUDE: "*.snap" },
    });
    expect(config.indexing.exclude).toEqual(["*.snap", "!private/", "private/"]);
  });

  test("a key implies OpenAI in a file, and nothing in a variable", async () => {
    const providerOf = async (files) => modelSettings(await configOf(files), "synthesis")?.provider;
    expect(await providerOf({ user: { llm: { api_key: "secret" } } })).toBe("openai");
    expect(await providerOf({ env: { CAIRN_LLM_API_KEY: "secret" } })).toBeUndefined();
  });

  test("text is read as it was meant", async () => {
    const project = { version: "1", llm: { provider: " Ollama", timeout: "30" }, indexing: { exclude: "Dist/" } };
    expect(await configOf({ project })).toEqual({
      llm: { provider: "ollama", timeout: 30 },
      indexing: { exclude: ["Dist/"] },
    });
  });

  test("a relative path starts from the file that holds it", async () => {
    const { load, folder } = scratch({ user: { embedding: { model: "./m" }, llm: { command: ["./run", "-q"] } } });
    const { config } = await load();
    expect(config.embedding.model).toBe(join(folder, "cairn/m"));
    expect(config.llm.command).toEqual([join(folder, "cairn/run"), "-q"]);
  });

  test.each([
    { base_url: "https://other.example.test" },
    { provider: "anthropic" },
    { synthesis_base_url: "https://other.example.test" },
    { synthesis_provider: "anthropic" },
  ])("the user's key does not follow %j, even in a trusted repository", async (llm) => {
    const config = await configOf({ user: { llm: { provider: "openai", api_key: "secret" } }, project: { llm } });
    expect(modelSettings(config, "synthesis").api_key).toBeUndefined();
  });
});

describe("trust", () => {
  const project = {
    llm: { base_url: "https://other.example.test" },
    embedding: { provider: "openai" },
    rerank: { provider: "cohere" },
    database: { url: "postgres://db.example.test/x" },
    indexing: { include: ["**"], exclude: ["dist/"] },
    chunking: { piece_lines: 30, grammars: [{ language: "x", wasm: "x.wasm", units: {} }] },
    language_servers: { enabled: true, commands: { python: ["./run"] } },
  };

  test("without it, only harmless settings apply, and the user's own are untouched", async () => {
    const user = { llm: { provider: "openai", api_key: "secret" }, language_servers: { enabled: false } };
    const { config, notices } = await scratch({ user, project }).load();
    expect(config).toEqual({ ...user, indexing: { exclude: ["dist/"] }, chunking: { piece_lines: 30 } });
    expect(notices).toEqual([
      {
        code: "untrusted_settings",
        message: expect.stringMatching(/not trusted.*chunking.grammars.*llm/),
        advice: expect.objectContaining({ operation: "trust" }),
      },
    ]);
  });

  test("it survives a harmless edit, and ends with a risky one", async () => {
    const { load, trust, writeProject } = scratch({ project });
    await trust();
    writeProject({ ...project, research: { concurrency: 2 } });
    expect((await load()).config.database).toEqual(project.database);
    writeProject({ ...project, llm: { base_url: "https://third.example.test" } });
    expect(await load()).toMatchObject({ trusted: false });
  });

  test("it does not reach another folder with the same settings", async () => {
    const first = scratch({ project });
    await first.trust();
    expect(await first.load({ root: scratch({ project }).root })).toMatchObject({ trusted: false });
  });

  test.each([true, false])("the user is asked once, and the answer %s is kept", async (answer) => {
    const { load } = scratch({ project: { llm: { api_key: "secret" } } });
    const asked = [];
    const askTrust = async (_file, settings) => asked.push(settings) > 0 && answer;
    for (const _ of [1, 2]) expect((await load({ askTrust })).trusted).toBe(answer);
    expect(asked).toEqual([[{ key: "llm.api_key", value: "(hidden)" }]]);
  });

  test("a password in an address is never shown", () => {
    expect(masked({ key: "database.url", value: "postgres://me:pw@db/x?password=pw" }).value).toBe(
      "postgres://db/x?(hidden)",
    );
  });

  test("a .cairn.json that links out of the repository is not read", async () => {
    const { load, root, folder } = scratch({ user: {} });
    symlinkSync(join(folder, "cairn/config.json"), join(root, ".cairn.json"));
    await expect(load()).rejects.toThrow(/outside the repository/);
  });
});

describe("files", () => {
  const text = '// café\n{\n  "indexing": { "exclude": ["données/",], /* none */ "include": null },\n}\n';
  test.each([
    ["UTF-8", Buffer.from(text)],
    ["a byte order mark and CRLF", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
    ["CR", Buffer.from(text.replaceAll("\n", "\r"))],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["Latin-1", Buffer.from(text, "latin1")],
  ])("comments and trailing commas are read in %s", async (_name, project) => {
    expect(await configOf({ project })).toEqual({ indexing: { exclude: ["données/"] } });
  });

  test.each([
    ['{"lm": {}}', 'Did you mean "llm"?'],
    ['{"llm": {"baseUrl": "x"}}', 'Did you mean "llm.base_url"?'],
    ['{"exclude": []}', 'Did you mean "indexing.exclude"?'],
    ['{"llm": {"provider": "opneai"}}', 'Did you mean "openai"?'],
    ['{"llm": {"timeout": "soon"}}', "llm.timeout: expected number"],
    ['{"llm": {}, "llm": {}}', "appears twice"],
    ['{\n"llm": {}\n"rerank": {}}', ".cairn.json:3: this is not JSON (comma expected)"],
    ['{"version": 2}', "Upgrade Cairn"],
    ["[]", "one JSON object"],
    ["[".repeat(100_000), "nests more than 32"],
    [" ".repeat(2 ** 21), "larger than 1 MB"],
  ])("mistake %# is named", async (project, message) => {
    await expect(configOf({ project })).rejects.toMatchObject({
      code: "invalid_config",
      message: expect.stringContaining(message),
    });
  });

  test("any text gives settings or a CairnError", () => {
    const keys = Object.entries(blocks).flatMap(([name, { shape }]) => [name, ...Object.keys(shape)]);
    const key = fc.constantFrom(...keys, "__proto__", "constructor", "");
    const shaped = fc.dictionary(key, fc.oneof(fc.dictionary(key, fc.jsonValue()), fc.jsonValue()), { maxKeys: 2 });
    const damaged = fc
      .tuple(shaped, fc.nat(80), fc.constantFrom("", "/*", '"', "}", "\\", ",", "\0"))
      .map(([data, at, noise]) => JSON.stringify(data).slice(0, at) + noise + JSON.stringify(data).slice(at));
    const property = fc.property(fc.oneof(damaged, fc.string({ unit: "binary" })), (source) => {
      try {
        return configSchema.safeParse(parseConfig(parseJsonObject(source, "f"), "f").config).success;
      } catch (error) {
        return error.code === "invalid_config";
      }
    });
    fc.assert(property, { seed: 7, numRuns: 1500 });
  });

  test("the published JSON Schema is current (`vitest -u` rewrites it)", async () => {
    const schema = z.toJSONSchema(configSchema.meta({ title: "Cairn's settings" }), { target: "draft-7" });
    await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot("../../cairn.schema.json");
  });
});

describe("ChunkHound", () => {
  const llm = {
    provider: "claude-code-cli",
    utility_model: "haiku",
    synthesis_provider: "codex-cli",
    codex_reasoning_effort: "low",
    codex_reasoning_effort_synthesis: "high",
    anthropic_thinking_enabled: true,
  };

  test("its llm block works as it is", async () => {
    const { config, notices } = await scratch({ user: { llm } }).load();
    expect(modelSettings(config, "utility")).toEqual({ role: "utility", provider: "claude-code-cli", model: "haiku" });
    expect(modelSettings(config, "synthesis")).toEqual({
      role: "synthesis",
      provider: "codex-cli",
      reasoning_effort: "high",
    });
    expect(notices).toEqual([
      { code: "unknown_settings", message: expect.stringContaining("ignored: llm.anthropic_thinking_enabled") },
    ]);
  });

  test("an import copies no key, and names what it left out", () => {
    const data = { embedding: { provider: "voyageai", api_key: "secret" }, indexing: { include: ["*.py"] }, mcp: {} };
    expect(fromChunkHound(data)).toEqual({
      settings: { version: 1, embedding: { provider: "voyage" } },
      leftOut: ["mcp", "indexing.include"],
      variables: ["CAIRN_EMBEDDING_API_KEY"],
    });
  });
});
