// Whole processes on a repository that is indexed already, as a user at a terminal runs them.
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { reportBeside } from "./builds.mjs";
import { mustRun, percentile, report } from "./measure.mjs";

const git = (root, ...args) => execFileSync("git", ["-C", root, ...args], { encoding: "utf8", maxBuffer: 1e9 });
export const trackedFiles = (root) => git(root, "ls-files", "-z").split("\0").slice(0, -1);

/** A new function in each language, so that an edit changes the file's outline and not only its text. */
const additions = {
  rs: (n) => `\nfn added_${n}() {}\n`,
  cc: (n) => `\nvoid added_${n}() {}\n`,
  py: (n) => `\ndef added_${n}(): pass\n`,
  go: (n) => `\nfunc added${n}() {}\n`,
  ts: (n) => `\nexport function added${n}() {}\n`,
};
const additionFor = (path) => additions[path.split(".").at(-1)];

const editedInMonorepo = ["tokio/tokio/src/sync/mutex.rs", "rocksdb/db/db_iter.cc", "sphinx/sphinx/application.py"];

/** Writing into the file would also change any copy of the corpus that is made of hard links. */
function replaceFile(file, text) {
  writeFileSync(`${file}.draft`, text);
  renameSync(`${file}.draft`, file);
}

function evenSample(items, count) {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, at) => items[Math.floor(((at + 0.5) * items.length) / length)]);
}

/** The builds take turns, so that a busy moment costs both. The first round fills caches, and is not counted. */
async function timeInTurns(label, builds, runs, argumentsFor) {
  const seconds = builds.map(() => []);
  for (let round = 0; round <= runs; round += 1) {
    for (const [at, build] of builds.entries()) {
      const result = await mustRun(build.command(...argumentsFor(round, build)));
      if (round > 0) seconds[at].push(result.seconds);
    }
  }
  const medians = seconds.map((times) => percentile(times, 0.5));
  reportBeside(label, builds, "s", medians);
}

export async function measureUpdates(builds, runs) {
  await timeInTurns("Nothing changed", builds, runs, () => ["index"]);
  const paths = trackedFiles(builds[0].root).filter(additionFor);
  const named = editedInMonorepo.filter((path) => paths.includes(path));
  for (const path of named.length > 0 ? named : evenSample(paths, 1)) {
    const original = readFileSync(join(builds[0].root, path), "utf8");
    const editThenIndex = (round, { root }) => {
      // The name is new in each run of the benchmark, or its vector would be stored already.
      replaceFile(join(root, path), original + additionFor(path)(`${Date.now()}${round}`));
      return ["index"];
    };
    try {
      await timeInTurns(`One file changed (${path.split(".").at(-1)})`, builds, runs, editThenIndex);
    } finally {
      for (const { root } of builds) replaceFile(join(root, path), original);
    }
    for (const build of builds) await build.ensureIndexed();
  }
}

export async function measureQueries(builds, runs, { questions, places }) {
  const [asked, called] = [evenSample(questions, runs + 1), evenSample(places, runs + 1)];
  await timeInTurns("search", builds, runs, (round) => ["search", "--", asked[round]]);
  await timeInTurns("callers", builds, runs, (round) => ["callers", called[round % called.length]]);
  const brief = (round) => ["research", "--brief", "--no-llm", "--", asked[round]];
  await timeInTurns("A brief with no model", builds, runs, brief);
}

/** Indexes a new worktree in which 50 files, spread over the repository, have gained a function. */
export async function measureWorktree(build, folder) {
  git(build.root, "worktree", "add", "--quiet", "--detach", folder);
  try {
    const edited = evenSample(trackedFiles(folder).filter(additionFor), 50);
    for (const [n, path] of edited.entries()) appendFileSync(join(folder, path), additionFor(path)(n));
    const { seconds, peakMb } = await mustRun([process.execPath, build.bin, "-C", folder, "index"]);
    const cost = build.savedCost();
    const ratios = cost && {
      "x a build without vectors": seconds / cost.seconds,
      "x a build with them": seconds / (cost.seconds + cost.vectorSeconds),
    };
    report(`A second worktree, ${edited.length} files apart`, { seconds, "peak MB": peakMb, ...ratios });
  } finally {
    git(build.root, "worktree", "remove", "--force", folder);
  }
}
