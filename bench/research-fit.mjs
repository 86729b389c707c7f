// Fits the weights in packages/research/src/answer/evidence/{features,broad/weights}.ts, and prints them. It changes no
// file.
// Usage: node bench/research-fit.mjs EVAL_FOLDER [REPOSITORY…] [--suite research] [--suite flows] [--model FOLDER]
//
// Each question of both suites is explored once, with today's weights and no language model, and teaches the ranker
// that research gives it to. Its candidates are then ranked and selected under today's weights, and under weights
// fitted without its own group of repositories. New weights would also steer exploration, so confirm them with
// quality.mjs.
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { openIndex } from "@x/indexer";
import { createEmbedder } from "@x/providers";
import { loadEvidence } from "@x/research/internal";
import { fitByNewton } from "./research/newton.mjs";
import { averaged, loadSuite } from "./research/suite.mjs";

const groups = [0, 1, 2, 3];
/** The penalty on large weights. The broad ranker has many features and few questions. */
const ridges = { precise: 0.01, own: 2, support: 0.3 };
/** The features whose weights are set by hand, and keep today's values. */
const fixed = {
  precise: ["logic", "followUp", "named"],
  own: ["followUp", "search", "isInlineTest"],
  support: [],
};
/** A question counts as this many gold items, however many it has. */
const itemsPerQuestion = { flows: 10, research: 1 };

function fail(message) {
  console.error(message);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { suite: { type: "string", multiple: true, default: ["research", "flows"] }, model: { type: "string" } },
});
const [evalFolder, ...only] = positionals;
if (!evalFolder) fail("Give the evaluation folder as the first argument.");
const { repositories, fileRecall, spanRecall } = await loadSuite(evalFolder, { suites: values.suite, only });
if (repositories.length === 0) fail(`No repository of that name is in the suites ${values.suite.join(", ")}.`);
const evidence = await loadEvidence();
const today = { precise: evidence.featureWeights, own: evidence.ownWeights, support: evidence.supportWeights };
const embedder = values.model && (await createEmbedder({ model: resolve(values.model) }));

/** Each question of a repository, with its candidates' features: `measured` if it is broad, and `files` if not. */
async function gather({ name, suite, root, history, questions }, group) {
  console.error(`Exploring ${name}`);
  const index = await openIndex({ root, embedder: async () => embedder });
  await index.update();
  const options = { project: basename(root), root: history() };
  const cases = [];
  for (const gold of questions) {
    const find = (snapshot) => evidence.findCandidates({ ...options, snapshot, question: gold.query });
    const { question, exploration, budget } = await index.read(find, { vectors: true });
    const { subject, ranked, pool } = exploration;
    const found = ranked.length > 0 ? pool.files.values() : [];
    const candidates = subject
      ? { measured: evidence.createMeasurer(subject, question.intent)(found) }
      : { files: evidence.measureFiles(found, question) };
    cases.push({ name, suite, group, gold, question, budget, ...candidates });
  }
  await index.close();
  return cases;
}

/** The share of a gold item's lines that a chunk holds. An item with no lines is a whole file. */
function shareOf(chunk, { path, startLine, endLine }) {
  if (chunk.path !== path) return 0;
  if (startLine === undefined) return 1;
  const lines = Math.min(chunk.endLine, endLine) - Math.max(chunk.startLine, startLine) + 1;
  return Math.max(0, lines) / (endLine - startLine + 1);
}

/** `candidates` have a `chunk`, its `features`, and perhaps an `offset` to its score. */
function exampleOf({ gold, suite, group }, candidates, ranker) {
  const names = Object.keys(today[ranker]).filter((name) => !fixed[ranker].includes(name));
  const fixedScore = (features) => fixed[ranker].reduce((sum, name) => sum + today[ranker][name] * features[name], 0);
  const covering = (item) => candidates.map(({ chunk }, at) => ({ at, share: shareOf(chunk, item) }));
  return {
    group,
    rows: candidates.map(({ features }) => Float32Array.from(names, (name) => features[name])),
    offsets: candidates.map(({ features, offset = 0 }) => offset + fixedScore(features)),
    targets: gold.relevant
      .map((item) => covering(item).filter(({ share }) => share > 0))
      .filter(({ length }) => length),
    importance: itemsPerQuestion[suite] / gold.relevant.length,
  };
}

