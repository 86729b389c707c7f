// Damages good replies at random, from a fixed seed. Each call must give a sound result, or a clear error with no key.
import { inspect } from "node:util";
import { expect, test, vi } from "vitest";
import { createEmbedder, createReranker, createTextModel } from "../src";
import { chat, PROMPT, scratch, serve, setEnv } from "./support";

// Starting a process for each case would be slow, and only the reading of its output is under test.
const program = vi.hoisted(() => ({ outcome: {} }));
vi.mock("../src/text/program", async (original) => ({
  ...(await original()),
  runProgram: async () => program.outcome,
}));

const KEY = "hush/0123456789";
const CASES = 40;
const JUNK = [
  null,
  true,
  -1,
  0.5,
  1e300,
  "",
  [],
  {},
  [null],
  [[]],
  `\u001b[2J${KEY}\n`,
  "x".repeat(3000),
  { error: { message: KEY } },
];

function fuzzer(seed) {
  let state = seed;
  const below = (count) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % count;
  };
  const pick = (items) => items[below(items.length)];
  const damage = (value) => {
    if (typeof value !== "object" || below(5) === 0) return pick([...JUNK, undefined]);
    const key = pick(Object.keys(value));
    return Object.assign(structuredClone(value), { [key]: damage(value[key]) });
  };
  const text = (value) => {
    const json = JSON.stringify(damage(value)) ?? "";
    return below(6) === 0 ? `${KEY} ${json.slice(0, below(json.length + 1))}` : json;
  };
  return { pick, text };
}

async function expectSoundOrClear(call, isSound) {
  const outcome = await call.then(
    (result) => ({ result }),
    (error) => ({ error }),
  );
  if (!outcome.error) return expect(outcome.result).toSatisfy(isSound);
  expect(outcome.error).toMatchObject({ name: "CairnError", code: expect.stringMatching(/^provider_/) });
  expect(outcome.error.message).toMatch(/^\P{Cc}{20,1000}\.$/u);
  expect(outcome.error.message).not.toMatch(
    /Cannot read prop|is not (a function|iterable)|\[object |could not be reached/,
  );
  expect(inspect(outcome.error, { depth: null })).not.toContain("hush");
}

async function fuzzService(good, open, isSound) {
  const { pick, text } = fuzzer(7);
  const { url } = await serve(() => ({
    status: pick([200, 200, 200, 200, 200, 200, 307, 400, 401, 404, 413, 429, 500, 503]),
    headers: { "retry-after": "0" },
    body: Buffer.from(text(good)),
  }));
  const call = await open({ model: "m", base_url: url, api_key: KEY });
  for (let count = 0; count < CASES; count++) await expectSoundOrClear(call(), isSound);
}

const isAnswer = ({ text, truncated, usage }) =>
  typeof text === "string" && (text !== "" || truncated) && Object.values(usage).every(Number.isFinite);
const usage = { input_tokens: 1, output_tokens: 1 };

test.each([
  ["openai-compatible", chat("Stones.").body],
  ["openai", chat("Stones.").body],
  ["anthropic", { type: "message", content: [{ type: "text", text: "Stones." }], stop_reason: "end_turn", usage }],
  ["google", { candidates: [{ content: { role: "model", parts: [{ text: "Stones." }] }, finishReason: "STOP" }] }],
  ["ollama", { message: { content: "Stones." }, done_reason: "stop", prompt_eval_count: 1, eval_count: 1 }],
])("damaged text from %s gives an answer or a clear error", (provider, good) => {
  const open = async (settings) => {
    const model = await createTextModel({ ...settings, provider, max_retries: 0, context_tokens: 4096 });
    return () => model.generate(PROMPT);
  };
  return fuzzService(good, open, isAnswer);
});

test.each(["openai-compatible", "voyage"])("damaged vectors from %s give vectors or a clear error", (provider) => {
  const open = async (settings) => {
    const embedder = await createEmbedder({ ...settings, provider });
    return () => embedder.embed(["a", "b"], { kind: "document" });
  };
  const good = { data: [0, 1].map((index) => ({ index, embedding: [1, index] })) };
  return fuzzService(
    good,
    open,
    (vectors) => vectors.length === 2 && vectors.every((vector) => vector.length > 0 && vector.every(Number.isFinite)),
  );
});

test("damaged scores give scores or a clear error", () => {
  const open = async (settings) => {
    const reranker = await createReranker({ ...settings, provider: "cohere" });
    return () => reranker.rerank("q", ["a", "b"]);
  };
  const good = { results: [0, 1].map((index) => ({ index, relevance_score: index })) };
  return fuzzService(good, open, (scores) => scores.length === 2 && scores.every(Number.isFinite));
});

test.each([
  ["claude-code-cli", [{ type: "result", subtype: "success", is_error: false, result: "Stones.", usage }]],
  ["claude-code-cli", [{ type: "result", subtype: "error_max_turns", errors: [KEY] }]],
  [
    "codex-cli",
    [
      { type: "item.completed", item: { type: "agent_message", text: "Stones." } },
      { type: "turn.completed", usage },
    ],
  ],
  ["codex-cli", [{ type: "turn.failed", error: { message: KEY } }]],
  ["command", [{ error: { message: KEY } }]],
])("damaged output of %s gives an answer or a clear error (%#)", async (provider, events) => {
  setEnv({ CODEX_HOME: scratch() });
  const { pick, text } = fuzzer(11);
  const model = await createTextModel({ provider, command: "stand-in", api_key: KEY, max_retries: 0 });
  for (let count = 0; count < CASES; count++) {
    program.outcome = {
      status: pick([0, 0, 0, 1, "SIGKILL"]),
      stdout: events.map(text).join("\n"),
      stderr: pick(["", KEY]),
    };
    await expectSoundOrClear(model.generate(PROMPT), isAnswer);
  }
});
