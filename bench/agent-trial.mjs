// An agent's trial of the MCP tools on questions of the flows suite. The agent is any model that can run a command:
// it calls tools through this script, which speaks to the built server as an MCP client and records every call.
//
// Usage: node bench/agent-trial.mjs EVAL_FOLDER --out FOLDER [--grep] STEP
//   start mealie-2              prints the question, the server's instructions and the tools
//   call mealie-2 TOOL          calls a tool, with its input as JSON on standard input
//   answer mealie-2             takes the answer, in Markdown, from standard input
//   score                       scores every answer in FOLDER, beside the baseline's
// With --grep the agent also has `grep`, which needs ripgrep, and `open_file`.
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { loadTokenCounter } from "@x/providers";
import { averaged, loadSuite } from "./research/suite.mjs";
import { cairn } from "./scale/measure.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: "string" }, grep: { type: "boolean" } },
});
const [folder, step, label, tool] = positionals;

async function questionOf(label) {
  const [name, number] = label.split("-");
  const { repositories, citedRecall } = await loadSuite(folder, { suites: ["flows"], only: [name] });
  const [{ root, questions }] = repositories;
  const gold = questions[number - 1];
  return { root, question: gold.query, factsIn: (markdown) => citedRecall(markdown, gold, 40) };
}

/** What a coding agent has without Cairn. */
const ownTools = {
  grep: {
    description: 'Runs ripgrep in the repository. Input: {"args": ["-n", "PATTERN", "FOLDER"]}',
    run(root, { args }) {
      const { stdout, stderr } = spawnSync("rg", args, {
        cwd: root,
        encoding: "utf8",
        stdio: ["ignore", "pipe", "pipe"],
      });
      return stdout + stderr;
    },
  },
  open_file: {
    description: 'Reads a file, or some of its lines. Input: {"path": "src/a.ts", "from": 1, "to": 200}',
    run: (root, { path, from = 1, to }) =>
      readFileSync(join(root, path), "utf8")
        .split("\n")
        .slice(from - 1, to)
        .map((line, at) => `${from + at}\t${line}`)
        .join("\n"),
  },
};

async function withServer(root, use) {
  const [command, ...args] = cairn(root, "mcp");
  const client = new Client({ name: "trial", version: "0" });
  await client.connect(new StdioClientTransport({ command, args, env: process.env, stderr: "ignore" }));
  return use(client).finally(() => client.close());
}

async function start() {
  const { root, question } = await questionOf(label);
  console.log(`Question: ${question}\n`);
  for (const [name, { description }] of Object.entries(values.grep ? ownTools : {}))
    console.log(`${name}: ${description}\n`);
  await withServer(root, async (client) => {
    console.log(`${client.getInstructions()}\n`);
    for (const { name, description, inputSchema } of (await client.listTools()).tools)
      console.log(`${name}: ${description}\nInput: ${JSON.stringify(inputSchema)}\n`);
  });
}

async function call() {
  const { root } = await questionOf(label);
  const input = JSON.parse(await text(process.stdin));
  const ask = async (client) => {
    const { content } = await client.callTool({ name: tool, arguments: input }, { timeout: 600_000 });
    return content.map(({ text }) => text).join("\n");
  };
  const output = values.grep && tool in ownTools ? ownTools[tool].run(root, input) : await withServer(root, ask);
  appendFileSync(join(values.out, `${label}.jsonl`), `${JSON.stringify({ tool, input, output })}\n`);
  console.log(output);
}

const answer = async () => writeFileSync(join(values.out, `${label}.md`), await text(process.stdin));

async function score() {
  const countTokens = await loadTokenCounter();
  const rows = {};
  for (const file of readdirSync(values.out).filter((name) => name.endsWith(".md"))) {
    const label = file.slice(0, -".md".length);
    const { factsIn } = await questionOf(label);
    const lines = readFileSync(join(values.out, `${label}.jsonl`), "utf8")
      .trim()
      .split("\n");
    const calls = lines.map((line) => JSON.parse(line));
    const read = calls.map(({ output }) => output).join("");
    const baseline = join(folder, "baseline", file);
    const used = (name) => Number(calls.some(({ tool }) => tool === name));
    rows[label] = averaged([
      {
        facts: factsIn(readFileSync(join(values.out, file), "utf8")),
        "baseline's facts": existsSync(baseline) ? factsIn(readFileSync(baseline, "utf8")) : undefined,
        calls: calls.length,
        tokens: countTokens(read),
        KB: Buffer.byteLength(read) / 1000,
        grepped: used("grep"),
        "opened a file": used("open_file"),
      },
    ]);
  }
  console.table({ ...rows, mean: averaged(Object.values(rows)) });
}

const steps = { start, call, answer, score };
if (!values.out || !steps[step]) {
  console.error("Usage: node bench/agent-trial.mjs EVAL_FOLDER --out FOLDER [--grep] start|call|answer|score …");
  process.exit(2);
}
mkdirSync(values.out, { recursive: true });
await steps[step]();
