// The long fault trials, on a copy of a small repository. It stops at the first broken promise.
// Usage: node bench/faults.mjs REPOSITORY [--only kills|deletions|readers|updates|queries|extremes]...
//   [--kills 200] [--deletions 200]
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { deletions } from "./faults/deletions.mjs";
import { queries, updates } from "./faults/endurance.mjs";
import { extremes } from "./faults/extremes.mjs";
import { kills } from "./faults/kills.mjs";
import { readers } from "./faults/readers.mjs";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", multiple: true },
    kills: { type: "string", default: "200" },
    deletions: { type: "string", default: "200" },
  },
});
const trials = { kills, deletions, readers, updates, queries, extremes };

for (const name of flags.only ?? Object.keys(trials)) {
  const scratch = mkdtempSync(join(tmpdir(), "cairn-faults-"));
  const root = join(scratch, "repository");
  cpSync(positionals[0], root, { recursive: true, filter: (path) => !/^\.(git|cairn)$/.test(basename(path)) });
  const sources = readdirSync(root, { recursive: true }).filter((path) => /\.(py|[jt]s|go|rs|java|cc?)$/.test(path));
  try {
    await trials[name](root, sources.sort(), { count: Number(flags[name] ?? flags.kills) });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
