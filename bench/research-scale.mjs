// Research on a very large repository: the time of a warm question with no model, and how many clusters a broad
// question makes. The model is scripted, so this shows the pipeline's shape and nothing about its prose.
// Usage: node bench/research-scale.mjs MONOREPO   (made by the evaluation folder's monorepo.mjs)
import { openCodebase } from "@x/research";
import { cpuMs } from "./search/suite.mjs";

const [root] = process.argv.slice(2);
const config = { embedding: { provider: "none" } };
const broad = "How are errors handled and reported?";
const questions = [
  "how does work stealing work?",
  "How are memtables flushed to disk?",
  "How does the scrape loop append samples and mark series as stale when a target goes away?",
  "Where is a JSON field's name chosen?",
  broad,
];

const scripted = {
  specificationVersion: "v3",
  provider: "scripted",
  modelId: "scripted",
  supportedUrls: {},
  doGenerate: async ({ prompt }) => ({
    content: [{ type: "text", text: `## Overview\nThis is the code ${/\[\d+\]/.exec(JSON.stringify(prompt))?.[0]}.` }],
    finishReason: { unified: "stop" },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  }),
};

const codebase = await openCodebase({ root, model: scripted, config: { ...config, llm: { context_tokens: 200_000 } } });
await codebase.research({ question: "how is a request retried?", llm: false });
const rows = [];
for (const question of questions) {
  const before = cpuMs();
  const { sources } = await codebase.research({ question, llm: false });
  rows.push({ question: question.slice(0, 40), "CPU ms": Math.round(cpuMs() - before), first: sources[0]?.path });
}
console.table(rows);
const { clusters, usage, files } = await codebase.research({ question: broad });
console.log(broad, { clusters, ...usage, ...files });
await codebase.close();
