import { createTextModel } from "@x/providers";
import { expect, test } from "vitest";
import { serve } from "../../../providers/test/support";
import { allowanceFor, planRound } from "../../src/answer/investigation/allowance";
import { parseTurn } from "../../src/answer/investigation/protocol";
import { openProject, scriptedModel, shop } from "../report/project";

const question = "How is tax added?";
const answer = "`cart_total` calls `add_tax` (`cart.py:4-7`).";

async function open(synthesis, files = shop) {
  const utility = scriptedModel(() => "1. OK");
  const events = [];
  const onEvent = (event) => events.push(event.step ?? event.code);
  const { run } = await openProject(files, { model: async (role) => ({ synthesis, utility })[role], onEvent });
  return { events, utility, ask: async (input = {}) => (await run("research", { question, ...input })).result };
}

test("the model reads in rounds and writes once, and the brief costs no further call", async () => {
  const model = scriptedModel([
    "read run_shop\ncallers cart_total\nnote start at main",
    "drop main.py\nread cart_total",
    answer,
  ]);
  const { ask, events, utility } = await open(model);
  const report = await ask();
  const prompts = model.requests.map(({ prompt }) => prompt);
  const holding = (text) => prompts.map((prompt) => prompt.includes(text));
  expect(holding("src/ cart.py main.py tax.py")).toEqual([true, false, false]);
  expect(holding("> callers cart_total")).toEqual([false, true, false]);
  expect(holding("argv = sys.argv")).toEqual([false, true, false]);
  expect(holding("start at main")).toEqual([false, true, true]);
  expect(report.markdown).toContain("`src/cart.py:4-7`");
  expect(report.sources[0]).toEqual({ path: "src/cart.py", startLine: 4, endLine: 7 });
  expect(report.files.read).toBe(new Set(report.sources.map(({ path }) => path)).size);
  expect(report.usage.calls).toBe(3 + utility.requests.length);
  expect(events).toContain("Reading main.py");
  expect((await ask({ brief: true })).reused).toBeDefined();
  expect(model.requests).toHaveLength(3);
});

test.each([
  [100, "return 'fee 99'"],
  [3000, "It is long, so ask for its parts."],
])("a file of %i functions comes whole only if the round has room for it", async (count, expected) => {
  const fees = Array.from({ length: count }, (_, at) => `def fee_${at}():\n    return 'fee ${at}'\n`).join("\n");
  const model = scriptedModel(["read fees.py\nread cart_total", answer]);
  await (await open(model, { ...shop, "src/fees.py": fees })).ask();
  expect(model.requests[1].prompt).toContain(expected);
});

test.each([
  ["sends neither requests nor an answer", "I am not sure.", 2],
  ["never stops asking", "read add_tax", 4],
  ["fails", new Error("out of credit"), 1],
])("code chooses what is read when the model %s", async (_, reply, calls) => {
  const model = scriptedModel((_, call) => (call <= calls ? reply : "`add_tax` adds it (`src/tax.py:4-6`)."));
  const { ask, events } = await open(model);
  const report = await ask({ depth: 2 });
  expect(events).toContain("model_could_not_read");
  expect([report.model, model.requests.length]).toEqual(["scripted", calls + 1]);
});

test("the model may find that the repository has nothing on the subject", async () => {
  const report = await (await open(scriptedModel(["grep levy", "NOTHING"]))).ask();
  expect([report.sources, report.usage.calls]).toEqual([[], 2]);
});

test("an API is asked by tool calls, and each request starts with the code of the one before", async () => {
  const turns = [["read run_shop"], ["read cart_total"]];
  const { url, requests } = await serve(() => {
    const asked = turns.shift();
    const content = asked
      ? [{ type: "tool_use", id: "call", name: "look_up", input: { requests: asked } }]
      : [{ type: "text", text: answer }];
    const usage = { input_tokens: 10, cache_read_input_tokens: 90, output_tokens: 5 };
    return { body: { type: "message", id: "m", content, stop_reason: asked ? "tool_use" : "end_turn", usage } };
  });
  const model = await createTextModel({ provider: "anthropic", api_key: "test-key", base_url: url });
  const report = await (await open(model)).ask();
  expect(report.markdown).toContain("`src/cart.py:4-7`");
  expect(report.usage.inputTokens).toBe(100 * report.usage.calls);
  expect(requests.map(({ body }) => body.tools[0].name)).toEqual(["look_up", "look_up", "look_up"]);
  const [, second, third] = requests.map(({ body }) => body.messages[0].content);
  expect(second.at(-2).cache_control).toEqual({ type: "ephemeral" });
  const textsOf = (parts) => parts.slice(0, second.length - 1).map(({ text }) => text);
  expect(textsOf(third)).toEqual(textsOf(second));
});

test.each([
  "I will look at these:\n```\nread a.ts:3-9\n```",
  "1. `read a.ts:3-9`",
  "- **READ**: `a.ts:3-9`",
  '{"requests": ["open a.ts:3-9"]}',
])("a request is recognised in %j", (reply) => {
  expect(parseTurn(reply).requests).toEqual([{ kind: "read", target: "a.ts:3-9" }]);
});

test("an answer whose lines start like requests is still an answer", () => {
  expect(parseTurn("Search works in two steps.\n- read access is checked first (`a.ts:3`).").type).toBe("answer");
});

test.each([undefined, 1, 2, 5])("a model that takes all it is offered stays within the tokens of depth %s", (depth) => {
  const allowance = allowanceFor(depth, 150_000);
  let [spent, code] = [3500, 0];
  for (let roundsDone = 0, rounds = 1; rounds > 0; roundsDone++) {
    spent += 1000 + code;
    const plan = planRound(allowance, { roundsDone, spent, carried: 1000 + code, code });
    expect(roundsDone + plan.rounds).toBeLessThanOrEqual(depth ?? 4);
    code += plan.tokens;
    rounds = plan.rounds;
  }
  expect(spent).toBeLessThanOrEqual(allowance.totalTokens);
  expect(spent).toBeGreaterThan(0.8 * allowance.totalTokens);
});
