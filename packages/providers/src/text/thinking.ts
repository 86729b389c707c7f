// Many models think before they answer, and their thoughts count against the limit on output. With a limit that fits
// only the answer, such a model may stop before its first word.
import { estimateTokens } from "@x/common";
import { asOneText, type Backend, type Reply } from "./backend";

const THINKING_TOKENS = 16_384;
const THINKS_BY_DEFAULT = /(^|\/)(gpt-[5-9](?!.*-chat)|o\d|gemini-(?!2\.0|1))|claude-[a-z]+-[5-9]/;
/** The prompt's size is only an estimate, and some servers refuse a limit that passes the end of the context. */
const PROMPT_MARGIN = 1.25;

const stoppedWhileThinking = ({ text, truncated }: Reply) =>
  truncated && !text.replace(/^\s*<think>.*?(<\/think>|$)/s, "").trim();

/**
 * Raises the limit on output for a model that thinks, as far as its context allows. A model that is not known to
 * think shows it by stopping before its first word. It is then asked again, and has the room from then on.
 */
export function withRoomToThink(backend: Backend, isKnownToThink = THINKS_BY_DEFAULT.test(backend.name)): Backend {
  let thinks = isKnownToThink;
  return {
    ...backend,
    async complete(prompt) {
      const promptTokens = Math.ceil(estimateTokens(asOneText(prompt)) * PROMPT_MARGIN);
      const room = Math.min(THINKING_TOKENS, backend.contextTokens - promptTokens - prompt.maxOutputTokens);
      if (room <= 0) return backend.complete(prompt);
      const roomy = { ...prompt, maxOutputTokens: prompt.maxOutputTokens + room };
      if (thinks) return backend.complete(roomy);
      const first = await backend.complete(prompt);
      if (!stoppedWhileThinking(first)) return first;
      thinks = true;
      const second = await backend.complete(roomy);
      return {
        ...second,
        inputTokens: (first.inputTokens ?? 0) + (second.inputTokens ?? 0),
        outputTokens: (first.outputTokens ?? 0) + (second.outputTokens ?? 0),
      };
    },
  };
}
