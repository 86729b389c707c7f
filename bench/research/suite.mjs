// The research and flows suites of an evaluation folder.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { mean } from "../search/suite.mjs";

/** The repositories of some suites with their questions, and the metrics. `only` limits them by name. */
export async function loadSuite(folder, { suites = ["research"], only = [] } = {}) {
  const load = (name) => import(pathToFileURL(resolve(folder, name)).href);
  const [{ checkout, checkoutWithHistory }, metrics] = await Promise.all([load("corpora.mjs"), load("metrics.mjs")]);
  const corpora = JSON.parse(readFileSync(join(folder, "corpora.json"), "utf8"));
  const repositories = corpora
    .filter(({ suite, name }) => suites.includes(suite) && (only.length === 0 || only.includes(name)))
    .map((corpus) => {
      const lines = readFileSync(join(folder, corpus.suite, `${corpus.name}.jsonl`), "utf8")
        .trim()
        .split("\n");
      return {
        name: corpus.name,
        suite: corpus.suite,
        project: corpus.repo,
        root: join(checkout(corpus), corpus.root),
        history: () => join(checkoutWithHistory(corpus), corpus.root),
        questions: lines.map((line) => JSON.parse(line)),
      };
    });
  return { repositories, ...metrics };
}

/** The mean of each column, without the rows that have no value for it. */
export function averaged(rows) {
  const meanOf = (key) => Number(mean(rows.map((row) => row[key]).filter(Number.isFinite)).toFixed(3));
  return Object.fromEntries(Object.keys(rows[0]).map((key) => [key, meanOf(key)]));
}
