// NDCG@10 on the search suite in each of search's modes.
// Usage: node bench/search-modes.mjs EVAL_FOLDER MODEL_FOLDER [--whole]
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { createEmbedder } from "@x/providers";
import { ask, loadSuite, mean, openFreshIndex } from "./search/suite.mjs";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { whole: { type: "boolean" } } });
const [evalFolder, modelFolder] = positionals;
const embedder = await createEmbedder({ model: resolve(modelFolder) });

const modes = {
  hybrid: {},
  lexical: { mode: "lexical" },
  semantic: { mode: "semantic" },
  "multi-hop": { multiHop: true },
};

const scores = Object.fromEntries(Object.keys(modes).map((name) => [name, []]));
for (const { root, queries, score } of await loadSuite(evalFolder, values)) {
  const index = await openFreshIndex(root(), { embedder: async () => embedder });
  await index.update();
  for (const [name, options] of Object.entries(modes)) {
    const { answers } = await index.read(({ search }) => ask(search, queries, options), { vectors: true });
    scores[name].push(score(answers));
  }
  await index.close();
}

/** Weights were fitted on the first, third, fifth repository and so on. */
const meanOf = (each, keep) => Number(mean(each.filter((_, at) => keep(at))).toFixed(3));
const columns = (each) => ({
  all: meanOf(each, () => true),
  "fitted half": meanOf(each, (at) => at % 2 === 0),
  "other half": meanOf(each, (at) => at % 2 === 1),
});
console.table(Object.fromEntries(Object.entries(scores).map(([name, each]) => [name, columns(each)])));
