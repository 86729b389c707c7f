import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { MockLanguageModelV3 } from "ai/test";
import { expect, onTestFinished, test } from "vitest";
import { CairnError, openCodebase } from "../src/index";

const refund = 'def issue_refund(order):\n    """Pays a refund back."""\n    return order.total\n';

async function open(files, options = {}) {
  const root = mkdtempSync(join(tmpdir(), "cairn host "));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  const env = { XDG_CONFIG_HOME: join(root, ".config"), CAIRN_EMBEDDING_PROVIDER: "none" };
  const codebase = await openCodebase({ root, env, ...options });
  onTestFinished(() => codebase.close().then(() => rmSync(root, { recursive: true })));
  return codebase;
}

test("a host's model is shown the evidence, unless the call asks for none", async () => {
  const model = new MockLanguageModelV3({
    doGenerate: {
      content: [{ type: "text", text: "## Overview\n\n`issue_refund` pays the order's total back (`refund.py:1-3`)." }],
      finishReason: { unified: "stop" },
      usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
      warnings: [],
    },
  });
  const codebase = await open({ "refund.py": refund }, { model });
  const question = "how is a refund issued?";
  await codebase.research({ question, llm: false });
  expect(model.doGenerateCalls).toEqual([]);
  expect((await codebase.research({ question })).markdown).toMatch(/pays the order's total back.*refund\.py:1-3/);
  expect(JSON.stringify(model.doGenerateCalls)).toContain("Pays a refund back.");
});

test("a host's embedder and grammar are used", async () => {
  const limits = { inputsPerBatch: 8, tokensPerBatch: 9999, tokensPerInput: 999, concurrency: 1 };
  const embed = async (texts) => texts.map((text) => Float32Array.from(/refund|money/.test(text) ? [1, 0] : [0, 1]));
  const wasm = fileURLToPath(new URL("../../chunker/grammars/tree-sitter-python.wasm.gz", import.meta.url));
  const grammars = [{ language: "snake", wasm, extensions: [".snake"], units: { function_definition: "function" } }];
  const files = { "a.snake": refund, "b.snake": "def other():\n    pass\n" };
  const codebase = await open(files, { embedder: { id: "host", local: true, limits, embed }, grammars });
  const { hits } = await codebase.search({ query: "money", semantic: true });
  expect(hits[0]).toMatchObject({ language: "snake", symbol: "issue_refund" });
});

test("leaving an export early frees the index, and a closed codebase says so", async () => {
  const codebase = await open({ "a.py": refund, "b.py": refund });
  for await (const chunk of await codebase.exportChunks()) {
    expect(chunk.path).toBe("a.py");
    break;
  }
  await codebase.close();
  await expect(codebase.status()).rejects.toThrow(/closed/);
});

test("wrong input is a CairnError that names the field", async () => {
  const error = await (await open({})).search({ limit: 2 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(CairnError);
  expect(error).toMatchObject({ code: "invalid_input", message: "query is required." });
});
