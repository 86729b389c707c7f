import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { createEmbedder, createReranker, createTextModel } from "../src";
import { failureOf } from "./support";

const { CAIRN_TEST_LLM_URL: base_url, CAIRN_TEST_CROSS_ENCODER: crossEncoder } = process.env;

function hasRuntime() {
  try {
    return Boolean(createRequire(import.meta.url).resolve("onnxruntime-node"));
  } catch {
    return false;
  }
}

const QUERY = "How are failed requests repeated?";
const DOCUMENTS = ["Bananas are yellow. ".repeat(400), "The client retries a failed HTTP call three times."];

test("without its runtime, the ONNX provider says what to install", async ({ skip }) => {
  skip(hasRuntime(), "onnxruntime-node is installed");
  const error = await failureOf(createEmbedder({ provider: "onnx" }));
  expect(error).toMatchObject({ code: "missing_dependency", message: expect.stringContaining("npm install") });
});

test("all-MiniLM-L6-v2 puts a question near its answer", async ({ skip }) => {
  skip(!hasRuntime(), "onnxruntime-node is not installed");
  const embedder = await createEmbedder({ provider: "onnx" }, { retry: true });
  const [query, ...documents] = await embedder.embed([QUERY, ...DOCUMENTS], { kind: "document" });
  const [far, near] = documents.map((vector) => vector.reduce((sum, x, i) => sum + x * Number(query?.[i]), 0));
  expect(query).toHaveLength(384);
  expect(far).toBeLessThan(0.2);
  expect(near).toBeGreaterThan(0.5);
});

test("a cross-encoder prefers the answer", async ({ skip }) => {
  skip(!hasRuntime() || !crossEncoder, "it needs onnxruntime-node, and a model named by CAIRN_TEST_CROSS_ENCODER");
  const [far, near] = await (await createReranker({ provider: "onnx", model: crossEncoder })).rerank(QUERY, DOCUMENTS);
  expect(Number(near) - Number(far)).toBeGreaterThan(5);
});

test("a model on llama.cpp answers, stops at its limit and refuses an overlong prompt", async ({ skip }) => {
  skip(!base_url, "CAIRN_TEST_LLM_URL does not name a llama.cpp server");
  const model = await createTextModel({ provider: "openai-compatible", model: "local", base_url });
  const ask = (prompt: string, maxOutputTokens: number) => model.generate({ system: "Help.", prompt, maxOutputTokens });
  expect((await ask("What is the capital of France?", 20)).text).toContain("Paris");
  expect(await ask("Tell a long story.", 3)).toMatchObject({ truncated: true, usage: { outputTokens: 3 } });
  expect((await failureOf(ask("word ".repeat(model.contextTokens), 3))).code).toBe("provider_rejected_input");
});
