// Measures the share of functions whose `callers` is complete, on a seeded sample, and counts the causes of the rest.
// Usage: node bench/coverage.mjs [--build FOLDER] [--samples N] [--list] REPOSITORY…
// `--build` names another checkout of Cairn to measure. `--list` prints the first gap of each incomplete answer.
import { hash } from "node:crypto";
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

const { values, positionals: roots } = parseArgs({
  allowPositionals: true,
  options: {
    build: { type: "string", default: resolve(import.meta.dirname, "..") },
    samples: { type: "string", default: "300" },
    list: { type: "boolean" },
  },
});
if (roots.length === 0)
  throw new Error("Usage: node bench/coverage.mjs [--build FOLDER] [--samples N] [--list] REPOSITORY…");
const { openIndex } = await import(pathToFileURL(resolve(values.build, "packages/indexer/dist/index.js")));

/** The functions whose places hash lowest, so that two builds are asked about the same ones. */
async function sampleFunctions(graph) {
  const functions = [];
  for (const path of (await graph.fileLinks()).keys()) {
    for (const symbol of await graph.outline(path)) {
      if (symbol.kind !== "function" && symbol.kind !== "method") continue;
      functions.push({ symbol, order: hash("sha256", `${path}:${symbol.line}:${symbol.name}`) });
    }
  }
  functions.sort((a, b) => (a.order < b.order ? -1 : 1));
  return functions.slice(0, Number(values.samples)).map(({ symbol }) => symbol);
}

async function measure(name, { graph, lines }) {
  const functions = await sampleFunctions(graph);
  const causes = {};
  const times = [];
  let complete = 0;
  for (const symbol of functions) {
    const start = performance.now();
    const { coverage } = await graph.callers([symbol]);
    times.push(performance.now() - start);
    const [gap] = coverage.gaps;
    if (coverage.complete) complete++;
    if (!gap) continue;
    const cause = gap.cause ?? gap.reason;
    causes[cause] = (causes[cause] ?? 0) + 1;
    if (!values.list) continue;
    const text = gap.by ?? (await lines(gap.path))?.[gap.line - 1]?.trim().slice(0, 100);
    console.log(`  ${cause}  ${symbol.qualifiedName}  ${gap.path}:${gap.line}  ${text}`);
  }
  times.sort((a, b) => a - b);
  const share = ((100 * complete) / functions.length).toFixed(1);
  const slow = times[Math.floor(0.95 * times.length)].toFixed(1);
  console.log(`${name}: ${share}% of ${functions.length} complete, p95 ${slow} ms. ${JSON.stringify(causes)}`);
}

for (const root of roots) {
  const index = await openIndex({ root });
  await index.read((snapshot) =>
    measure(basename(root), { graph: snapshot.graph, lines: (path) => snapshot.lines(path) }),
  );
  await index.close();
}
