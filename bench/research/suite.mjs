// The research suite of an evaluation folder.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { mean } from "../search/suite.mjs";

/** The suite's repositories with their questions, and its metrics. */
export async function loadSuite(folder) {
  const load = (name) => import(pathToFileURL(resolve(folder, name)).href);
  const [{ checkout }, metrics] = await Promise.all([load("corpora.mjs"), load("metrics.mjs")]);
  const corpora = JSON.parse(readFileSync(join(folder, "corpora.json"), "utf8"));
  const repositories = corpora
    .filter(({ suite }) => suite === "research")
    .map((corpus) => {
      const lines = readFileSync(join(folder, "research", `${corpus.name}.jsonl`), "utf8")
        .trim()
        .split("\n");
      return {
        name: corpus.name,
        root: join(checkout(corpus), corpus.root),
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
