import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { expect, onTestFinished, test } from "vitest";
import { commands, createTools, locateRoot, openCodebase, renderHtml } from "../src";
import { fieldFor, toolDefinitions } from "../src/app/tools/definitions";
import { toolWording } from "../src/app/tools/wording";
import { tempFolder } from "./report/project";

async function open() {
  const root = tempFolder();
  writeFileSync(join(root, "tax.py"), "def vat(order):\n    return order.total * 0.2\n");
  const env = { XDG_CONFIG_HOME: tempFolder() };
  const codebase = await openCodebase({ root, env, config: { embedding: { provider: "none" } } });
  onTestFinished(codebase.close);
  return codebase;
}

test("the AI SDK runs the tools as they are", async () => {
  const input = JSON.stringify({ targets: ["vat"] });
  const model = new MockLanguageModelV3({
    doGenerate: {
      content: [{ type: "tool-call", toolCallId: "1", toolName: "read_code", input }],
      finishReason: { unified: "tool-calls" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    },
  });
  const tools = createTools(await open());
  const { toolResults } = await generateText({ model, tools, prompt: "?", stopWhen: stepCountIs(1) });
  expect(toolResults[0].output).toContain("== tax.py\n1 def vat(order):");
  expect(model.doGenerateCalls[0].tools.map(({ name }) => name)).toEqual(Object.keys(tools));
});

test("an unknown name or path is an answer, but a note that cannot be saved is an error", async () => {
  const { code_graph, search, memory, read_code } = createTools(await open());
  expect(await code_graph.execute({ query: "callers", target: "vet" })).toContain("Did you mean vat?");
  expect(await code_graph.execute({ query: "outline", target: "taxx.py" })).toContain("Nearest: tax.py.");
  expect(await search.execute({ query: "vat", paths: ["src/tax.py"] })).toContain("Nearest: tax.py.");
  expect(await read_code.execute({ targets: ["vet", " "], question: "", have: "" })).toContain("Did you mean vat?");
  expect(await code_graph.execute({ query: "callers", target: "vat", diff: "HEAD" })).toContain("takes no diff");
  await expect(memory.execute({ action: "add", text: "x", citations: ["vet"] })).rejects.toThrow(/not an indexed/);
  await expect(read_code.execute({})).rejects.toThrow("This call needs targets or question.");
});

test("each bound of an operation is an argument of the tool that leads to it", () => {
  for (const { input, routes } of Object.values(toolDefinitions())) {
    for (const route of routes) {
      const bounds = ["gaps", "gapOffset", "depth", "maxNodes", "diff", "cursor"].filter(
        (name) => name in commands[route.operation].input.shape,
      );
      expect(Object.keys(input.shape).map((name) => fieldFor(route, name))).toEqual(expect.arrayContaining(bounds));
    }
  }
});

test.each([
  ["callers", { option: "limit" }, "To go on, call again with a higher limit."],
  ["callers", { option: "gaps", value: 12 }, "To go on, call again with gaps 12."],
  ["impact", { option: "maxNodes" }, "To go on, call again with a higher maxNodes."],
  ["read", { option: "have", value: "r1" }, 'To go on, call again with have ["r1"].'],
  ["search", { option: "regex", value: true }, 'To go on, call again with mode "regex".'],
  ["search", { option: "multiHop", value: false }, 'To go on, call again with mode "hybrid".'],
  ["deps", { operation: "status" }, "To go on, call the status tool."],
  [
    "deps",
    { operation: "outline", value: "a.py" },
    'To go on, call the code_graph tool with query "outline" and target "a.py".',
  ],
  ["search", { operation: "doctor" }, "To go on, the user can run `cairn doctor`."],
  [
    "search",
    { operation: "index", option: "force", value: true },
    "To go on, the user can run `cairn index` with its force option.",
  ],
  ["impact", { option: "format", value: "dot" }, undefined],
])("during %s, the advice %j is worded as %s", (running, advice, sentence) => {
  expect(toolWording(running)({ purpose: "go on", ...advice })).toBe(sentence);
});

test("a bad argument is a coded error that names it", async () => {
  const codebase = await open();
  const calls = [
    [() => openCodebase("."), "options must be an object"],
    [() => openCodebase(null), "options must be an object"],
    [() => openCodebase({ root: 1 }), "options.root must be a string"],
    [() => openCodebase({ model: () => {} }), "options.model must be an AI SDK language model"],
    [() => openCodebase({ embedder: {} }), "options.embedder must be an object with the method embed"],
    [() => openCodebase({ grammars: "lua" }), "options.grammars must be an array"],
    [() => locateRoot({ cwd: [] }), "options.cwd must be a string"],
    [() => codebase.search("vat"), "expected object"],
    [() => codebase.status({}, null), "options must be an object"],
    [() => codebase.status({}, { signal: new AbortController() }), "options.signal must be an AbortSignal"],
    [() => codebase.watch({ onEvent: 1 }), "options.onEvent must be a function"],
    [() => codebase.run("constructor"), "Name one of these methods"],
    [async () => renderHtml({ markdown: "" }), "report.question must be a string"],
    [async () => createTools(Promise.resolve(codebase)), "codebase.run must be a function"],
  ];
  for (const [call, message] of calls) {
    await expect(call()).rejects.toMatchObject({ code: "invalid_input", message: expect.stringContaining(message) });
  }
  const events = [];
  await (
    await openCodebase({
      root: codebase.root,
      env: { XDG_CONFIG_HOME: tempFolder() },
      embeder: {},
      onEvent: (event) => events.push(event),
    })
  ).close();
  expect(events).toMatchObject([{ code: "unknown_option", message: expect.stringContaining('"embedder"') }]);
  await expect(codebase.search({})).rejects.toMatchObject({ cause: { issues: [{ path: ["query"] }] } });
  await expect(openCodebase({ root: "a\0b" })).rejects.toMatchObject({ code: "not_found", cause: expect.any(Error) });
});

test("importing the package loads neither the highlighter, the layout engine nor the Markdown parser", () => {
  const hook = `export const resolve = (name, context, next) => {
    if (/lowlight|dagre|mdast|micromark/.test(name)) throw new Error(name);
    return next(name, context);
  };`;
  const script = `(await import("node:module")).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    console.log(typeof (await import("@x/research")).renderHtml);`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: import.meta.dirname });
  expect(String(output).trim()).toBe("function");
});
