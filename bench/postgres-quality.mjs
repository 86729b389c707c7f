// Scores the search suite on both stores, and checks that they hold the same graph for each of its repositories.
// node bench/postgres-quality.mjs EVAL_FOLDER --database URL [--model FOLDER] [--vector-index auto|exact|hnsw]
import { createHash } from "node:crypto";
import { parseArgs } from "node:util";
import { createEmbedder } from "@x/providers";
import { ask, loadSuite, mean, openFreshIndex } from "./search/suite.mjs";

const options = { database: { type: "string" }, model: { type: "string" }, "vector-index": { type: "string" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const embedder = await createEmbedder({ provider: "model2vec", model: values.model });

async function measure(corpus, settings) {
  const index = await openFreshIndex(corpus.root(), { embedder: async () => embedder, ...settings });
  const score = async ({ search, graph }) => {
    const digest = createHash("sha256");
    for await (const edge of graph.edges()) digest.update(JSON.stringify(edge));
    return { ndcg: corpus.score((await ask(search, corpus.queries)).answers), graph: digest.digest("hex") };
  };
  await index.update();
  return index.read(score, { vectors: true }).finally(() => index.close());
}

const rows = [];
for (const corpus of await loadSuite(positionals[0])) {
  const database = { url: values.database, repository: `suite ${corpus.name}` };
  const embedded = await measure(corpus, {});
  const shared = await measure(corpus, { database, vectorIndex: values["vector-index"] });
  rows.push({ libsql: embedded.ndcg, postgres: shared.ndcg, sameGraph: embedded.graph === shared.graph });
  console.log(corpus.name, rows.at(-1));
}
console.log("mean", { libsql: mean(rows.map((row) => row.libsql)), postgres: mean(rows.map((row) => row.postgres)) });
process.exitCode = Number(rows.some(({ sameGraph }) => !sameGraph));
