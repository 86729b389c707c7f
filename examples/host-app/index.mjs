// node examples/host-app/index.mjs FOLDER "QUESTION", with a model served at MODEL_URL (by default, Ollama's address).
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { openCodebase } from "@x/research";

const [root = ".", question = "Where does the program start?"] = process.argv.slice(2);
const { MODEL_URL = "http://localhost:11434/v1", MODEL = "qwen3" } = process.env;
const model = createOpenAICompatible({ name: "local", baseURL: MODEL_URL })(MODEL);

const codebase = await openCodebase({ root, model });
const report = await codebase.research({ question }).finally(codebase.close);
console.log(report.markdown);
