// Not a language model: a fixed script that stands in for one, so that the example runs with no key.
// It calls `read_code` with the question, and then repeats what the tool returned.
import { MockLanguageModelV3 } from "ai/test";

const reply = (part, reason) => ({
  content: [part],
  finishReason: { unified: reason },
  usage: { inputTokens: {}, outputTokens: {} },
  warnings: [],
});

export const scriptedModel = (question) =>
  new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const result = prompt.findLast(({ role }) => role === "tool")?.content[0].output.value;
      if (result === undefined) {
        const input = JSON.stringify({ question, max_tokens: 1500 });
        return reply({ type: "tool-call", toolCallId: "1", toolName: "read_code", input }, "tool-calls");
      }
      const label = "[Scripted model. Set MODEL_URL for a real one, which would answer from this text.]";
      return reply({ type: "text", text: `${label}\n\n${result}` }, "stop");
    },
  });
