// Latency as an agent sees it: the built MCP server over stdio, through the official client.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { openCodebase } from "@x/research";
import { cairn, medianSeconds, memoryOf, percentile, report, seeded } from "./measure.mjs";

export async function connect(root) {
  const [command, ...args] = cairn(root, "mcp");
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
async function sampleCallees(codebase, count) {
  const [random, targets] = [seeded(7), new Map()];
  const calls = [];
  for await (const { kind, state, target } of await codebase.exportEdges()) {
    if (kind !== "calls" || state !== "resolved") continue;
    const place = `${target.path}:${target.line}`;
    if (!targets.has(place)) targets.set(place, { place, name: target.name });
    calls.push(targets.get(place));
  }
  const draw = (from) => Array.from({ length: count }, () => from[Math.floor(random() * from.length)]);
  return { even: draw([...targets.values()]), byUse: draw(calls) };
}

async function latency(label, inputs, ask) {
  for (const input of inputs.splice(0, 5)) await ask(input);
  const times = [];
  for (const input of inputs) {
    const started = performance.now();
    await ask(input);
    times.push(performance.now() - started);
  }
  report(label, { queries: times.length, "median ms": percentile(times, 0.5), "p95 ms": percentile(times, 0.95) });
}

export async function measureServer(root, questions) {
  const codebase = await openCodebase({ root });
  const { even, byUse } = await sampleCallees(codebase, 310);
  const places = even.map(({ place }) => place);
  const names = byUse.map(({ name }) => name).filter((name) => /^\w+$/.test(name));

  const server = await connect(root);
  await latency("Server: hybrid search", [...questions], (query) => server.call("search", { query }));
  const callers = (target) => server.call("code_graph", { query: "callers", target });
  await latency("Server: callers", places.slice(0, 205), callers);
  await latency(
    "Server: callers, sampled by use",
    byUse.slice(0, 105).map(({ place }) => place),
    callers,
  );
  // Warm means that every file has been read once.
  await server.call("search", { query: "qq", mode: "regex" });
  await latency("Server: regex for an identifier", names.slice(0, 55), (query) =>
    server.call("search", { query, mode: "regex" }),
  );
  await latency("Server: research, no model", questions.slice(0, 35), (question) =>
    server.call("code_research", { question }),
  );
  report("Server: memory", { MB: memoryOf(server.pid, "VmRSS") });
  await server.close();

  // MCP offers no depth, so the bounded trace is asked of the library, watching as the server does.
  await codebase.watch();
  await latency("Library: impact, 3 hops", places.slice(205), (symbol) => codebase.impact({ symbol, depth: 3 }));
  await codebase.close();

  const ripgrep = [];
  for (const name of names.slice(5, 15)) ripgrep.push(await medianSeconds(["rg", "-n", name, root], { runs: 3 }));
  report("ripgrep for an identifier", { "median ms": percentile(ripgrep, 0.5) * 1000 });
}
