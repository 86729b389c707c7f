// The search suite of an evaluation folder, and its score for any engine.
import { readFileSync, rmSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { openIndex } from "@x/indexer";

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

export function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Each repository of the suite. With `whole`, its tests and docs are indexed too. */
export async function loadSuite(folder, { whole = false } = {}) {
  const load = (name) => import(pathToFileURL(resolve(folder, name)).href);
  const [{ checkout }, { ndcgAt10 }] = await Promise.all([load("corpora.mjs"), load("metrics.mjs")]);
  const corpora = JSON.parse(readFileSync(join(folder, "corpora.json"), "utf8"));
  return corpora
    .filter(({ suite }) => suite === "search")
    .map((corpus) => {
      const prefix = whole ? "" : corpus.root;
      const lines = readFileSync(join(folder, "search", `${corpus.name}.jsonl`), "utf8")
        .trim()
        .split("\n");
      const questions = lines.map((line) => JSON.parse(line));
      const fromTop = (hit) => ({ ...hit, path: posix.join(prefix, hit.path) });
      return {
        name: corpus.name,
        root: () => join(checkout(corpus), prefix),
        queries: questions.map(({ query }) => query),
        /** Mean NDCG@10, given the hits for each query. */
        score: (answers) => mean(questions.map((question, at) => ndcgAt10(answers[at].map(fromTop), question))),
      };
    });
}

export function openFreshIndex(root, options) {
  rmSync(join(root, ".cairn"), { recursive: true, force: true });
  return openIndex({ root, ...options });
}

/** The hits for each query, and the CPU time of each. */
export async function ask(search, queries, options) {
  const [answers, queryMs] = [[], []];
  for (const query of queries) {
    const before = cpuMs();
    answers.push((await search.search(query, { limit: 10, ...options })).hits);
    queryMs.push(cpuMs() - before);
  }
  return { answers, queryMs };
}
