// NDCG@10 with each ranking signal switched off in turn.
// Usage: node bench/search-ablation.mjs EVAL_FOLDER MODEL_FOLDER [--whole]
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { createEmbedder } from "@x/providers";
import { defaultWeights } from "@x/search/internal";
import { ask, loadSuite, mean, openFreshIndex } from "./search/suite.mjs";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { whole: { type: "boolean" } } });
const [evalFolder, modelFolder] = positionals;
const embedder = await createEmbedder({ model: resolve(modelFolder) });

const variants = {
  "as shipped": {},
  "no vectors": { options: { mode: "lexical" } },
  "vectors alone": { options: { mode: "semantic" } },
  "multi-hop": { options: { multiHop: true } },
  "no paths": { weights: { path: 0 } },
  "no file BM25": { weights: { file: 0 } },
  "no sibling chunks": { weights: { siblings: 0 } },
  "no name or doc fields": { weights: { name: 0, summary: 0 } },
  "no definitions": { weights: { definition: 0 } },
  "no joined words": { weights: { joinedWords: 0 } },
  "no abbreviations": { weights: { abbreviations: 0 } },
  "no demotion": { weights: { demoted: 1, data: 1, declaration: 1 } },
  "no halving of repeats": { weights: { repeated: 1 } },
  "no graph prior": { weights: { usage: 0 } },
};

const shipped = { ...defaultWeights };
const scores = Object.fromEntries(Object.keys(variants).map((name) => [name, []]));
for (const { root, queries, score } of await loadSuite(evalFolder, values)) {
  const index = await openFreshIndex(root(), { embedder: async () => embedder });
  await index.update();
  for (const [name, { weights, options }] of Object.entries(variants)) {
    Object.assign(defaultWeights, shipped, weights);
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
