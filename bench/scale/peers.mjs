// The other indexers: how each is installed, and the command that indexes a folder with it.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mustRun, report, run } from "./measure.mjs";

const fromPyPI =
  (...names) =>
  (folder) => [
    ["python3", "-m", "venv", folder],
    [join(folder, "bin/pip"), "install", "--quiet", ...names],
  ];
const indexWithSemble = "import sys, semble; semble.SembleIndex.from_path(sys.argv[1], model_path=sys.argv[2] or None)";

const peers = {
  codegraph: {
    install: (folder) => [["npm", "install", "--prefix", folder, "@colbymchenry/codegraph@1.6.1"]],
    index: (folder, root) => [join(folder, "node_modules/.bin/codegraph"), "init", "--yes", root],
    leaves: ".codegraph",
  },
  // Its default store, DuckDB, downloads an extension when it starts, which a machine with no internet cannot.
  chunkhound: {
    install: fromPyPI("chunkhound==6.1.0"),
    index: (folder, root) => [
      join(folder, "bin/chunkhound"),
      "index",
      root,
      "--no-embeddings",
      "--database-provider",
      "lancedb",
    ],
    leaves: ".chunkhound",
  },
  semble: {
    // Its model2vec fails to load a model with tokenizers 1.0.
    install: fromPyPI("semble==0.7.0", "tokenizers<1"),
    index: (folder, root, model) => [join(folder, "bin/python"), "-c", indexWithSemble, root, model ?? ""],
  },
};

/** Each peer runs with telemetry off and a home folder of its own. Gives the seconds of those that finished. */
export async function measurePeers({ label, root, home, model, limitSeconds, only = Object.keys(peers) }) {
  const times = {};
  for (const name of only) {
    const { install, index, leaves } = peers[name];
    const folder = join(home, name);
    if (!existsSync(folder)) {
      mkdirSync(folder, { recursive: true });
      for (const command of install(folder)) await mustRun(command);
    }
    const scratchHome = mkdtempSync(join(tmpdir(), "peer-home-"));
    const quiet = { DO_NOT_TRACK: "1", CODEGRAPH_TELEMETRY: "0", HF_HUB_DISABLE_TELEMETRY: "1", CI: "true" };
    const env = { PATH: process.env.PATH, HOME: scratchHome, ...quiet };
    const { seconds, status, timedOut, stderr } = await run(index(folder, root, model), {
      env,
      cwd: root,
      limitSeconds,
    });
    const failure = timedOut ? `not finished in ${limitSeconds} s` : `failed: ${stderr.trim().split("\n").at(-1)}`;
    report(`${name} on ${label}`, status === 0 ? { seconds } : { result: failure });
    if (status === 0) times[name] = seconds;
    for (const path of [scratchHome, ...(leaves ? [join(root, leaves)] : [])])
      rmSync(path, { recursive: true, force: true });
  }
  return times;
}
