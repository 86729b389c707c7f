// Stores what this version writes for a small project, for test/stored.test.ts to open in every later version.
// It also freezes the record of the public surface, for test/released-surface.test.ts.
// Usage: npm run update:stored [-- --replace]
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openCodebase } from "@x/research";
import { letterEmbedder } from "../test/support/letter-embedder.mjs";
import { readJson, root } from "./checkout.mjs";

const { version } = readJson(join(root, "apps/cli/package.json"));
const target = join(root, "test/fixtures/stored", version);

if (existsSync(target) && !process.argv.includes("--replace")) {
  console.error(`A set for ${version} is stored already. If that version is not released yet, add: -- --replace`);
  process.exit(2);
}

/** Uses the project as a person would, and gives what a later version has to find in it. */
async function use(folder, env) {
  const codebase = await openCodebase({ root: folder, env, embedder: letterEmbedder() });
  try {
    const { files, chunks } = await codebase.index();
    const { id, markdown } = await codebase.research({ question: "How is the heat of a kiln limited?" });
    await codebase.memoryAdd({ text: "Glaze runs above this heat.", kind: "pitfall", citations: ["limit_heat"] });
    const memories = (await codebase.memoryList()).memories.map(({ id, kind, text }) => ({ id, kind, text }));
    return { files, chunks, finding: { id, markdown }, memories };
  } finally {
    await codebase.close();
  }
}

const scratch = mkdtempSync(join(tmpdir(), "cairn-stored-"));
try {
  const project = join(scratch, "project");
  cpSync(join(root, "test/fixtures/kiln"), project, { recursive: true });
  const expected = await use(project, { XDG_CONFIG_HOME: scratch });

  rmSync(target, { recursive: true, force: true });
  mkdirSync(target, { recursive: true });
  // `.cairn` ignores itself in git, so it is kept under another name.
  const isKept = (path) => !/(\.gitignore|\.lock|-shm)$/.test(path);
  cpSync(join(project, ".cairn"), join(target, "dot-cairn"), { recursive: true, filter: isKept });
  cpSync(project, join(target, "project"), { recursive: true, filter: (path) => path !== join(project, ".cairn") });
  writeFileSync(join(target, "expected.json"), `${JSON.stringify(expected, null, 2)}\n`);
  cpSync(join(root, "test/surface"), join(root, "test/fixtures/surface", version), { recursive: true });
  console.log(`Stored in ${target}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
