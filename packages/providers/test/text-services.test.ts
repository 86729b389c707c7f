import { MockLanguageModelV3 } from "ai/test";
import { expect, test } from "vitest";
import { checkTextModel, createTextModel, fromLanguageModel, loadTokenCounter, type TextModelSettings } from "../src";
import { failureOf, PROMPT, type Reply, type Request, serve } from "./support";

const ANSWER = { text: "Stones.", truncated: true, usage: { inputTokens: 11, outputTokens: 3 } };

const chat = (content: string, finish_reason = "length") => ({
  choices: [{ index: 0, message: { role: "assistant", content }, finish_reason }],
  usage: { prompt_tokens: 11, completion_tokens: 3 },
});

async function setUp(handle: (request: Request) => Reply | undefined, settings: Partial<TextModelSettings> = {}) {
  const { url, requests } = await serve(handle);
  const usual = {
    provider: "openai-compatible",
    model: "m",
    context_tokens: 4096,
    base_url: `${url}/v1?rev=7`,
  } as const;
  return { requests, model: await createTextModel({ ...usual, ...settings }) };
}

test.each([
  ["openai-compatible", "/v1/chat/completions", chat("Stones."), { max_tokens: 100 }],
  ["openai", "/v1/chat/completions", chat("Stones."), { max_tokens: 100 }],
  [
    "anthropic",
    "/v1/messages",
    {
      type: "message",
      content: [{ type: "text", text: "Stones." }],
      stop_reason: "max_tokens",
      usage: { input_tokens: 11, output_tokens: 3 },
    },
    { max_tokens: 100, system: [{ text: "Be brief." }] },
  ],
  [
    "google",
    "/v1/models/m:generateContent",
    {
      candidates: [{ content: { role: "model", parts: [{ text: "Stones." }] }, finishReason: "MAX_TOKENS" }],
      usageMetadata: { promptTokenCount: 11, candidatesTokenCount: 3 },
    },
    { generationConfig: { maxOutputTokens: 100 } },
  ],
  [
    "ollama",
    "/api/chat",
    { message: { content: "Stones." }, done_reason: "length", prompt_eval_count: 11, eval_count: 3 },
    { stream: false, truncate: false, options: { num_ctx: 4096, num_predict: 100 } },
  ],
] as const)("%s reports text, cut-off and usage", async (provider, path, body, fields) => {
  const { model, requests } = await setUp(() => ({ body }), { provider, api_key: "the-key" });
  expect(await model.generate(PROMPT)).toEqual(ANSWER);
  expect(requests).toMatchObject([{ url: `${path}?rev=7`, body: fields }]);
  expect(JSON.stringify(requests[0]?.headers)).toContain("the-key");
});

test.each([
  ["openai-compatible", "/props", { default_generation_settings: { n_ctx: 2048 } }, 2048],
  ["openai-compatible", "/v1/models", { data: [{ id: "m", max_model_len: 65_536 }] }, 65_536],
  ["openai-compatible", "/nothing", {}, 8192],
  ["ollama", "/api/show", { model_info: { "general.architecture": "x", "x.context_length": 4000 } }, 4000],
  ["ollama", "/api/show", { model_info: { "general.architecture": "x", "x.context_length": 131_072 } }, 32_768],
] as const)("%s learns its context size from %s", async (provider, path, body, size) => {
  const handle = ({ url }: Request) => (url.startsWith(path) ? { body } : { status: 404 });
  expect((await setUp(handle, { provider, context_tokens: undefined })).model.contextTokens).toBe(size);
});

test("a busy service and an empty answer are retried", async () => {
  const busy = { status: 429, headers: { "retry-after-ms": "5" } };
  const replies = [busy, { body: chat("", "stop") }, { body: chat("<think>Hm.</think>\nStones.") }];
  const { model } = await setUp(() => replies.shift());
  expect(await model.generate(PROMPT)).toEqual(ANSWER);
});

test.each([
  [{ status: 503, headers: { "retry-after": "0" } }, 3],
  [{ status: 429, headers: { "retry-after": "3600" } }, 1],
  [{ status: 401 }, 1],
  [{ body: chat("Sto", "content_filter") }, 1],
])("%j fails after %i requests", async (reply, count) => {
  const { model, requests } = await setUp(() => reply);
  expect((await failureOf(model.generate(PROMPT))).code).toMatch(/^provider_/);
  expect(requests).toHaveLength(count);
});

test("a budget spent on reasoning is a cut-off, not an empty answer", async () => {
  const { model } = await setUp(() => ({ body: chat("<think>First,") }));
  expect(await model.generate(PROMPT)).toMatchObject({ text: "", truncated: true });
});

test.each([undefined, { status: 429, headers: { "retry-after": "50" } }])(
  "cancelling ends a wait (%#)",
  async (reply) => {
    const controller = new AbortController();
    const { model } = await setUp(() => {
      setTimeout(() => controller.abort("enough"), 50);
      return reply;
    });
    await expect(model.generate({ ...PROMPT, signal: controller.signal })).rejects.toBe("enough");
  },
);

test("the check says how to mend a server that drops the connection", async () => {
  const { url } = await serve((_, response) => void response.destroy());
  expect(await checkTextModel({ provider: "openai-compatible", model: "m", base_url: url })).toEqual({
    ok: false,
    message: expect.stringMatching(/could not be reached.*Check that the server is running/),
  });
});

test("a host's model is timed out even if it ignores the signal", async () => {
  const stuck = new MockLanguageModelV3({ doGenerate: () => new Promise(() => {}) });
  const model = fromLanguageModel(stuck, { contextTokens: 1000, timeoutSeconds: 0.05 });
  expect(model.contextTokens).toBe(1000);
  expect((await failureOf(model.generate(PROMPT))).code).toBe("timed_out");
});

test("a host's model answers like any other", async () => {
  const { url } = await serve(() => ({ body: chat("Stones.") }));
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const model = fromLanguageModel(createOpenAICompatible({ name: "host", baseURL: url })("claude-x"));
  expect(model).toMatchObject({ name: "host/claude-x", contextTokens: 200_000 });
  expect(await model.generate(PROMPT)).toEqual(ANSWER);
});

test("the token counter takes special tokens and long runs as plain text", async () => {
  const count = await loadTokenCounter();
  expect(count('STOP = "<|endoftext|>"')).toBeGreaterThan(5);
  expect(count(" word".repeat(5000))).toBe(5000);
  expect(count(`a${"😀".repeat(3000)}`)).toBe(3001);
});
