import { numberAt, parseLines, textAt } from "../json";
import { describedFailure, MIN_SECRET_LENGTH } from "../service/failures";
import type { TextModelSettings } from "../settings";
import { asOneText, type Backend, type Reply } from "./backend";
import { codexProvider } from "./codex-provider";
import { chooseProgram, exitFailure, type Outcome, type Program, runProgram } from "./program";

const DISABLED_FEATURES = [
  ...["unified_exec", "js_repl", "apps", "plugins", "hooks", "codex_hooks", "multi_agent", "memories"],
  ...["browser_use", "computer_use", "view_image", "image_generation"],
];

/** Codex has no one switch for its tools. Its user configuration is skipped because that lists MCP servers. */
const ISOLATION = [
  ...["--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--sandbox", "read-only"],
  ...["--disable", "shell_tool", "-c", 'web_search="disabled"'],
  // Set this way, a feature that the installed version lacks is not an error.
  ...DISABLED_FEATURES.flatMap((feature) => ["-c", `features.${feature}=false`]),
];
const CONTEXT_TOKENS = 200_000;
const ADVICE = 'Check that "codex" is up to date and signed in.';

/** The user's own Codex CLI, with their own provider and sign-in. */
export function codexBackend(settings: TextModelSettings): Backend {
  const { model, reasoning_effort: effort = settings.role === "utility" ? "low" : "medium" } = settings;
  const chosen = chooseProgram(settings, "codex");
  const { args: provider, env } = codexProvider(settings, chosen.leadingArguments);
  // A header's value may be as short as "1", and hiding that would garble every message.
  const secrets = [...chosen.secrets, ...Object.values(env).filter((value) => value.length >= MIN_SECRET_LENGTH)];
  const program = { ...chosen, secrets };
  const choices = [...(model ? ["--model", model] : []), "-c", `model_reasoning_effort="${effort}"`];
  const args = ["exec", "--json", ...ISOLATION, ...provider, ...choices, "-"];
  return {
    ...program,
    name: `codex-cli/${model ?? "default"}`,
    contextTokens: settings.context_tokens ?? CONTEXT_TOKENS,
    complete: async (prompt) =>
      replyOf(program, await runProgram(program, prompt.signal, () => ({ args, env, input: asOneText(prompt) }))),
  };
}

function replyOf(program: Program, outcome: Outcome): Reply {
  const events = parseLines(outcome.stdout);
  const ofType = (type: string) => events.filter((event) => textAt(event, "type") === type);
  const [completed, failed, error] = ["turn.completed", "turn.failed", "error"].map((type) => ofType(type).at(-1));
  // An `error` before a completed turn was only a reconnection.
  const reason = textAt(failed, "error", "message") ?? (completed ? undefined : textAt(error, "message"));
  if (reason) throw describedFailure(program, reason, ADVICE);
  if (!completed || outcome.status !== 0) throw exitFailure(program, outcome, ADVICE);
  const answer = ofType("item.completed").findLast((event) => textAt(event, "item", "type") === "agent_message");
  return {
    text: textAt(answer, "item", "text") ?? "",
    inputTokens: numberAt(completed, "usage", "input_tokens"),
    outputTokens: numberAt(completed, "usage", "output_tokens"),
  };
}
