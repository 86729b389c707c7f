import { expect, test, vi } from "vitest";
import { createEmbedder, createTextModel } from "../src";
import { PROMPT, serve, setEnv } from "./support";

// These tests are about the vendor's own address, so every request is diverted to a loopback server.
const diversion = vi.hoisted(() => ({ to: "" }));
vi.mock("../src/service/http", async (original) => ({
  ...(await original<object>()),
  createFetch: () => (url: URL, init: RequestInit) => fetch(`${diversion.to}/${url.host}${url.pathname}`, init),
}));

async function vendor(body: unknown) {
  const { url, requests } = await serve(() => ({ body }));
  diversion.to = url;
  setEnv({ OPENAI_API_KEY: "from-the-environment" });
  return requests;
}

test("OpenAI is asked not to store the prompt, and given room to reason", async () => {
  const content = [{ type: "output_text", text: "Stones.", annotations: [] }];
  const requests = await vendor({
    created_at: 1,
    output: [{ type: "message", role: "assistant", id: "1", content }],
    usage: { input_tokens: 11, output_tokens: 3 },
  });
  const model = await createTextModel({ provider: "openai", role: "utility", reasoning_effort: "low" });
  expect(await model.generate(PROMPT)).toMatchObject({ text: "Stones.", truncated: false });
  expect(requests).toMatchObject([
    {
      url: "/api.openai.com/v1/responses",
      headers: { authorization: "Bearer from-the-environment" },
      body: { model: "gpt-6-luna", store: false, max_output_tokens: 16_484, reasoning: { effort: "low" } },
    },
  ]);
});

test("OpenAI's embedder says that text leaves the machine", async () => {
  const requests = await vendor({ data: [{ index: 0, embedding: [1, 0] }] });
  const embedder = await createEmbedder({ provider: "openai" });
  expect(embedder).toMatchObject({ id: "openai:text-embedding-3-small", local: false });
  expect(await embedder.embed(["a"], { kind: "document" })).toEqual([Float32Array.of(1, 0)]);
  expect(requests[0]?.url).toBe("/api.openai.com/v1/embeddings");
});

test("Anthropic's default model is given room to think, and its thoughts are not the answer", async () => {
  const requests = await vendor({
    type: "message",
    content: [
      { type: "thinking", thinking: "Hm.", signature: "s" },
      { type: "text", text: "Stones." },
    ],
    stop_reason: "end_turn",
    usage: { input_tokens: 11, output_tokens: 3 },
  });
  const model = await createTextModel({ provider: "anthropic", api_key: "the-key" });
  expect((await model.generate(PROMPT)).text).toBe("Stones.");
  expect(requests[0]?.body).toMatchObject({ model: "claude-sonnet-5-5", max_tokens: 16_484 });
});

test("Voyage's default embedder keeps the id under which users' vectors are stored", async () => {
  expect((await createEmbedder({ provider: "voyage", api_key: "the-key" })).id).toBe("voyage:voyage-code-3");
});
