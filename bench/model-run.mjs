// Research with the configured model, scored by the metrics of the flows suite. Existing indexes are kept.
// Usage: node bench/model-run.mjs EVAL_FOLDER --out FOLDER [--spool FOLDER] [--at-once N] QUESTION…
//
// A question is `mealie` (all of them), `mealie:2` (counted from 1), `mealie:flow` (by category) or `mealie:any text`.
// With --spool, the model is the evaluation folder's relay.mjs. Each question's prompts then appear in a folder of
// its own, such as SPOOL/mealie-2, and all the utility model's in SPOOL/utility.
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { openCodebase } from "@x/research";
import { averaged, loadSuite } from "./research/suite.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: "string" }, spool: { type: "string" }, "at-once": { type: "string", default: "16" } },
});
const [folder, ...wanted] = positionals;
if (!values.out || wanted.length === 0) {
  console.error("Usage: node bench/model-run.mjs EVAL_FOLDER --out FOLDER [--spool FOLDER] [--at-once N] QUESTION…");
  process.exit(2);
}
const only = wanted.map((each) => each.split(":")[0]);
const { repositories, citationsIn, citedRecall } = await loadSuite(folder, { suites: ["flows"], only });

function questionsFor(spelling, position) {
  const [, name, choice] = /^([^:]*):?(.*)$/s.exec(spelling);
  const repository = repositories.find((each) => each.name === name);
  if (!repository) throw new Error(`The flows suite has no repository named ${name}.`);
  const { root, questions } = repository;
  const chosen = questions
    .map((gold, at) => ({ label: `${name}-${at + 1}`, root, question: gold.query, gold }))
    .filter(({ gold }, at) => ["", String(at + 1), gold.category].includes(choice));
  if (chosen.length > 0) return chosen;
  if (!choice.includes(" ")) throw new Error(`${name} has no question ${choice}.`);
  return [{ label: `${name}-text${position + 1}`, root, question: choice }];
}

function configFor(label) {
  if (!values.spool) return {};
  const relay = (name) => [process.execPath, resolve(folder, "relay.mjs"), resolve(values.spool, name)];
  const llm = { provider: "command", command: relay(label), utility_command: relay("utility") };
  return { llm: { ...llm, context_tokens: 200_000, timeout: 1800 } };
}

async function run({ label, root, question, gold }) {
  const onEvent = (event) => {
    if (event.type === "notice" || event.code === "reading") console.error(`${label}: ${event.message ?? event.step}`);
  };
  const codebase = await openCodebase({ root, config: configFor(label), onEvent });
  try {
    const save = (ending, text) => writeFileSync(join(values.out, label + ending), text);
    const report = await codebase.research({ question });
    save(".md", report.markdown);
    save(".json", JSON.stringify(report, null, 2));
    if (!report.model) throw new Error(`No model wrote the report. ${report.modelError ?? ""}`);
    const brief = await codebase.research({ question, brief: true });
    save(".brief.md", brief.markdown);
    if (brief.usage.calls > 0) throw new Error("The brief did not reuse the report.");
    const widths = citationsIn(report.markdown).map(({ startLine, endLine }) => endLine - startLine + 1);
    return {
      report: gold && citedRecall(report.markdown, gold, 40),
      brief: gold && citedRecall(brief.markdown, gold, 25),
      width: widths.sort((a, b) => a - b)[widths.length >> 1],
      calls: report.usage.calls,
      tokens: report.usage.inputTokens,
    };
  } finally {
    await codebase.close();
  }
}

mkdirSync(values.out, { recursive: true });
const queue = wanted.flatMap(questionsFor);
const rows = {};
async function work() {
  for (let next = queue.shift(); next; next = queue.shift()) {
    try {
      rows[next.label] = averaged([await run(next)]);
      console.error(`${next.label}: ${JSON.stringify(rows[next.label])}`);
    } catch (error) {
      console.error(`${next.label} failed: ${error.message}`);
      process.exitCode = 1;
    }
  }
}
await Promise.all(Array.from({ length: Number(values["at-once"]) }, work));
const done = Object.entries(rows).sort(([a], [b]) => a.localeCompare(b));
if (done.length > 0) console.table({ ...Object.fromEntries(done), mean: averaged(Object.values(rows)) });
