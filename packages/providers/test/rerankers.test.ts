import { expect, test } from "vitest";
import { checkReranker, createReranker } from "../src";
import { serve } from "./support";

/** Scores by length, best first. */
const ranked = (documents: string[], field = "relevance_score") =>
  documents
    .map((text, index) => ({ index, [field]: text.length - 2 }))
    .sort((a, b) => Number(b[field]) - Number(a[field]));

test.each([
  ["cohere", { top_n: 3, model: "rerank-v3.5" }, (texts: string[]) => ({ results: ranked(texts) })],
  ["llama.cpp", { top_n: 3 }, (texts: string[]) => ({ results: ranked(texts) })],
  ["voyage", { top_k: 3 }, (texts: string[]) => ({ data: ranked(texts) })],
  ["tei", { texts: ["a", "ccc", "bb"] }, (texts: string[]) => ranked(texts, "score")],
] as const)("%s scores come back in the documents' order", async (provider, fields, shape) => {
  const { url, requests } = await serve(({ body }) => ({ body: shape(body.documents ?? body.texts) }));
  const reranker = await createReranker({ provider, base_url: `${url}/v1?rev=7` });
  expect(await reranker.rerank("q", ["a", "ccc", "bb"])).toEqual([-1, 1, 0]);
  expect(await reranker.rerank("q", [])).toEqual([]);
  expect(requests).toMatchObject([{ url: "/v1/rerank?rev=7", body: { query: "q", ...fields } }]);
});

test("TEI gets at most 32 texts at once, and a busy moment is waited out", async () => {
  const { url, requests } = await serve(({ body }) =>
    requests.length === 1 ? { status: 429, headers: { "retry-after": "0" } } : { body: ranked(body.texts, "score") },
  );
  const texts = Array.from({ length: 70 }, (_, index) => "x".repeat(index + 2));
  const scores = await (await createReranker({ provider: "tei", base_url: url })).rerank("q", texts);
  expect(scores).toEqual([...texts.keys()]);
  expect(Math.max(...requests.map(({ body }) => body.texts.length))).toBe(32);
});

test("on overflow, only the document that is too long is shortened", async () => {
  const overflow = { status: 500, body: { error: { message: "input is too large to process" } } };
  const { url } = await serve(({ body }) =>
    body.documents.join("").length > 600 ? overflow : { body: { results: ranked(body.documents) } },
  );
  const reranker = await createReranker({ provider: "llama.cpp", base_url: url });
  expect(await reranker.rerank("q", ["a".repeat(400), "b".repeat(2000), "cc"])).toEqual([398, 498, 0]);
});

test.each([
  [{ status: 400 }, /answered 400/],
  [{ body: { results: [{ index: 0, relevance_score: 1 }] } }, /no score for document 2/],
  [{ body: { results: ranked(["long", "x"]) } }, /ranks a sample wrongly/],
])("the check explains a server that does not work (%#)", async (reply, message) => {
  const { url } = await serve(() => reply);
  const check = await checkReranker({ provider: "cohere", base_url: url });
  expect(check).toEqual({ ok: false, message: expect.stringMatching(message) });
});
