import { basename } from "node:path";
import { at, textAt, tryParse } from "../json";
import { describedFailure } from "../service/failures";
import type { TextModelSettings } from "../settings";
import { asOneText, type Backend } from "./backend";
import { chooseProgram, exitFailure, runProgram } from "./program";

const CONTEXT_TOKENS = 32_768;
const ADVICE = "It should read a prompt on stdin, print the answer and exit with 0.";

/** Any program that reads a prompt and prints an answer. */
export function commandBackend(settings: TextModelSettings): Backend {
  const program = chooseProgram(settings);
  return {
    ...program,
    name: `command/${settings.model ?? basename(program.file)}`,
    contextTokens: settings.context_tokens ?? CONTEXT_TOKENS,
    async complete(prompt) {
      const env = { CAIRN_MODEL: settings.model, CAIRN_MAX_OUTPUT_TOKENS: String(prompt.maxOutputTokens) };
      const outcome = await runProgram(program, prompt.signal, () => ({ input: asOneText(prompt), env }));
      if (outcome.status !== 0 || !outcome.stdout.trim()) throw exitFailure(program, outcome, ADVICE);
      // A wrapper around curl passes on its server's error and still exits with 0.
      const json = tryParse(outcome.stdout);
      if (at(json, "error") || at(json, "is_error")) {
        const reason = textAt(json, "error", "message") ?? textAt(json, "error") ?? textAt(json, "result");
        throw describedFailure(program, reason ?? outcome.stdout, "Run it by hand to see more.");
      }
      return { text: outcome.stdout };
    },
  };
}
