// Runs labelled statements through a report's checks with the configured model, and counts the false ones that are
// caught and the true ones that are lost.
// Usage: node bench/planted.mjs STATEMENTS.jsonl NAME=FOLDER…
// Each line is { repo, commit, true, statement }, and each NAME=FOLDER says where that repo is checked out.
import { readFileSync } from "node:fs";
import { defineOperation, loadReports, openSession, operations } from "@x/research/internal";

/** About as many statements as a report has. */
const batchSize = 30;

const [file, ...places] = process.argv.slice(2);
const folders = new Map(places.map((place) => place.split(/=(.*)/s, 2)));
const lines = file ? readFileSync(file, "utf8").split("\n") : [];
const rows = lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line));
if (rows.length === 0 || rows.some(({ repo }) => !folders.has(repo))) {
  console.error("Usage: planted.mjs STATEMENTS.jsonl NAME=FOLDER…, with a folder for every repo of the statements.");
  process.exit(2);
}

/** The same order on every run, and one that says nothing of the labels. */
function shuffled(items) {
  let seed = 13;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed;
  };
  const keyed = items.map((item) => ({ item, key: random() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

const wordsOf = (text) => text.replace(/\S+:\d+(-\d+)?\S*|[`\s]/g, "").replace(/[^\p{L}\p{N}]/gu, "");

/** Checks a batch as the numbered steps of one answer, whose writer was shown the cited files whole. */
async function check(context, snapshot, batch) {
  const { writeReport } = await loadReports();
  const [model, utility] = [await context.model("synthesis"), await context.model("utility")];
  if (!model) throw new Error("No model is configured.");
  const markdown = batch.map(({ statement }, at) => `${at + 1}. ${statement}`).join("\n");
  const paths = new Set([...markdown.matchAll(/`([^`]+):\d+(?:-\d+)?`/g)].map(([, path]) => path));
  const shown = [...paths].map((path) => ({ path, startLine: 1, endLine: Number.MAX_SAFE_INTEGER }));
  const files = { matched: paths.size, read: paths.size };
  const evidence = { question: "How does this work?", excerpts: [], links: [], unknowns: [], files };
  const report = await writeReport({ evidence, snapshot, model, utility, answer: { markdown, shown } });
  if (report.modelError || report.checks.unchecked > 0)
    throw new Error(`Not every statement was checked. ${report.modelError ?? report.diagnostics.join(" ")}`);
  console.log(report.byline);
  return batch.map((row, at) => {
    const { spans } = report.sections[0].blocks.find(({ number }) => number === at + 1);
    const now = spans.map(({ text = "" }) => text).join("");
    const isRemoved = !spans.some(({ type }) => type === "citation");
    return { ...row, now, fate: isRemoved ? "removed" : wordsOf(now) === wordsOf(row.statement) ? "kept" : "reworded" };
  });
}

const results = [];
for (const [repo, root] of folders) {
  const statements = shuffled(rows.filter((row) => row.repo === repo));
  const run = (context) =>
    context.read(async (snapshot) => {
      for (let at = 0; at < statements.length; at += batchSize)
        results.push(...(await check(context, snapshot, statements.slice(at, at + batchSize))));
      return {};
    });
  const session = await openSession({ root, config: { embedding: { provider: "none" } } });
  try {
    await session.run(defineOperation({ ...operations.memoryList, load: async () => ({ run, render: () => "" }) }), {});
  } finally {
    await session.close();
  }
}

// A rewording counts as a catch, so read these to see that it is right.
for (const { true: isTrue, fate, statement, now } of results) {
  if (!isTrue || fate !== "kept")
    console.log(`${isTrue} ${fate}: ${statement}${fate === "reworded" ? `\n  now: ${now}` : ""}`);
}
const count = (label, ...fates) => results.filter((row) => row.true === label && fates.includes(row.fate)).length;
const total = (label) => count(label, "kept", "reworded", "removed");
console.log(`False statements caught: ${count(false, "removed", "reworded")} of ${total(false)}`);
console.log(
  `True statements removed: ${count(true, "removed")} of ${total(true)}; reworded: ${count(true, "reworded")}`,
);
