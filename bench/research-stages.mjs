// What each stage of exploration adds to the evidence, with no language model.
// Usage: node bench/research-stages.mjs EVAL_FOLDER [MODEL_FOLDER]
import { resolve } from "node:path";
import { openIndex } from "@x/indexer";
import { createEmbedder } from "@x/providers";
import { loadEvidence } from "@x/research/internal";
import { averaged, loadSuite } from "./research/suite.mjs";

const [evalFolder, modelFolder] = process.argv.slice(2);
const { repositories, fileRecall, spanRecall } = await loadSuite(evalFolder);
const { gatherEvidence } = await loadEvidence();
const embedder = modelFolder && (await createEmbedder({ model: resolve(modelFolder) }));

const stages = ["multiHop", "expansion", "references", "edges", "rerank"];
const gatherWithout = (without) => async (snapshot, question) =>
  (await gatherEvidence({ snapshot, question, without })).evidence.excerpts;
const variants = {
  "search alone": async ({ search }, question) => (await search.search(question, { limit: 60 })).hits,
  "+ ranking and selection": gatherWithout(stages),
  ...Object.fromEntries(stages.map((stage, at) => [`+ ${stage}`, gatherWithout(stages.slice(at + 1))])),
};

/** The variants ask many of the same things. */
function remembering(view) {
  const answers = new Map();
  const remembered =
    (name) =>
    (...given) => {
      const key = name + JSON.stringify(given);
      if (!answers.has(key)) answers.set(key, view[name](...given));
      return answers.get(key);
    };
  return new Proxy({}, { get: (_, name) => remembered(name) });
}

async function measure(snapshot, questions) {
  const rows = Object.fromEntries(Object.keys(variants).map((name) => [name, []]));
  for (const gold of questions) {
    const cached = { ...snapshot, search: remembering(snapshot.search), graph: remembering(snapshot.graph) };
    for (const [name, sourcesFor] of Object.entries(variants)) {
      const sources = await sourcesFor(cached, gold.query);
      rows[name].push({
        files5: fileRecall(sources, gold, 5),
        files10: fileRecall(sources, gold, 10),
        spans: spanRecall(sources, gold, 1500),
      });
    }
  }
  return Object.fromEntries(Object.entries(rows).map(([name, scores]) => [name, averaged(scores)]));
}

const tables = [];
for (const { name, root, questions } of repositories) {
  const index = await openIndex({ root, embedder: async () => embedder });
  await index.update();
  tables.push(await index.read((snapshot) => measure(snapshot, questions), { vectors: true }));
  await index.close();
  console.log(name, tables.at(-1)["+ rerank"]);
}
console.table(
  Object.fromEntries(Object.keys(variants).map((name) => [name, averaged(tables.map((table) => table[name]))])),
);
