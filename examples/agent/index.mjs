// An AI SDK agent that reads a codebase through Cairn's tools.
// Usage: node examples/agent/index.mjs [FOLDER] ["QUESTION"]
// Set MODEL_URL to an OpenAI-compatible address, with MODEL and perhaps MODEL_KEY. Without it, a script plays the model.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { createTools, openCodebase } from "@x/research";
import { generateText, stepCountIs } from "ai";
import { scriptedModel } from "./scripted-model.mjs";

const [root = ".", question = "Where does the program start?"] = process.argv.slice(2);
const { MODEL_URL, MODEL = "qwen3", MODEL_KEY } = process.env;
const model = MODEL_URL
  ? createOpenAICompatible({ name: "host", baseURL: MODEL_URL, apiKey: MODEL_KEY })(MODEL)
  : scriptedModel(question);

const codebase = await openCodebase({ root });
try {
  // This agent does its own reasoning and writes nothing, so it is given no tool that calls a model or saves a file.
  const tools = Object.entries(createTools(codebase)).filter(([, tool]) => tool.readOnly && !tool.callsModel);
  const { text } = await generateText({
    model,
    tools: Object.fromEntries(tools),
    system: "Answer from the code that the tools show you. Cite each claim as path:line.",
    prompt: question,
    stopWhen: stepCountIs(8),
    onStepFinish({ toolCalls }) {
      for (const { toolName, input } of toolCalls) console.error(`> ${toolName} ${JSON.stringify(input)}`);
    },
  });
  console.log(text || "The model used up its steps without answering.");
} finally {
  await codebase.close();
}
