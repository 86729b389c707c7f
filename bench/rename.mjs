// The rename trial. In a copy of a folder, it renames one declaration at a time and nothing else, and runs the compiler.
// Each line that the compiler rejects for that name must be listed by `references` or be one of its gaps, and must be
// among what `impact --diff` calls broken. The exit code is 1 if a line is missed.
//
// An error counts if it is new, and its line writes the name. Errors that only mention the name, as when a type no
// longer fits an interface, are counted apart. Java's dependencies are taken from CLASSPATH.
//
// Usage: node bench/rename.mjs go|java|typescript FOLDER [SAMPLES] [SEED]
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { openCodebase } from "@x/research";
import { compilers } from "./rename/compilers.mjs";

const [language, folder, samples = "40", seed = "1"] = process.argv.slice(2);
if (!compilers[language] || !folder) {
  throw new Error("Usage: node bench/rename.mjs go|java|typescript FOLDER [SAMPLES] [SEED]");
}

const root = realpathSync(mkdtempSync(join(tmpdir(), "cairn-rename-")));
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=trial", "-c", "user.email=trial@example.test", ...args], {
    cwd: root,
    encoding: "utf8",
  });
const linesOf = (path) => readFileSync(join(root, path), "utf8").split("\n");
const placeOf = ({ path, line }) => `${path}:${line}`;
const wordOf = (name) => new RegExp(`(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`);

/** Functions, methods and fields in turn, each kind in an order that only the seed decides. */
async function sample(codebase) {
  const paths = git("ls-files")
    .split("\n")
    .filter((path) => path.endsWith(compilers[language].extension) && !/[._]test\./.test(path));
  const symbols = [];
  for (const path of paths)
    symbols.push(
      ...(await everyPage(codebase.outline, { path }, "symbols")).items.map((symbol) => ({ ...symbol, path })),
    );
  const rank = ({ path, qualifiedName, line }) => hash("sha1", `${seed} ${path} ${qualifiedName} ${line}`);
  const isWritten = ({ path, line, name }) => /^[\w$]+$/.test(name) && wordOf(name).test(linesOf(path)[line - 1]);
  return ["function", "method", "field"]
    .flatMap((kind) =>
      symbols
        .filter((symbol) => symbol.kind === kind && isWritten(symbol))
        .map((symbol) => ({ symbol, rank: rank(symbol) }))
        .sort((a, b) => (a.rank < b.rank ? -1 : 1))
        .map(({ symbol }, turn) => ({ symbol, turn })),
    )
    .sort((a, b) => a.turn - b.turn)
    .slice(0, Number(samples))
    .map(({ symbol }) => symbol);
}

async function everyPage(ask, input, field) {
  const items = [];
  for (let cursor; ; ) {
    const page = await ask({ ...input, limit: 1000, cursor });
    items.push(...page[field]);
    cursor = page.nextCursor;
    if (!cursor || page[field].length === 0) return { items, coverage: page.coverage };
  }
}

/** Java reports an override that overrides nothing at its annotation, and Cairn at its name. */
function atName(error) {
  const lines = linesOf(error.path);
  if (lines[error.line - 1].trim() !== "@Override") return error;
  return {
    ...error,
    line: lines.findIndex((text, at) => at >= error.line && !text.trim().startsWith("@")) + 1 || error.line,
  };
}

