// Times graph queries in a process that has the index open.
// Usage: node bench/graph-queries.mjs REPOSITORY [SAMPLES]
import { trace } from "@x/graph";
import { openIndex } from "@x/indexer";

const [root, samples = "300"] = process.argv.slice(2);
if (!root) throw new Error("Usage: node bench/graph-queries.mjs REPOSITORY [SAMPLES]");

/** Functions from files spread evenly over the repository. */
async function sampleFunctions(graph) {
  const paths = [...(await graph.fileLinks()).keys()].sort();
  const found = [];
  for (let at = 0; at < Number(samples); at++) {
    const outline = await graph.outline(paths[Math.floor((at * paths.length) / Number(samples))]);
    const functions = outline.filter(({ kind }) => kind === "function" || kind === "method");
    if (functions.length > 0) found.push(functions[at % functions.length]);
  }
  return found;
}

function traceCalls(graph, start, direction) {
  const known = new Map([[start.id, start]]);
  const neighbours = async (ids) => {
    const level = ids.map((id) => known.get(id));
    return (await graph.neighbours(level, { direction, kinds: ["calls"], limit: 500 })).map(({ from, to }) => {
      const [near, far] = direction === "out" ? [from, to] : [to, from];
      known.set(far.id, far);
      return { from: near.id, to: far.id };
    });
  };
  return trace({ neighbours }, { from: [start.id], maxDepth: 3 });
}

const queries = {
  callers: (graph, { path, line }) => graph.callers(`${path}:${line}`),
  callees: (graph, symbol) => graph.callees([symbol]),
  "3 hops down": (graph, symbol) => traceCalls(graph, symbol, "out"),
  "3 hops up": (graph, symbol) => traceCalls(graph, symbol, "in"),
  impact: (graph, symbol) => graph.impact([symbol]),
};

function percentiles(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const [p50, p95] = [0.5, 0.95].map((share) => sorted[Math.floor(share * sorted.length)].toFixed(1));
  return `p50 ${p50}  p95 ${p95}`;
}

const index = await openIndex({ root });
await index.read(async ({ graph }) => {
  const functions = await sampleFunctions(graph);
  console.log(`${functions.length} functions, each asked about once. Times in ms, by the clock and of the processor.`);
  for (const [name, query] of Object.entries(queries)) {
    const [clock, processor] = [[], []];
    for (const symbol of functions) {
      const [start, usage] = [performance.now(), process.cpuUsage()];
      await query(graph, symbol);
      const { user, system } = process.cpuUsage(usage);
      clock.push(performance.now() - start);
      processor.push((user + system) / 1000);
    }
    console.log(`${name.padEnd(12)} ${percentiles(clock)}   CPU ${percentiles(processor)}`);
  }
});
await index.close();
