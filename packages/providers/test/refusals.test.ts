import { MockLanguageModelV3 } from "ai/test";
import { expect, onTestFinished, test, vi } from "vitest";
import { checkTextModel, createEmbedder, createReranker, createTextModel, fromLanguageModel } from "../src";
import { chat, failureOf, PROMPT, refusal, serve } from "./support";

const FREE_TIER = { status: 429, body: { detail: "You will have reduced rate limits of 3 RPM and 10K TPM." } };
const gemini = (detail) => ({
  status: 429,
  body: {
    error: { code: 429, message: "You exceeded your current quota", status: "RESOURCE_EXHAUSTED", details: [detail] },
  },
});

async function embeddingFailure(reply, texts = ["a"]) {
  const { url } = await serve(() => reply);
  const embedder = await createEmbedder({ provider: "voyage", base_url: url });
  return failureOf(embedder.embed(texts, { kind: "document" }));
}

async function openModel(handle, settings = {}) {
  const { url, requests } = await serve(handle);
  const usual = { provider: "openai-compatible", model: "m", base_url: url, context_tokens: 100_000, max_retries: 0 };
  return { requests, model: await createTextModel({ ...usual, ...settings }) };
}

test.each([
  ["too large", refusal(429, "Request too large for m: Limit 40000, Requested 150000."), "rejected_input", /too large/],
  ["too large", refusal(400, "The max allowed tokens per submitted batch is 120000."), "rejected_input", /too large/],
  ["a rate limit", refusal(429, "Too many tokens, please wait."), "rate_limited", /later/],
  ["a rate limit", { body: { error: { code: 429, message: "Upstream is busy" } } }, "rate_limited", /Upstream/],
  ["an overload", refusal(529, "Overloaded"), "rate_limited", /later/],
  ["a spent quota", refusal(402, "Pay"), "failed", /Add credit/],
  [
    "a spent quota",
    gemini({ violations: [{ quotaId: "GenerateRequestsPerDayPerProject" }] }),
    "failed",
    /quota to renew/,
  ],
  ["a wrong key", refusal(400, "API key not valid."), "failed", /Check "api_key"/],
  ["a refused parameter", refusal(400, "Unknown parameter: 'input_type'."), "failed", /Remove the setting/],
])("a reply that means %s is taken as that (%#)", async (_meaning, reply, code, message) => {
  expect(await embeddingFailure(reply)).toMatchObject({
    code: `provider_${code}`,
    message: expect.stringMatching(message),
  });
});

test("Voyage's one 429 means too large for a large batch, and a wait for a small one", async () => {
  const large = Array(100).fill("some words ".repeat(100));
  expect((await embeddingFailure(FREE_TIER, large)).code).toBe("provider_rejected_input");
  expect(await embeddingFailure(FREE_TIER)).toMatchObject({ code: "provider_rate_limited", retryAfterMs: 20_000 });
});

test("a batch that is answered 429 for its size is split, and never sent again unchanged", async () => {
  const { url, requests } = await serve(({ body: { documents } }) =>
    documents.join("").length > 40_000
      ? FREE_TIER
      : { body: { data: documents.map((_, index) => ({ index, score: 1 })) } },
  );
  const reranker = await createReranker({ provider: "voyage", base_url: url });
  expect(await reranker.rerank("q", Array(40).fill("word ".repeat(300)))).toHaveLength(40);
  expect(requests.map(({ body }) => body.documents.length)).toEqual([40, 20, 20]);
});

test.each([
  [gemini({ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "17s" }), 17_000],
  [refusal(429, "Please try again in 7m12.5s."), 432_500],
  [refusal(429, "Please try again in 20ms."), 20],
  [refusal(429, "Please retry after 6 seconds."), 6000],
])("a wait that is named in the body is kept (%#)", async (reply, wait) => {
  const { model } = await openModel(() => reply, { provider: "google" });
  expect(await failureOf(model.generate(PROMPT))).toMatchObject({ code: "provider_rate_limited", retryAfterMs: wait });
});

test("a limit on output that is too high is lowered to the one that the server names", async () => {
  const tooHigh = refusal(400, "max_tokens is too large: 100. This model supports at most 64 completion tokens.");
  const { model, requests } = await openModel(({ body }) => (body.max_tokens > 64 ? tooHigh : chat("Stones.")));
  await model.generate(PROMPT);
  await model.generate(PROMPT);
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([100, 64, 64]);
});

test("an unknown model that stops while thinking is asked again with room, and keeps the room", async () => {
  const { model, requests } = await openModel(({ body }) =>
    body.max_tokens > 1000 ? chat("Stones.") : chat("", "length"),
  );
  expect(await model.generate(PROMPT)).toEqual({
    text: "Stones.",
    truncated: false,
    usage: { inputTokens: 22, outputTokens: 6 },
  });
  await model.generate(PROMPT);
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([100, 16_484, 16_484]);
});

test("Ollama's thinking models get the room that their context has, unless thinking is turned off", async () => {
  const details = { capabilities: ["thinking"], model_info: { "general.architecture": "x", "x.context_length": 4000 } };
  const sent = async (reasoning_effort?: string) => {
    const handle = ({ url }) => ({
      body: url === "/api/show" ? details : { message: { content: "Stones." }, prompt_eval_count: 1, eval_count: 1 },
    });
    const { model, requests } = await openModel(handle, {
      provider: "ollama",
      context_tokens: undefined,
      reasoning_effort,
    });
    await model.generate(PROMPT);
    return requests.at(-1)?.body;
  };
  expect((await sent()).options.num_predict).toSatisfy((limit) => limit > 3900 && limit < 4000);
  expect(await sent("none")).toMatchObject({ think: false, options: { num_predict: 100 } });
});

test.each([
  [chat("", "length"), /cut off/],
  [chat("<think>Hm", "length"), /cut off/],
  [chat("Well, it", "length"), /cut off/],
  [chat(""), /empty answer/],
])("the check does not pass a reply that is cut off or empty (%#)", async (reply, message) => {
  const { url } = await serve(() => reply);
  const check = await checkTextModel({ provider: "openai-compatible", model: "m", base_url: url });
  expect(check).toEqual({ ok: false, message: expect.stringMatching(message) });
});

test("the AI SDK's warnings go to stderr once, and never to stdout", async () => {
  const [info, log, warn] = ["info", "log", "warn"].map((name) => vi.spyOn(console, name).mockReturnValue());
  onTestFinished(() => void vi.restoreAllMocks());
  const doGenerate = async () => ({
    content: [{ type: "text", text: "Stones." }],
    finishReason: { unified: "stop" },
    usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
    warnings: [{ type: "unsupported", feature: "maxOutputTokens" }],
  });
  const model = fromLanguageModel(new MockLanguageModelV3({ doGenerate }));
  await model.generate(PROMPT);
  await model.generate(PROMPT);
  expect([...info.mock.calls, ...log.mock.calls]).toEqual([]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("maxOutputTokens")]]);
});
