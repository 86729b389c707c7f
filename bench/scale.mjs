// Cairn on the scale corpus, beside another build of Cairn, other indexers, ripgrep and a bare parse.
//
// Usage: node bench/scale.mjs EVAL_FOLDER MONOREPO [--beside CAIRN_JS] [--only PART]... [--model FOLDER] [--runs N]
//                             [--peers FOLDER] [--limit SECONDS]
//
// MONOREPO is what EVAL_FOLDER/monorepo.mjs builds. `--beside` names the `apps/cli/bin/cairn.js` of another built
// checkout, which works on a copy, MONOREPO-beside. The `index` part builds this checkout's index from nothing, and the
// other's too unless an earlier run left it. Every other part reuses the indexes that are there, so parts can be run one
// at a time, as in `--only update,commands`. Those in `extraParts` run only when named. `--peers` is where other
// indexers are installed, and `--limit` is how long each may take.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { copyOnce, describeBuild } from "./scale/builds.mjs";
import { measureQueries, measureUpdates, measureWorktree, trackedFiles } from "./scale/commands.mjs";
import { bin, cairn, medianSeconds, megabytesIn, mustRun, report, run } from "./scale/measure.mjs";
import { measurePeers } from "./scale/peers.mjs";
import { measureServer, measureServerExtras, sampleCallees } from "./scale/server.mjs";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", multiple: true },
    beside: { type: "string" },
    runs: { type: "string", default: "5" },
    peers: { type: "string", default: join(tmpdir(), "cairn-peers") },
    model: { type: "string" },
    limit: { type: "string", default: "300" },
  },
});
const [evalFolder, monorepo] = positionals.map((path) => resolve(path));
if (!monorepo) throw new Error("Usage: node bench/scale.mjs EVAL_FOLDER MONOREPO. The top of that file has the flags.");
if (flags.model) process.env.CAIRN_EMBEDDING_MODEL = resolve(flags.model);
const peerOptions = { home: flags.peers, model: flags.model, limitSeconds: +flags.limit };

const current = describeBuild("this", bin, monorepo);
const builds = [current];
if (flags.beside) builds.push(describeBuild("other", resolve(flags.beside), copyOnce(monorepo, `${monorepo}-beside`)));

function copyOf(folder, name) {
  cpSync(join(monorepo, folder), join(scratch, name), { recursive: true, verbatimSymlinks: true });
  return join(scratch, name);
}

async function indexed(some = builds) {
  for (const build of some) await build.ensureIndexed();
  return some;
}

let samples;
/** The questions of the search suite, and functions to ask about. Both builds get the same. */
async function sampled() {
  const suite = join(evalFolder, "search");
  const rows = readdirSync(suite).flatMap((name) => readFileSync(join(suite, name), "utf8").trim().split("\n"));
  samples ??= { questions: rows.map((row) => JSON.parse(row).query), ...(await sampleCallees(monorepo, 310)) };
  return samples;
}

/** Builds from nothing with each build, first without vectors and then with them. Gives the times without. */
async function indexAfresh(label, some, { vectors: withVectors = true } = {}) {
  const bareParse = fileURLToPath(new URL("scale/bare-parse.mjs", import.meta.url));
  const bare = await mustRun([process.execPath, bareParse, some[0].root]);
  report(`A bare parse of ${label}`, { seconds: bare.seconds });
  const times = [];
  for (const build of some) {
    const folder = join(build.root, ".cairn");
    rmSync(folder, { recursive: true, force: true });
    const { seconds, peakMb, stdout } = await mustRun(build.command("index", "--no-embeddings", "--json"));
    const { files, lines, chunks, bytes } = JSON.parse(stdout);
    const disk = () => ({ "disk MB": megabytesIn(folder), "x text": (megabytesIn(folder) * 1e6) / bytes });
    report(`${label}, by ${build.name} build`, { files, lines, chunks, "text MB": bytes / 1e6 });
    report("  without vectors", { seconds, "x bare parse": seconds / bare.seconds, "peak MB": peakMb, ...disk() });
    report("  per million lines", { seconds: (seconds * 1e6) / lines, "peak MB": (peakMb * 1e6) / lines });
    times.push(seconds);
    if (!withVectors) continue;
    const vectors = await mustRun(build.command("index", "--json"));
    const { embedded } = JSON.parse(vectors.stdout);
    report("  adding vectors", { embedded, seconds: vectors.seconds, "peak MB": vectors.peakMb, ...disk() });
    build.saveCost({ seconds, vectorSeconds: vectors.seconds });
  }
  return times;
}

