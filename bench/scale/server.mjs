// Latency as an agent sees it: the built MCP server over stdio, through the official client.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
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

/** Random functions that have a caller, and the targets of random calls, among which much-used functions are common. */
export async function sampleCallees(root, count) {
  const codebase = await openCodebase({ root });
  const [random, targets] = [seeded(7), new Map()];
  const calls = [];
  for await (const { kind, state, target } of await codebase.exportEdges()) {
    if (kind !== "calls" || state !== "resolved") continue;
    const place = `${target.path}:${target.line}`;
    if (!targets.has(place)) targets.set(place, { place, name: target.name });
    calls.push(targets.get(place));
  }
  await codebase.close();
  const draw = (from) => Array.from({ length: count }, () => from[Math.floor(random() * from.length)]);
  return { places: draw([...targets.values()]).map(({ place }) => place), byUse: draw(calls) };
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

export async function measureServer(builds, { questions, places }) {
  const [searches, callers] = [[], []];
  for (const build of builds) {
    const server = await connect(build.root, build.command("mcp"));
    try {
      searches.push(await latency(questions, (query) => server.call("search", { query })));
      callers.push(await latency(places.slice(0, 205), callersFrom(server)));
    } finally {
      await server.close();
    }
  }
  for (const [label, results] of Object.entries({ "hybrid search": searches, callers })) {
    for (const share of ["median", "p95"]) {
      const times = results.map((result) => result[`${share} ms`]);
      reportBeside(`Server: ${label}, ${share}`, builds, "ms", times);
    }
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
