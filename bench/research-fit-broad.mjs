// Fits the weights in packages/research/src/answer/evidence/broad/weights.ts, and prints them. It changes no file.
// Usage: node bench/research-fit-broad.mjs EVAL_FOLDER [REPOSITORY…]
//
// Each broad question of the flows suite is explored once, with today's weights. The repositories are then split into
// three groups, and each group is scored under weights that were fitted on the other two.
import { basename } from "node:path";
import { openIndex } from "@x/indexer";
import { loadEvidence } from "@x/research/internal";
import { fitByNewton } from "./research/newton.mjs";
import { averaged, loadSuite } from "./research/suite.mjs";

const [evalFolder, ...only] = process.argv.slice(2);
if (!evalFolder) throw new Error("Give the evaluation folder as the first argument.");
const { repositories, spanRecall } = await loadSuite(evalFolder, { suites: ["flows"], only });
const { findCandidates, measureBroadly, scoreBy, shortlist } = await loadEvidence();
const groups = [0, 1, 2];
const ridge = 0.4;

const cases = [];
for (const [at, { name, root, questions }] of repositories.entries()) {
  console.error(`Exploring ${name}`);
  const index = await openIndex({ root, embedder: async () => undefined });
  await index.update();
  for (const gold of questions) {
    const find = (snapshot) => findCandidates({ snapshot, question: gold.query, project: basename(root) });
    const { question, exploration } = await index.read(find);
    const { pool, subject } = exploration;
    if (subject)
      cases.push({
        name,
        group: at % groups.length,
        gold,
        all: measureBroadly(pool.files.values(), question, subject),
      });
  }
  await index.close();
}

/** The share of a fact's lines that a chunk holds. */
function shareOf(chunk, { path, startLine, endLine }) {
  const lines = Math.min(chunk.endLine, endLine) - Math.max(chunk.startLine, startLine) + 1;
  return chunk.path === path ? Math.max(0, lines) / (endLine - startLine + 1) : 0;
}

/** Weights for the rows that each case has under `key`. */
function fitOn(some, key) {
  const names = Object.keys(some[0][key][0].features);
  const examples = some.map(({ gold, [key]: rows }) => ({
    features: rows.map(({ features }) => names.map((name) => features[name])),
    labels: rows.map(({ chunk }) => gold.relevant.reduce((sum, fact) => sum + shareOf(chunk, fact), 0)),
  }));
  const weights = fitByNewton(examples, ridge);
  return Object.fromEntries(names.map((name, at) => [name, Number(weights[at].toFixed(2))]));
}

function withEachGroupLeftOut(key, use) {
  for (const group of groups) {
    const weights = fitOn(
      cases.filter((each) => each.group !== group),
      key,
    );
    for (const each of cases) if (each.group === group) use(each, weights);
  }
}

withEachGroupLeftOut("all", (each, weights) => {
  each.shortlisted = shortlist(each.all, weights);
});
withEachGroupLeftOut("shortlisted", (each, weights) => {
  const ranked = each.shortlisted.toSorted((a, b) => scoreBy(weights, b.features) - scoreBy(weights, a.features));
  each.evidence = spanRecall(
    ranked.map(({ chunk }) => chunk),
    each.gold,
    1500,
  );
});
const rowOf = (name) => averaged(cases.filter((each) => each.name === name).map(({ evidence }) => ({ evidence })));
const table = Object.fromEntries([...new Set(cases.map(({ name }) => name))].map((name) => [name, rowOf(name)]));
console.table({ ...table, "mean, left out": averaged(Object.values(table)) });
console.log({ firstWeights: fitOn(cases, "all"), secondWeights: fitOn(cases, "shortlisted") });