/** The weights fitted on all the cases, and for each group those fitted without it. */
function fitRanker(ranker, cases, candidatesOf) {
  const examples = cases.map((each) => exampleOf(each, candidatesOf(each), ranker));
  const names = Object.keys(today[ranker]).filter((name) => !fixed[ranker].includes(name));
  const start = names.map((name) => today[ranker][name]);
  const fitOn = (some) => {
    const options = { ridge: ridges[ranker], start, signs: start.map((weight) => (weight < 0 ? -1 : 1)) };
    const weights = some.length > 0 ? fitByNewton(some, options) : start;
    return { ...today[ranker], ...Object.fromEntries(names.map((name, at) => [name, Number(weights[at].toFixed(2))])) };
  };
  return {
    all: fitOn(examples),
    without: groups.map((group) => fitOn(examples.filter((each) => each.group !== group))),
  };
}

const flattened = (measured) =>
  measured.map(({ chunk, groups }) => ({ chunk, features: Object.assign({}, ...groups) }));

function preciseCandidates({ files, question }) {
  // With no weights, all that is left of a score is its demotion as a test, a doc or the like.
  const unweighted = evidence.rankFiles(files, question, {}).flatMap(({ chunks }) => chunks);
  const demotions = new Map(unweighted.map(({ chunk, score }) => [chunk, score]));
  return files.flatMap(({ chunks }) => chunks).map((each) => ({ ...each, offset: demotions.get(each.chunk) }));
}

function scoresOf({ gold, question, budget, files, measured }, label, { precise, own, support }) {
  const ranked = files
    ? evidence.rankFiles(files, question, precise)
    : evidence.rankShortlist(evidence.shortlist(measured, own), support);
  const { excerpts } = evidence.selectExcerpts(ranked, budget, evidence.approximateTokens, !files);
  return {
    [`${label} files5`]: fileRecall(excerpts, gold, 5),
    [`${label} files10`]: fileRecall(excerpts, gold, 10),
    [`${label} spans`]: spanRecall(excerpts, gold, 1500),
  };
}

const cases = [];
for (const [at, repository] of repositories.entries()) cases.push(...(await gather(repository, at % groups.length)));
const [broad, precise] = ["measured", "files"].map((key) => cases.filter((each) => each[key]?.length > 0));
const own = fitRanker("own", broad, ({ measured }) => flattened(measured));
const fits = {
  precise: fitRanker("precise", precise, preciseCandidates),
  own,
  support: fitRanker("support", broad, ({ measured, group }) =>
    flattened(evidence.shortlist(measured, own.without[group])),
  ),
};
const weightsOf = (choose) => Object.fromEntries(Object.entries(fits).map(([ranker, each]) => [ranker, choose(each)]));

for (const each of cases) {
  const leftOut = weightsOf(({ without }) => without[each.group]);
  each.scores = { ...scoresOf(each, "today", today), ...scoresOf(each, "left out", leftOut) };
}
for (const suite of new Set(repositories.map((each) => each.suite))) {
  const rowOf = (name) => averaged(cases.filter((each) => each.name === name).map(({ scores }) => scores));
  const rows = repositories.filter((each) => each.suite === suite).map(({ name }) => [name, rowOf(name)]);
  console.table({ ...Object.fromEntries(rows), [`mean of ${suite}`]: averaged(rows.map(([, row]) => row)) });
}
console.log(`Fitted on ${precise.length} precise and ${broad.length} broad questions:`);
console.log(JSON.stringify(weightsOf(({ all }) => all)));
