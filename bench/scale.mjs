// Cairn on the scale corpus, beside other indexers, ripgrep and a bare parse.
// Usage: node bench/scale.mjs EVAL_FOLDER MONOREPO [--only PART]... [--peers FOLDER] [--model FOLDER] [--limit SECONDS]
// MONOREPO is what EVAL_FOLDER/monorepo.mjs builds; its index is replaced. Parts: see `parts` below.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { bin, cairn, medianSeconds, megabytesIn, mustRun, report } from "./scale/measure.mjs";
import { measurePeers } from "./scale/peers.mjs";
import { measureServer } from "./scale/server.mjs";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", multiple: true },
    peers: { type: "string", default: join(tmpdir(), "cairn-peers") },
    model: { type: "string" },
    limit: { type: "string", default: "300" },
  },
});
const [evalFolder, monorepo] = positionals.map((path) => resolve(path));
if (flags.model) process.env.CAIRN_EMBEDDING_MODEL = resolve(flags.model);
const scratch = mkdtempSync(join(tmpdir(), "cairn-scale-"));

function copyOf(folder, name) {
  cpSync(join(monorepo, folder), join(scratch, name), { recursive: true, verbatimSymlinks: true });
  return join(scratch, name);
}

async function indexAfresh(label, root) {
  const bare = await mustRun([process.execPath, fileURLToPath(new URL("scale/bare-parse.mjs", import.meta.url)), root]);
  rmSync(join(root, ".cairn"), { recursive: true, force: true });
  const { seconds, peakMb, stdout } = await mustRun(cairn(root, "index", "--no-embeddings", "--json"));
  const { files, lines, chunks, bytes } = JSON.parse(stdout);
  report(label, { files, lines, chunks, "text MB": bytes / 1e6, "bare parse s": bare.seconds });
  report(`Cairn on ${label}`, { seconds, "x bare parse": seconds / bare.seconds, "peak MB": peakMb });
  report("  per million lines", { seconds: (seconds * 1e6) / lines, "peak MB": (peakMb * 1e6) / lines });
  return bytes;
}

const parts = {
  async index() {
    const bytes = await indexAfresh("the monorepo", monorepo);
    const { seconds, peakMb, stdout } = await mustRun(cairn(monorepo, "index", "--json"));
    report("Vectors", { embedded: JSON.parse(stdout).embedded, seconds, "peak MB": peakMb });
    const disk = megabytesIn(join(monorepo, ".cairn"));
    report("Index on disk", { MB: disk, "x text": (disk * 1e6) / bytes });
  },

  async update() {
    const command = cairn(monorepo, "index");
    report("Nothing changed", { seconds: await medianSeconds(command) });
    const edits = {
      "tokio/tokio/src/sync/mutex.rs": (n) => `\nfn added_${n}() {}\n`,
      "rocksdb/db/db_iter.cc": (n) => `\nvoid added_${n}() {}\n`,
      "sphinx/sphinx/application.py": (n) => `\ndef added_${n}(): pass\n`,
    };
    for (const [path, addition] of Object.entries(edits)) {
      const [file, original] = [join(monorepo, path), readFileSync(join(monorepo, path), "utf8")];
      const before = (round) => writeFileSync(file, original + addition(round));
      const seconds = await medianSeconds(command, { runs: 5, before }).finally(() => writeFileSync(file, original));
      report(`One file changed (${path.split(".").at(-1)})`, { seconds });
    }
    await mustRun(command);
  },

  async server() {
    const suite = join(evalFolder, "search");
    const rows = readdirSync(suite).flatMap((name) => readFileSync(join(suite, name), "utf8").trim().split("\n"));
    const questions = rows.map((row) => JSON.parse(row).query);
    await measureServer(monorepo, questions);
  },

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
    const paths = execFileSync("git", ["ls-files", "-z"], { cwd: monorepo, encoding: "utf8", maxBuffer: 1e9 }).split(
      "\0",
    );
    // Runs of 20 neighbours, so that most imports still resolve.
    for (const [at, path] of paths.entries()) if (path && at % 200 < 20) copyOf(path, join("tenth", path));
    await indexAfresh("a tenth", join(scratch, "tenth"));
  },

  async tokio() {
    const root = copyOf("tokio", "tokio");
    await indexAfresh("tokio", root);
    report("  vectors", { seconds: (await mustRun(cairn(root, "index"))).seconds });
    rmSync(join(root, ".cairn"), { recursive: true });
    await measurePeers({ label: "tokio", root, home: flags.peers, model: flags.model, limitSeconds: +flags.limit });
  },

  peers: () =>
    measurePeers({
      label: "the monorepo",
      root: monorepo,
      home: flags.peers,
      model: flags.model,
      limitSeconds: +flags.limit,
    }),
};

const chosen = flags.only ?? Object.keys(parts);
if (chosen.includes("server") && spawnSync("rg", ["--version"]).error) {
  throw new Error("The server part compares with ripgrep. Install it, or choose other parts with --only.");
}
console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}`);
try {
  for (const name of chosen) await parts[name]();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