async function tryRename(codebase, compiler, baseline, symbol) {
  const { path, line, name } = symbol;
  const word = wordOf(name);
  // A line stands for the first symbol on it, so a later one is asked for by its name.
  const [first] = (await codebase.definition({ symbol: `${path}:${line}` })).symbols;
  const query = { symbol: `${path}:${first.name === name ? line : symbol.qualifiedName}`, gaps: 1000 };
  const before = await everyPage(codebase.references, query, "edges");
  const original = linesOf(path);
  // A Go receiver comes before the name, and may be spelled like it.
  const renamed = original[line - 1].replace(
    new RegExp(`^(func \\(.*?\\))?(.*?)${word.source}`),
    (head) => `${head}Renamed`,
  );
  writeFileSync(join(root, path), original.with(line - 1, renamed).join("\n"));
  const [errors, after] = await Promise.all([
    compiler.check(name),
    everyPage(codebase.impact, { diff: "HEAD" }, "broken"),
  ]);
  const fresh = errors.filter((error) => !baseline.has(placeOf(error))).map((error) => atName(error));
  const writesName = (error) => word.test(linesOf(error.path)[error.line - 1]);
  const rejected = new Set(fresh.filter(writesName).map(placeOf));
  const unwritten = new Set(fresh.filter((error) => !writesName(error) && word.test(error.message)).map(placeOf));
  writeFileSync(join(root, path), original.join("\n"));
  rejected.delete(placeOf(symbol));

  const [listed, gaps] = [before.items, before.coverage.gaps].map((sites) => new Set(sites.map(placeOf)));
  const broken = new Set(after.items.filter(({ possible }) => !possible).map(placeOf));
  const possible = new Set(after.items.filter((site) => site.possible).map(placeOf));
  const among = (places, test) => [...places].filter(test);
  const missed = among(rejected, (place) => !listed.has(place) && !gaps.has(place));
  const missedByDiff = among(rejected, (place) => !broken.has(place) && !possible.has(place));
  const failing = new Set(errors.map((error) => placeOf(atName(error))));
  return {
    "rejected lines": [...rejected],
    "listed by references": among(rejected, (place) => listed.has(place)),
    "named as gaps": among(rejected, (place) => !listed.has(place) && gaps.has(place)),
    "MISSED by references": missed,
    "MISSED by a complete references": before.coverage.complete ? missed : [],
    "called broken": among(rejected, (place) => broken.has(place)),
    "called possibly broken": among(rejected, (place) => !broken.has(place) && possible.has(place)),
    "MISSED by impact --diff": missedByDiff,
    "MISSED by a complete impact --diff": after.coverage.complete ? missedByDiff : [],
    "called broken, and NOT rejected": among(broken, (place) => !failing.has(place)),
    "called possibly broken, and not rejected": among(possible, (place) => !failing.has(place)),
    "rejected lines that do not write the name": [...unwritten],
    "of those, NOT shown by impact --diff": among(unwritten, (place) => !broken.has(place) && !possible.has(place)),
    "complete answers of references": before.coverage.complete ? [name] : [],
  };
}

cpSync(folder, root, { recursive: true, filter: (path) => ![".git", ".cairn"].includes(basename(path)) });
git("init", "-q");
git("add", "-A");
git("commit", "-qm", "Before the trial");
const codebase = await openCodebase({
  root,
  config: { embedding: { provider: "none" }, language_servers: { enabled: false } },
});
const compiler = await compilers[language].open(root);
try {
  const [errors, symbols] = await Promise.all([compiler.check(), sample(codebase)]);
  const baseline = new Set(errors.map(placeOf));
  console.log(`${symbols.length} declarations. The compiler rejects ${baseline.size} lines before any rename.`);
  const totals = {};
  for (const symbol of symbols) {
    for (const [measure, places] of Object.entries(await tryRename(codebase, compiler, baseline, symbol))) {
      totals[measure] = (totals[measure] ?? 0) + places.length;
      if (places.length === 0 || !/MISSED|NOT/.test(measure)) continue;
      console.log(`${symbol.qualifiedName} (${placeOf(symbol)}) ${measure}: ${places.slice(0, 5).join(" ")}`);
      if (measure.includes("MISSED")) process.exitCode = 1;
    }
  }
  for (const [measure, count] of Object.entries(totals)) console.log(`${String(count).padStart(6)}  ${measure}`);
} finally {
  compiler.close();
  await codebase.close();
  rmSync(root, { recursive: true, force: true });
}
