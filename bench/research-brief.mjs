// Tokens to the answer: a brief with no model, beside grep-then-read.
// Usage: node bench/research-brief.mjs EVAL_FOLDER
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openIndex } from "@x/indexer";
import { loadTokenCounter } from "@x/providers";
import { openCodebase } from "@x/research";
import { averaged, loadSuite } from "./research/suite.mjs";

const { repositories, fileRecall } = await loadSuite(process.argv[2]);
const countTokens = await loadTokenCounter();
const config = { embedding: { provider: "none" }, language_servers: { enabled: false } };

/** Only a file that opens a line of the findings counts as cited. */
function citedFiles(markdown) {
  const findings = markdown.split("\n## ").find((section) => section.startsWith("Findings")) ?? "";
  return [...findings.matchAll(/^- .*?`([^`]+):\d+(?:-\d+)?`/gm)].map(([, path]) => ({ path }));
}

/**
 * A well-informed grep: it lists the files that hold the question's words, the most and rarest words first. The
 * listing is free. Files are then read, 2,000 lines of each at most, until one is gold or ten have been read.
 */
async function grepThenRead(search, gold, texts) {
  const words = (await search.termFrequencies(gold.query)).filter(({ chunks }) => chunks > 0);
  const scores = new Map();
  for (const { word } of words.sort((a, b) => a.chunks - b.chunks).slice(0, 8)) {
    const paths = texts.holding(word.toLowerCase());
    for (const path of paths) scores.set(path, (scores.get(path) ?? 0) + 1 / Math.log(paths.length + 1));
  }
  const files = [...scores]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 10)
    .map(([path]) => ({ path }));
  const first = files.findIndex(({ path }) => gold.relevant.some((each) => each.path === path));
  const read = first === -1 ? files : files.slice(0, first + 1);
  return {
    "grep: tokens": read.reduce((sum, { path }) => sum + texts.reading(path), 0),
    "grep: gold in 10 files": fileRecall(files, gold, 10),
  };
}

function openTexts(root, files) {
  const code = files.filter(({ language }) => language === "python");
  const texts = new Map(code.map(({ path }) => [path, readFileSync(join(root, path), "utf8")]));
  const lowered = [...texts].map(([path, text]) => [path, text.toLowerCase()]);
  const counted = new Map();
  return {
    holding: (word) => lowered.filter(([, text]) => text.includes(word)).map(([path]) => path),
    reading(path) {
      if (!counted.has(path)) counted.set(path, countTokens(texts.get(path).split("\n").slice(0, 2000).join("\n")));
      return counted.get(path);
    },
  };
}

const table = {};
let longest = 0;
for (const { name, root, questions } of repositories) {
  const codebase = await openCodebase({ root, config });
  const index = await openIndex({ root });
  const texts = openTexts(root, await index.read((snapshot) => snapshot.files()));
  const rows = [];
  for (const gold of questions) {
    const { markdown } = await codebase.research({ question: gold.query, brief: true, llm: false });
    const tokens = countTokens(markdown);
    longest = Math.max(longest, tokens);
    rows.push({
      "brief: tokens": tokens,
      "brief: gold in 10 files": fileRecall(citedFiles(markdown), gold, 10),
      ...(await index.read(({ search }) => grepThenRead(search, gold, texts))),
    });
  }
  table[name] = averaged(rows);
  await Promise.all([codebase.close(), index.close()]);
}
console.table({ ...table, mean: averaged(Object.values(table)) });
console.log(`The longest brief has ${longest} tokens.`);
