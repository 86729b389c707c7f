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
  }
  return { call, pid: transport.pid, close: () => client.close() };
}

/** Targets of randomly chosen resolved calls, so that much-used functions come up as often as they are called. */
async function sampleCallees(codebase, count) {
  const [random, sample] = [seeded(7), []];
  let seen = 0;
  for await (const { kind, state, target } of await codebase.exportEdges()) {
    if (kind !== "calls" || state !== "resolved") continue;
    seen += 1;
    const slot = seen <= count ? seen - 1 : Math.floor(random() * seen);
    if (slot < count) sample[slot] = target;
  }
  return sample;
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
  const callees = await sampleCallees(codebase, 405);
  const places = callees.map(({ path, line }) => `${path}:${line}`);
  const names = callees.map(({ name }) => name).filter((name) => /^\w+$/.test(name));

  const server = await connect(root);
  await latency("Server: hybrid search", [...questions], (query) => server.call("search", { query }));
  await latency("Server: callers", places.slice(0, 205), (target) =>
    server.call("code_graph", { query: "callers", target }),
  );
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
  await latency("Library: 3-hop trace (impact)", places.slice(200), (symbol) => codebase.impact({ symbol, depth: 3 }));
  await codebase.close();

  const ripgrep = [];
  for (const name of names.slice(5, 15)) ripgrep.push(await medianSeconds(["rg", "-n", name, root], { runs: 3 }));
  report("ripgrep for an identifier", { "median ms": percentile(ripgrep, 0.5) * 1000 });
}
