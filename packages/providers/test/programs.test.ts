import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { checkTextModel, createTextModel, type TextModelSettings } from "../src";
import { failureOf, PROMPT, scratch, serve, setEnv } from "./support";

/** Puts a stand-in on an otherwise empty PATH, in a folder with a space: a `.cmd` shim on Windows. */
function install(name: string, behaviour: string) {
  const folder = scratch();
  const [script, log] = [join(folder, "stand-in.cjs"), join(folder, "log.json")];
  writeFileSync(
    script,
    `const fs = require("fs"), args = process.argv.slice(2), input = fs.readFileSync(0, "utf8");
    const systemFile = args.includes("--system-prompt-file") && args.at(-1);
    const { CLAUDECODE, CAIRN_MODEL_CALL, CLAUDE_CODE_DISABLE_ATTACHMENTS } = process.env;
    fs.writeFileSync(${JSON.stringify(log)}, JSON.stringify({
      args, input, cwd: process.cwd(), files: fs.readdirSync("."),
      env: { CLAUDECODE, CAIRN_MODEL_CALL, CLAUDE_CODE_DISABLE_ATTACHMENTS },
      system: systemFile && fs.readFileSync(systemFile, "utf8"),
    }));
    ${behaviour}`,
  );
  const launch = `"${process.execPath}" "${script}"`;
  if (process.platform === "win32") writeFileSync(join(folder, `${name}.cmd`), `@${launch} %*`);
  else writeFileSync(join(folder, name), `#!/bin/sh\nexec ${launch} "$@"`, { mode: 0o755 });
  setEnv({ PATH: folder, CODEX_HOME: folder, CAIRN_MODEL_CALL: undefined });
  return { script, seen: () => JSON.parse(readFileSync(log, "utf8")) };
}

const print = (...events: unknown[]) =>
  events.map((e) => `console.log(${JSON.stringify(JSON.stringify(e))});`).join("");
const ask = async (settings: TextModelSettings, prompt = {}) =>
  (await createTextModel({ max_retries: 0, ...settings })).generate({ ...PROMPT, ...prompt });

const result = { type: "result", subtype: "success", is_error: false, result: "Stones." };
const message = (text: string) => ({ type: "item.completed", item: { type: "agent_message", text } });

test("Claude Code runs isolated, with a large prompt on stdin, even under another Claude Code", async () => {
  const usage = { input_tokens: 1, cache_read_input_tokens: 10, output_tokens: 3 };
  const { seen } = install("claude", print({ ...result, usage, stop_reason: "max_tokens" }));
  setEnv({ CLAUDECODE: "1" });
  const prompt = `/clear ${"é".repeat(200_000)}`;
  expect(await ask({ provider: "claude-code-cli", role: "utility" }, { prompt })).toEqual({
    text: "Stones.",
    truncated: true,
    usage: { inputTokens: 11, outputTokens: 3 },
  });
  expect(seen()).toMatchObject({ input: `Request:\n${prompt}`, system: PROMPT.system, files: [] });
  expect(seen().env).toEqual({ CAIRN_MODEL_CALL: "1", CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" });
  expect(seen().args.join(" ")).toContain("--model haiku --tools  --strict-mcp-config --safe-mode");
  expect(existsSync(seen().cwd)).toBe(false);
});

test("Codex gives its last message, and survives a reconnection", async () => {
  const done = { type: "turn.completed", usage: { input_tokens: 11, output_tokens: 3 } };
  const { seen } = install(
    "codex",
    print({ type: "error", message: "Reconnecting" }, message("Hm"), message("Ok"), done),
  );
  expect(await ask({ provider: "codex-cli", reasoning_effort: "high" })).toMatchObject({
    text: "Ok",
    usage: { inputTokens: 11, outputTokens: 3 },
  });
  expect(seen().args.join(" ")).toMatch(/^exec --json .*--ignore-user-config --sandbox read-only.*effort="high" -$/);
  expect(seen().input).toBe("Be brief.\n\nWhat is a cairn?");
});

test("any program can be a model, and its usage is counted for it", async () => {
  const { script, seen } = install("llm", "console.log(input.toUpperCase())");
  const reply = await ask({ provider: "command", command: [process.execPath, script, "a b; $HOME"] }, { system: "" });
  expect(reply.text).toBe("WHAT IS A CAIRN?");
  expect(reply.usage.inputTokens).toBeGreaterThan(4);
  expect(seen().args).toEqual(["a b; $HOME"]);
});

test.each([
  ["claude-code-cli", print({ ...result, is_error: true, result: "Not logged in" }), "Not logged in"],
  ["claude-code-cli", print({ type: "result", subtype: "error_max_turns", errors: ["Too many"] }), "Too many"],
  ["claude-code-cli", 'console.error("unknown option"); process.exitCode = 1', "status 1: unknown option"],
  ["claude-code-cli", 'console.log("Please update")', "without an answer: Please update"],
  ["codex-cli", print(message("Half"), { type: "turn.failed", error: { message: "Usage limit" } }), "Usage limit"],
  ["codex-cli", print(message("Half")), "without an answer"],
  ["command", print({ error: { message: "No such model" } }), "No such model"],
  ["command", 'console.log("Half"); console.error("\\x1b[31mBad hush"); process.exitCode = 3', "3: Bad [hidden]"],
  ["command", 'process.stdout.write("x".repeat(17 << 20))', "more than 16 MB"],
] as const)("a failure of %s is never an answer (%#)", async (provider, behaviour, reason) => {
  install("stand-in", behaviour);
  const error = await failureOf(ask({ provider, command: "stand-in", api_key: "hush" }));
  expect(error).toMatchObject({ code: "provider_failed", message: expect.stringContaining(reason) });
});

test("an overloaded CLI is tried again", async () => {
  const overloaded = print({ ...result, is_error: true, result: "API Error", api_error_status: 529 });
  const mark = '__filename + ".ran"';
  install(
    "claude",
    `if (fs.existsSync(${mark})) { ${print(result)} } else { fs.writeFileSync(${mark}, ""); ${overloaded} }`,
  );
  expect((await ask({ provider: "claude-code-cli", max_retries: 1 })).text).toBe("Stones.");
});

test("cancelling stops the program's children too", async () => {
  const controller = new AbortController();
  let childIsGone = false;
  const { url } = await serve((_, response) => {
    response.on("close", () => {
      childIsGone = true;
    });
    controller.abort("enough");
    return undefined;
  });
  install("llm", `require("child_process").spawn(process.execPath, ["-e", "require('http').get('${url}')"])`);
  await expect(ask({ provider: "command", command: "llm" }, { signal: controller.signal })).rejects.toBe("enough");
  await vi.waitUntil(() => childIsGone, 20_000);
});

test("a program that hangs is timed out", async () => {
  install("llm", "setTimeout(() => {}, 60_000)");
  expect((await failureOf(ask({ provider: "command", command: "llm", timeout: 0.2 }))).code).toBe("timed_out");
});

test("a model's own program cannot start another", async () => {
  install("claude", print(result));
  setEnv({ CAIRN_MODEL_CALL: "1" });
  await expect(ask({ provider: "claude-code-cli" })).rejects.toThrow(/CAIRN_MODEL_CALL is set/);
});

test("the check tells a working program from a missing one", async () => {
  install("claude", print(result));
  expect(await checkTextModel({ provider: "claude-code-cli" })).toMatchObject({ ok: true });
  expect((await checkTextModel({ provider: "codex-cli" })).message).toMatch(/"codex" was not found. Install it/);
});
