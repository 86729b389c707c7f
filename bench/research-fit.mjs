// Fits the weights in packages/research/src/answer/evidence/features.ts, and prints them. It changes no file.
// Usage: node bench/research-fit.mjs EVAL_FOLDER [REPOSITORY…] [--suite research] [--suite flows] [--model FOLDER]
//
// Each question is explored once, with today's weights and no language model. Its candidates are then ranked and
// selected under today's weights, and under weights fitted without its own repository. New weights would also steer
// exploration, so confirm them with quality.mjs.
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { openIndex } from "@x/indexer";
import { createEmbedder } from "@x/providers";
import { loadEvidence } from "@x/research/internal";
import { fitWeights } from "./research/softmax-regression.mjs";
import { averaged, loadSuite } from "./research/suite.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { suite: { type: "string", multiple: true, default: ["research"] }, model: { type: "string" } },
});
const [evalFolder, ...only] = positionals;
if (!evalFolder) fail("Give the evaluation folder as the first argument.");
const { repositories, fileRecall, spanRecall } = await loadSuite(evalFolder, { suites: values.suite, only });
if (repositories.length === 0) fail(`No repository of that name is in the suites ${values.suite.join(", ")}.`);
const { approximateTokens, findCandidates, measureFiles, rankFiles, selectExcerpts } = await loadEvidence();
const embedder = values.model && (await createEmbedder({ model: resolve(values.model) }));

function fail(message) {
  console.error(message);
  process.exit(2);
}

/** Each question of a repository, with its candidates' features. */
async function gather({ root, questions }) {
  const index = await openIndex({ root, embedder: async () => embedder });
  await index.update();
  const cases = [];
  for (const gold of questions) {
    const find = (snapshot) => findCandidates({ snapshot, question: gold.query, project: basename(root) });
    const { question, exploration, budget } = await index.read(find, { vectors: true });
    const files = exploration.ranked.length > 0 ? measureFiles(exploration.pool.files.values(), question) : [];
    cases.push({ gold, question, budget, files });
  }
  await index.close();
  return cases;
}

const covers = (chunk, { path, startLine = 1, endLine = Infinity }) =>
  chunk.path === path && chunk.startLine <= endLine && startLine <= chunk.endLine;

/** The questions that can teach something: those with a gold item among their candidates. */
function examplesOf(cases, names) {
  const noWeights = Object.fromEntries(names.map((name) => [name, 0]));
  return cases.flatMap(({ gold, question, files }) => {
    const candidates = files.flatMap(({ chunks }) => chunks);
    const targets = gold.relevant
      .map((item) => [...candidates.keys()].filter((at) => covers(candidates[at].chunk, item)))
      .filter((covering) => covering.length > 0);
    if (targets.length === 0) return [];
    // With no weights, all that is left of a score is its demotion as a test, a doc or the like.
    const unweighted = rankFiles(files, question, noWeights).flatMap(({ chunks }) => chunks);
    const demotions = new Map(unweighted.map(({ chunk, score }) => [chunk, score]));
    return {
      features: candidates.map(({ features }) => names.map((name) => features[name])),
      offsets: candidates.map(({ chunk }) => demotions.get(chunk)),
      targets,
      importance: 1 / cases.length,
    };
  });
}

/** The suite's scores for some questions. Without `weights`, today's are used. */
function scoresOf(cases, label, weights) {
  const rows = cases.map(({ gold, question, budget, files }) => {
    const { excerpts } = selectExcerpts(rankFiles(files, question, weights), budget, approximateTokens);
    return {
      [`${label} files5`]: fileRecall(excerpts, gold, 5),
      [`${label} files10`]: fileRecall(excerpts, gold, 10),
      [`${label} spans`]: spanRecall(excerpts, gold, 1500),
    };
  });
  return averaged(rows);
}

const gathered = [];
for (const repository of repositories) {
  console.error(`Exploring ${repository.name}`);
  gathered.push({ ...repository, cases: await gather(repository) });
}
const measured = gathered.flatMap(({ cases }) => cases).flatMap(({ files }) => files.flatMap(({ chunks }) => chunks));
const names = Object.keys(measured[0].features);
for (const repository of gathered) repository.examples = examplesOf(repository.cases, names);

function fitOn(some) {
  const weights = fitWeights(some.flatMap(({ examples }) => examples));
  return Object.fromEntries(names.map((name, at) => [name, Number(weights[at].toFixed(1))]));
}

for (const suite of new Set(gathered.map((each) => each.suite))) {
  const table = {};
  for (const { name, project, cases } of gathered.filter((each) => each.suite === suite)) {
    const others = gathered.filter((other) => other.project !== project);
    table[name] = { ...scoresOf(cases, "today"), ...(others.length > 0 && scoresOf(cases, "left out", fitOn(others))) };
  }
  console.table({ ...table, [`mean of ${suite}`]: averaged(Object.values(table)) });
}
console.log("Fitted on all:", fitOn(gathered));
const unseen = names.filter((name) => measured.every(({ features }) => features[name] === 0));
if (unseen.length > 0) console.log(`No candidate has these features, so set them by hand: ${unseen.join(", ")}.`);
