// Runs the examples of docs/models.md as they are written, but for the host, against servers with each service's quirks.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { createTextModel } from "../src";
import { chat, PROMPT, refusal, serve } from "./support";

const page = readFileSync(new URL("../../../docs/models.md", import.meta.url), "utf8").replaceAll("\r\n", "\n");

function example(heading, language, origin) {
  const section = page.split(/^#+ /m).find((text) => text.startsWith(heading));
  return section
    .split(`\`\`\`${language}\n`)[1]
    .split("```")[0]
    .replace(/https:\/\/[^/"]+/g, origin);
}

async function ask(heading, path, handle, settings = {}) {
  const { url, requests } = await serve((request) => {
    if (request.url !== path) return refusal(404, "Resource not found");
    const key = request.headers["x-api-key"] ?? request.headers.authorization;
    return key?.endsWith("YOUR_KEY") ? handle(request.body) : refusal(401, "No key");
  });
  const model = await createTextModel({ ...JSON.parse(example(heading, "json", url)).llm, ...settings });
  for (const _ of [1, 2]) expect((await model.generate(PROMPT)).text).toBe("Stones.");
  return requests;
}

test("the Azure example works with a deployment that refuses max_tokens, and is refused only once", async () => {
  const message =
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
  const requests = await ask("Use Azure", "/openai/v1/chat/completions", (body) =>
    "max_tokens" in body ? refusal(400, message) : chat("Stones."),
  );
  expect(requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 100, 100]);
});

test.each([{}, { provider: "openai" }])("the gateway example works where store is refused (%j)", async (settings) => {
  const handle = (body) => ("store" in body ? refusal(400, "Unknown parameter: 'store'.") : chat("Stones."));
  const requests = await ask("Use a gateway", "/v1/chat/completions", handle, settings);
  expect(requests.filter(({ body }) => body)).toHaveLength(2);
});

test.each([
  ["/anthropic/v1/messages", 3],
  ["/anthropic/messages", 2],
])("the Anthropic-compatible example works with a server at %s", async (path, count) => {
  const usage = { input_tokens: 11, output_tokens: 3 };
  const body = { type: "message", content: [{ type: "text", text: "Stones." }], stop_reason: "end_turn", usage };
  expect(await ask("Use an Anthropic-compatible", path, () => ({ body }))).toHaveLength(count);
});

test("the Bedrock example works", async () => {
  expect(await ask("Use Bedrock", "/openai/v1/chat/completions", () => chat("Stones."))).toHaveLength(2);
});

test("the host's Vertex example runs", async () => {
  const { url, requests } = await serve(() => chat("Stones."));
  const args = ["--input-type=module", "--eval", example("Use Bedrock or Vertex", "js", url)];
  const options = { cwd: new URL("..", import.meta.url), env: { ...process.env, VERTEX_TOKEN: "the-token" } };
  expect((await promisify(execFile)(process.execPath, args, options)).stdout).toBe("Stones.\n");
  expect(requests).toMatchObject([
    { url: expect.stringMatching(/openapi\/chat\/completions$/), headers: { authorization: "Bearer the-token" } },
  ]);
});