async function printOutput(label, command, options) {
  const { stdout, stderr } = await run([process.execPath, ...command], options);
  console.log(`${label}\n${(stdout + stderr).trimEnd().replace(/^/gm, "  ")}`);
}

const parts = {
  index() {
    const unbuilt = builds.filter((build) => build === current || !existsSync(join(build.root, ".cairn")));
    return indexAfresh("the monorepo", unbuilt);
  },

  update: async () => measureUpdates(await indexed(), +flags.runs),
  commands: async () => measureQueries(await indexed(), +flags.runs, await sampled()),
  worktree: async () => measureWorktree((await indexed([current]))[0], join(scratch, "worktree")),
  server: async () => measureServer(await indexed(), await sampled()),

  /** Each build's own script, since it calls the library of that build. */
  async graph() {
    for (const build of await indexed()) {
      const script = join(build.bin, "../../../../bench/graph-queries.mjs");
      await printOutput(`The graph alone, by ${build.name} build`, [script, build.root]);
    }
  },

  async tokio() {
    const root = copyOf("tokio", "tokio");
    const onCopy = builds.map((build) => describeBuild(build.name, build.bin, root));
    const [seconds] = await indexAfresh("tokio", onCopy, { vectors: false });
    rmSync(join(root, ".cairn"), { recursive: true });
    const { codegraph } = await measurePeers({ label: "tokio", root, only: ["codegraph"], ...peerOptions });
    if (codegraph) report("  this build, without vectors", { "x codegraph": seconds / codegraph });
  },

  shapes: () =>
    printOutput("Generated shapes", [join(evalFolder, "growth.mjs")], { env: { ...process.env, CAIRN_BIN: bin } }),
};

const extraParts = {
  "server-extras": async () => measureServerExtras((await indexed([current]))[0], await sampled()),

  async startup() {
    const small = copyOf("axios/lib", "small");
    await mustRun(cairn(small, "index"));
    const node = await medianSeconds([process.execPath, "-e", "0"], { runs: 31 });
    report("node -e 0", { ms: node * 1000 });
    const commands = {
      "cairn --help": [process.execPath, bin, "--help"],
      "Search, small repository": cairn(small, "search", "cancel a request"),
    };
    for (const [label, command] of Object.entries(commands)) {
      const seconds = await medianSeconds(command, { runs: 31 });
      report(label, { ms: seconds * 1000, "x node": seconds / node });
    }
  },

  async growth() {
    // Runs of 20 neighbours, so that most imports still resolve.
    for (const [at, path] of trackedFiles(monorepo).entries()) if (at % 200 < 20) copyOf(path, join("tenth", path));
    await indexAfresh("a tenth", [describeBuild("this", bin, join(scratch, "tenth"))]);
  },

  async peers() {
    await measurePeers({ label: "tokio", root: copyOf("tokio", "tokio-for-peers"), ...peerOptions });
    await measurePeers({ label: "the monorepo", root: monorepo, ...peerOptions });
  },
};

const allParts = { ...parts, ...extraParts };
const chosen = flags.only?.flatMap((names) => names.split(",")) ?? Object.keys(parts);
const unknown = chosen.find((name) => !Object.hasOwn(allParts, name));
if (unknown) throw new Error(`There is no part "${unknown}". Choose from: ${Object.keys(allParts).join(", ")}.`);
if (chosen.includes("server-extras") && spawnSync("rg", ["--version"]).error) {
  throw new Error("The server-extras part compares with ripgrep. Install it, or choose other parts with --only.");
}
console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}`);
const scratch = mkdtempSync(join(tmpdir(), "cairn-scale-"));
for (const name of chosen) {
  console.log(`\n${name}, from ${Math.round(process.uptime())} s`);
  // The other parts take minutes, so one failure does not cost them.
  await allParts[name]().catch((error) => {
    console.error(`The ${name} part failed: ${error.message}`);
    process.exitCode = 1;
  });
}
rmSync(scratch, { recursive: true, force: true });
