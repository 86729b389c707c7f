import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { published, root } from "../scripts/checkout.mjs";
import { codeBlocks } from "./support/pages";
import { bakery, filesUnder, output, sandbox } from "./support/sandbox";

const { top, folder, env } = sandbox();
symlinkSync(join(root, "node_modules"), join(top, "node_modules"), "junction");

const prompts = [];
const scriptedModel = createServer(async (request, response) => {
  prompts.push(await text(request));
  const message = { role: "assistant", content: "The program starts in `main`." };
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason: "stop" }] }));
});
beforeAll(() => once(scriptedModel.listen(0, "127.0.0.1"), "listening"));
afterAll(() => void scriptedModel.close());

function runInProject(program) {
  const MODEL_URL = `http://127.0.0.1:${scriptedModel.address().port}/v1`;
  return output(process.execPath, [program], { cwd: folder(bakery), env: { ...env, MODEL_URL } });
}

test.each(published)("$folder has a README with an example", ({ folder }) => {
  expect(codeBlocks(`${folder}/README.md`, "js")).not.toEqual([]);
});

const examples = filesUnder(".", /^README\.md$/).flatMap((page) =>
  codeBlocks(page, "js").map((code, at) => [at + 1, page, code]),
);

test.each(examples)("example %i of %s runs", async (_number, _page, code) => {
  expect(await runInProject(join(folder({ "example.mjs": code }), "example.mjs"))).toMatch(/\w/);
});

test.each(filesUnder("examples", /^index\.mjs$/))("%s runs", async (program) => {
  expect(await runInProject(join(root, program))).toMatch(/\w/);
});

test("the agent offers its tools to the model that the user names", async () => {
  expect(await runInProject(join(root, "examples/agent/index.mjs"))).toBe("The program starts in `main`.\n");
  const tools = JSON.parse(prompts.at(-1)).tools.map((tool) => tool.function.name);
  expect([tools.includes("read_code"), tools.includes("memory")]).toEqual([true, false]);
});

test("the host app's own model is shown the code, and its answer is cited", async () => {
  const report = await runInProject(join(root, "examples/host-app/index.mjs"));
  expect(prompts.join()).toContain("def main()");
  expect(report).toMatch(/The program starts in `main`.*\.py:\d/);
});
