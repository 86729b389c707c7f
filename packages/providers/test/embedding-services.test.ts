import { inspect } from "node:util";
import { expect, test } from "vitest";
import { checkEmbedder, createEmbedder, type EmbeddingSettings } from "../src";
import { failureOf, type Reply, type Request, serve, setEnv } from "./support";

/** Each vector holds its text's length. They come last first, which the `index` field allows. */
const vectors = ({ body }: Request): Reply => ({
  body: {
    data: body.input.map((text: string, index: number) => ({ index, embedding: [text.length, 1] })).reverse(),
    usage: { prompt_tokens: 1, total_tokens: 1 },
  },
});

async function setUp(handle: (request: Request) => Reply | undefined, settings: EmbeddingSettings = {}) {
  const { url, requests } = await serve(handle);
  const base_url = `${url}/v1?rev=7`;
  const embedder = await createEmbedder({ provider: "openai-compatible", model: "m", base_url, ...settings });
  return { requests, embedder, embed: (...texts: string[]) => embedder.embed(texts, { kind: "query" }) };
}

test.each([
  ["openai", { dimensions: 256 }],
  ["voyage", { output_dimension: 256, input_type: "query" }],
  ["ollama", { dimensions: 256 }],
  ["openai-compatible", { dimensions: 256 }],
] as const)("%s keeps the query string, the order and the width of the reply", async (provider, fields) => {
  const { embed, requests } = await setUp(vectors, { provider, api_key: "k", dimensions: 256 });
  expect((await embed("abc", "")).map((vector) => [...vector])).toEqual([
    [3, 1],
    [1, 1],
  ]);
  expect(requests).toMatchObject([
    { url: "/v1/embeddings?rev=7", headers: { authorization: "Bearer k" }, body: { input: ["abc", " "], ...fields } },
  ]);
});

test.each([
  [400, "at most 8 inputs", "provider_rejected_input"],
  [413, "", "provider_rejected_input"],
  [422, "batch size 50 > maximum allowed batch size 32", "provider_rejected_input"],
  [500, "input is too large to process. increase the physical batch size", "provider_rejected_input"],
  [400, "This model does not support specifying dimensions.", "provider_failed"],
  [401, "no", "provider_failed"],
  [404, "no such model", "provider_failed"],
  [500, "crashed", "provider_failed"],
  [429, "insufficient_quota", "provider_failed"],
  [429, "slow down", "provider_rate_limited"],
  [503, "loading", "provider_rate_limited"],
])("%i %j is %s, after one request", async (status, message, code) => {
  const { embed, requests } = await setUp(() => ({ status, body: { error: { message } } }));
  expect(await failureOf(embed("a"))).toMatchObject({ code, message: expect.stringContaining(`answered ${status}`) });
  expect(requests).toHaveLength(1);
});

test.each([
  [{ "retry-after": "2" }, 2000],
  [{ "retry-after-ms": "150", "retry-after": "1" }, 150],
  [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, 0],
  [{}, undefined],
])("the wait in %j is passed on", async (headers, wait) => {
  const { embed } = await setUp(() => ({ status: 429, headers }));
  expect((await failureOf(embed("a"))).retryAfterMs).toBe(wait);
});

test.each([
  [{ data: [{ embedding: [1] }] }],
  [{ data: [{ embedding: [1] }, { embedding: [1, 2] }] }],
  [Buffer.from("<html>")],
])("a malformed reply is an error (%#)", async (body) => {
  const { embed } = await setUp(() => ({ body }));
  await expect(embed("a", "b")).rejects.toThrow(/wrong shape/);
});

test("keys reach no error and no id", async () => {
  const { url } = await serve(({ url, headers }) => ({ status: 401, body: { error: url + headers.authorization } }));
  const settings = { model: "m", base_url: `${url}/v1?api-key=hush1`, api_key: "hush2" };
  const embedder = await createEmbedder({ provider: "openai", ...settings });
  const error = await failureOf(embedder.embed(["a"], { kind: "query" }));
  expect(error.message).toContain("[hidden]");
  expect(inspect(error, { depth: null }) + embedder.id).not.toContain("hush");
});

test("a vendor's key from the environment goes to no other address, and redirects are not followed", async () => {
  setEnv({ OPENAI_API_KEY: "from-the-environment" });
  const elsewhere = await serve(vectors);
  const { embed, requests } = await setUp(() => ({ status: 307, headers: { location: elsewhere.url } }), {
    provider: "openai",
  });
  await expect(embed("a")).rejects.toThrow(/answered 307/);
  expect(requests[0]?.headers.authorization).toBeUndefined();
  expect(elsewhere.requests).toEqual([]);
});

test("an address with no provider is used, not ignored", async () => {
  const { url, requests } = await serve(vectors);
  await (await createEmbedder({ model: "m", base_url: url })).embed(["a"], { kind: "query" });
  expect(requests).toHaveLength(1);
});

test("whatever changes the vectors changes the id", async () => {
  const { url } = await serve(vectors);
  const changes = [{}, { model: "n" }, { dimensions: 8 }, { document_prefix: "d: " }, { base_url: `${url}/other` }];
  const embedders = await Promise.all(
    changes.map((change) => createEmbedder({ provider: "ollama", model: "m", base_url: url, ...change })),
  );
  expect(new Set(embedders.map(({ id }) => id)).size).toBe(changes.length);
});

test("prefixes, limits and the time-out come from the settings", async () => {
  const { embed, embedder, requests } = await setUp(vectors, { query_prefix: "query: ", batch_size: 8 });
  await embed("a");
  expect(requests[0]?.body.input).toEqual(["query: a"]);
  expect(embedder.limits.inputsPerBatch).toBe(8);
  const silent = await setUp(() => undefined, { timeout: 0.1 });
  expect((await failureOf(silent.embed("a"))).code).toBe("timed_out");
});

test.each([
  [{ provider: "openai" }, /Set OPENAI_API_KEY/],
  [{ provider: "ollama" }, /needs "model"/],
  [{ provider: "openai-compatible", model: "m" }, /needs "base_url"/],
  [{ provider: "ollama", model: "m", base_url: "localhost:11434" }, /must start with http/],
  [{ provider: "ollama", model: "m", batch_size: 0 }, /"batch_size" must be/],
  [{ provider: "other" }, /must be one of model2vec/],
])("%j is refused", async (settings, message) => {
  setEnv({ OPENAI_API_KEY: undefined });
  const error = await failureOf(createEmbedder(settings as EmbeddingSettings));
  expect(error).toMatchObject({ code: "invalid_config", message: expect.stringMatching(message) });
});

test("a proxy is used, but not for loopback addresses", async () => {
  const [proxy, { url }] = await Promise.all([serve(() => ({ status: 407 })), serve(vectors)]);
  setEnv({ http_proxy: proxy.url, no_proxy: "" });
  const checkAt = (base_url: string) => checkEmbedder({ provider: "ollama", model: "m", base_url, timeout: 60 });
  expect(await checkAt(url)).toMatchObject({ ok: true });
  expect(await checkAt(url.replace("127.0.0.1", "[::ffff:127.0.0.1]"))).toMatchObject({ ok: false });
  expect(proxy.requests).toHaveLength(1);
});
