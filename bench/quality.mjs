// Scores the built command line on the evaluation suites, and fails if a score falls below the one in quality.json.
// Usage: node bench/quality.mjs EVAL_FOLDER [SUITE…] [--only REPOSITORY]… [--record]
//
// It runs with no vectors and no language model, so that any machine gets the same scores. For each suite it compares
// the mean over the chosen repositories with the recorded mean over the same ones. `--record` saves the new scores.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

/** The scores that are checked, by suite. Higher is better for each. */
const metrics = {
  search: ["ndcg"],
  research: ["files5", "files10", "spans"],
  flows: ["evidence", "report", "brief"],
  calls: ["precision", "recall"],
};
const tolerance = 0.01;

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", multiple: true, default: [] }, record: { type: "boolean" } },
});
const [evalFolder, ...named] = positionals;
const suites = named.length > 0 ? named : Object.keys(metrics);
const recorded = JSON.parse(readFileSync(here("quality.json"), "utf8"));

function fail(message) {
  console.error(message);
  process.exit(2);
}

/** The repositories of a suite to score. Only `--record` takes one that has no record yet. */
function repositoriesOf(suite) {
  const corpora = JSON.parse(readFileSync(resolve(evalFolder, "corpora.json"), "utf8"));
  const listed = corpora.filter((corpus) => corpus.suite === suite).map(({ name }) => name);
  const known = values.record ? listed : Object.keys(recorded[suite] ?? {});
  return known.filter((name) => values.only.length === 0 || values.only.includes(name));
}

/** Runs score.mjs, which prints a line such as `flask  ndcg 0.893` for each repository. */
function score(suite, names) {
  const { status, stdout } = spawnSync(process.execPath, [resolve(evalFolder, "score.mjs"), suite, ...names], {
    cwd: here(".."),
    env: { ...process.env, CAIRN_CONFIG: here("quality-config.json") },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  if (status !== 0) fail(`${stdout}score.mjs failed on the ${suite} suite.`);
  const lines = stdout.split("\n").map((line) => line.split(/\s+/));
  const scoreOf = (name, metric) => {
    const words = lines.find(([first]) => first === name) ?? [];
    const value = words.includes(metric) ? Number(words[words.indexOf(metric) + 1]) : Number.NaN;
    return Number.isFinite(value) ? value : fail(`score.mjs gave no ${metric} for ${name}.`);
  };
  const scoresOf = (name) => Object.fromEntries(metrics[suite].map((metric) => [metric, scoreOf(name, metric)]));
  return Object.fromEntries(names.map((name) => [name, scoresOf(name)]));
}

/** Prints each mean beside its record, and says whether all of them hold. */
function compare(suite, scores) {
  const names = Object.keys(scores);
  const holds = metrics[suite].map((metric) => {
    const meanOf = (table) => names.reduce((sum, name) => sum + table[name][metric], 0) / names.length;
    const [now, before] = [meanOf(scores), meanOf(recorded[suite])];
    const hasFallen = Number((before - now).toFixed(6)) > tolerance;
    const lower = names.filter((name) => scores[name][metric] < recorded[suite][name][metric]);
    const result = hasFallen ? `FELL in ${lower.join(", ")}` : "ok";
    console.log(`${suite} ${metric}: ${now.toFixed(3)}, recorded ${before.toFixed(3)}, ${result}`);
    return !hasFallen;
  });
  return holds.every(Boolean);
}

if (!evalFolder || suites.some((suite) => !Object.hasOwn(metrics, suite))) {
  fail(`Usage: quality.mjs EVAL_FOLDER [${Object.keys(metrics).join("|")}…] [--only REPOSITORY]… [--record]`);
}
const runs = suites.map((suite) => ({ suite, names: repositoriesOf(suite) }));
const unknown = values.only.filter((name) => !runs.some(({ names }) => names.includes(name)));
if (unknown.length > 0) fail(`No record in ${suites.join(", ")} is named ${unknown.join(", ")}. See quality.json.`);

for (const { suite, names } of runs) {
  if (names.length === 0) {
    if (values.only.length === 0) fail(`The ${suite} suite has no recorded scores. Add them with --record.`);
    continue;
  }
  const scores = score(suite, names);
  if (values.record) {
    recorded[suite] = { ...recorded[suite], ...scores };
    writeFileSync(here("quality.json"), `${JSON.stringify(recorded, null, 2)}\n`);
    console.log(`Recorded ${suite}: ${names.join(", ")}`);
  } else if (!compare(suite, scores)) process.exitCode = 1;
}
