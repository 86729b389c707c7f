import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { at, listAt, numberAt, parseLines, textAt, tryParse } from "../json";
import { describedFailure } from "../service/failures";
import type { TextModelSettings } from "../settings";
import type { Backend, Reply } from "./backend";
import { chooseProgram, exitFailure, type Outcome, type Program, runProgram } from "./program";

/** These flags turn off tools, MCP servers, hooks, plugins, CLAUDE.md and the saved session. */
const ISOLATION = ["--tools", "", "--strict-mcp-config", "--safe-mode", "--no-session-persistence"];
/** The model takes 200,000 tokens, and the CLI needs some of them for its own additions. */
const CONTEXT_TOKENS = 180_000;
const INPUT_FIELDS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
const ADVICE = 'Check that "claude" is up to date and signed in.';

/** The user's own Claude Code, with their own sign-in. */
export function claudeCodeBackend(settings: TextModelSettings): Backend {
  const { model = settings.role === "utility" ? "haiku" : "sonnet", reasoning_effort, api_key, base_url } = settings;
  const program = chooseProgram(settings, "claude");
  const choices = ["--model", model, ...(reasoning_effort ? ["--effort", reasoning_effort] : [])];
  const env = {
    // Some versions refuse to start under another Claude Code, which is where an MCP server runs.
    CLAUDECODE: undefined,
    // Otherwise `@path` in repository text is replaced by the contents of that file.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
    ...(api_key && { ANTHROPIC_API_KEY: api_key }),
    ...(base_url && { ANTHROPIC_BASE_URL: base_url }),
  };
  return {
    ...program,
    name: `claude-code-cli/${model}`,
    contextTokens: settings.context_tokens ?? CONTEXT_TOKENS,
    async complete({ system, prompt, signal }) {
      const outcome = await runProgram(program, signal, async (scratch) => {
        const systemFile = join(scratch, "system.txt");
        await writeFile(systemFile, system || "Answer the request.");
        return {
          args: ["-p", "--output-format", "json", ...choices, ...ISOLATION, "--system-prompt-file", systemFile],
          // A leading slash would be taken for a command.
          input: /^\s*\//.test(prompt) ? `Request:\n${prompt}` : prompt,
          env,
        };
      });
      return replyOf(program, outcome);
    },
  };
}

function replyOf(program: Program, outcome: Outcome): Reply {
  // With the user's `verbose` setting, the output is a list of every message.
  const messages = [tryParse(outcome.stdout) ?? parseLines(outcome.stdout)].flat(2);
  const result = messages.findLast((message) => textAt(message, "type") === "result");
  if (!result) throw exitFailure(program, outcome, ADVICE);
  const text = textAt(result, "result");
  const subtype = textAt(result, "subtype") ?? "success";
  if (at(result, "is_error") || subtype !== "success") {
    const reason =
      text ||
      listAt(result, "errors")
        .filter((error) => typeof error === "string")
        .join("; ") ||
      subtype;
    const status = numberAt(result, "api_error_status");
    throw describedFailure(program, status ? `${reason} (status ${status})` : reason, ADVICE);
  }
  if (outcome.status !== 0) throw exitFailure(program, outcome, ADVICE);
  return {
    text: text ?? "",
    truncated: textAt(result, "stop_reason") === "max_tokens",
    inputTokens: INPUT_FIELDS.reduce((sum, field) => sum + (numberAt(result, "usage", field) ?? 0), 0),
    outputTokens: numberAt(result, "usage", "output_tokens"),
  };
}
