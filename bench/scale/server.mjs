// Latency as an agent sees it: the built MCP server over stdio, through the official client.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { openIndex } from "@x/indexer";
import { openCodebase } from "@x/research";
import { reportBeside } from "./builds.mjs";
import { cairn, medianSeconds, memoryOf, percentile, report, seeded } from "./measure.mjs";

export async function connect(root, [command, ...args] = cairn(root, "mcp")) {
  const transport = new StdioClientTransport({ command, args, env: process.env, stderr: "ignore" });
  const client = new Client({ name: "bench", version: "0" });
  await client.connect(transport);
  async function call(name, input) {
    const { isError, content } = await client.callTool({ name, arguments: input }, { timeout: 600_000 });
    if (isError) throw new Error(`${name} ${JSON.stringify(input)}: ${content[0].text}`);
    return content.map(({ text }) => text).join("\n");
  }
  return { call, pid: transport.pid, close: () => client.close() };
}

/** Functions that are used, from random files: drawn evenly, and drawn in proportion to the files that use them. */
export async function sampleCallees(root, count) {
  const random = seeded(7);
  const draw = (from) => Array.from({ length: count }, () => from[Math.floor(random() * from.length)]);
  const index = await openIndex({ root });
  const used = await index
    .read(async ({ graph }) => graph.symbolUsage([...new Set(draw([...(await graph.fileUsage()).keys()].sort()))]))
    .finally(() => index.close());
  const functions = used
    .filter(({ symbol }) => symbol.kind === "function" || symbol.kind === "method")
    .map(({ symbol, files }) => ({ place: `${symbol.path}:${symbol.line}`, name: symbol.name, files }));
  const byUse = draw(functions.flatMap((each) => Array(each.files).fill(each)));
  return { places: draw(functions).map(({ place }) => place), byUse };
}

/** The first five inputs warm the server, and are not counted. */
async function latency(inputs, ask) {
  const times = [];
  for (const input of inputs) {
    const started = performance.now();
    await ask(input);
    times.push(performance.now() - started);
  }
  const counted = times.slice(5);
  return { queries: counted.length, "median ms": percentile(counted, 0.5), "p95 ms": percentile(counted, 0.95) };
}

const callersFrom = (server) => (target) => server.call("code_graph", { query: "callers", target });

/** The servers run side by side, and each is idle while the other is asked. */
export async function measureServer(builds, { questions, places }) {
  const servers = [];
  async function compare(label, inputs, askOf) {
    const results = [];
    for (const server of servers) results.push(await latency(inputs, askOf(server)));
    for (const share of ["median", "p95"]) {
      const times = results.map((result) => result[`${share} ms`]);
      reportBeside(`Server: ${label}, ${share}`, builds, "ms", times);
    }
  }
  try {
    for (const build of builds) servers.push(await connect(build.root, build.command("mcp")));
    await compare("hybrid search", questions, (server) => (query) => server.call("search", { query }));
    await compare("callers", places.slice(0, 205), callersFrom);
  } finally {
    for (const server of servers) await server.close();
  }
}

export async function measureServerExtras({ root }, { questions, places, byUse }) {
  const names = byUse.map(({ name }) => name).filter((name) => /^\w+$/.test(name));
  const server = await connect(root);
  const muchUsed = byUse.slice(0, 105).map(({ place }) => place);
  report("Server: callers, sampled by use", await latency(muchUsed, callersFrom(server)));
  const regex = (query) => server.call("search", { query, mode: "regex" });
  // Warm means that every file has been read once.
  await regex("qq");
  report("Server: regex for an identifier", await latency(names.slice(0, 55), regex));
  const research = (question) => server.call("code_research", { question });
  report("Server: research, no model", await latency(questions.slice(0, 35), research));
  report("Server: memory", { MB: memoryOf(server.pid, "VmRSS") });
  await server.close();

  // MCP offers no depth, so the bounded walk is asked of the library, watching as the server does.
  const codebase = await openCodebase({ root });
  await codebase.watch();
  const impact = (symbol) => codebase.impact({ symbol, depth: 3 });
  report("Library: impact, 3 hops", await latency(places.slice(205), impact));
  await codebase.close();

  const ripgrep = [];
  for (const name of names.slice(5, 15)) ripgrep.push(await medianSeconds(["rg", "-n", name, root], { runs: 3 }));
  report("ripgrep for an identifier", { "median ms": percentile(ripgrep, 0.5) * 1000 });
}
