// A build of Cairn under measurement. Two builds cannot share an index, so each has its own copy of the monorepo.
import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { mustRun, report } from "./measure.mjs";

export function describeBuild(name, bin, root) {
  // It goes when the index is deleted, so it always describes the index that is there.
  const costFile = join(root, ".cairn", "build-cost.json");
  const command = (...args) => [process.execPath, bin, "-C", root, ...args];
  return {
    name,
    bin,
    root,
    command,
    /** Builds the index or brings it up to date. Missing vectors would flatter a search, so they are mentioned. */
    async ensureIndexed() {
      const { chunks, embedded } = JSON.parse((await mustRun(command("index", "--json"))).stdout);
      if (embedded < chunks) console.log(`Only ${embedded} of ${chunks} chunks in ${root} have vectors.`);
    },
    saveCost: (cost) => writeFileSync(costFile, JSON.stringify(cost)),
    savedCost: () => (existsSync(costFile) ? JSON.parse(readFileSync(costFile, "utf8")) : undefined),
  };
}

/** Copies a folder without its index, unless an earlier run has. */
export function copyOnce(from, to) {
  if (existsSync(to)) return to;
  const draft = `${to}.partial`;
  rmSync(draft, { recursive: true, force: true });
  cpSync(from, draft, { recursive: true, verbatimSymlinks: true, filter: (path) => basename(path) !== ".cairn" });
  renameSync(draft, to);
  return to;
}

/** Reports one figure of each build, in their order, and the ratio of the first to the second. */
export function reportBeside(label, builds, unit, values) {
  const figures = Object.fromEntries(builds.map(({ name }, at) => [`${name} ${unit}`, values[at]]));
  report(label, values.length > 1 ? { ...figures, ratio: values[0] / values[1] } : figures);
}
