import { openCodebase } from "@x/research";
import { MockLanguageModelV3 } from "ai/test";
import { expect, test, vi } from "vitest";
import { scratch } from "../packages/indexer/test/scratch";

function open(options = {}) {
  const folder = scratch({ "refund.py": "def issue_refund(order):\n    return order.total\n" });
  const env = { XDG_CONFIG_HOME: folder.at(".config"), CAIRN_EMBEDDING_PROVIDER: "none" };
  return { folder, opening: openCodebase({ root: folder.root, env, ...options }) };
}

test("closing a codebase aborts its model call, and the research rejects", async () => {
  const model = new MockLanguageModelV3({ doGenerate: () => new Promise(() => {}) });
  const codebase = await open({ model }).opening;
  const outcome = codebase.research({ question: "how is a refund issued?" }).catch((error) => error);
  await vi.waitFor(() => expect(model.doGenerateCalls).not.toEqual([]), { timeout: 60_000 });
  await codebase.close();
  expect(await outcome).toMatchObject({ code: "invalid_input", message: expect.stringContaining("closed") });
  expect(model.doGenerateCalls.filter(({ abortSignal }) => !abortSignal.aborted)).toEqual([]);
});

test("doctor fails on a damaged index, and says how to mend it", async () => {
  const { folder, opening } = open();
  folder.write({ ".cairn/index.db": "not a database ".repeat(100) });
  const codebase = await opening;
  const indexCheck = async () => (await codebase.doctor()).checks.find(({ name }) => name === "index");
  expect(await indexCheck()).toMatchObject({ state: "failed", message: expect.stringMatching(/damaged.*force/) });
  await codebase.index({ force: true });
  expect(await indexCheck()).toMatchObject({ state: "ok" });
  await codebase.close();
});
