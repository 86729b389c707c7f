import { expect, test } from "vitest";
import { bin } from "../apps/cli/test/scratch";
import { samples } from "../packages/chunker/test/helpers";
import { output, sandbox } from "./support/sandbox";

const { folder, env } = sandbox();

// V8 compiles WASM again once it has run for a while, and newer versions have been known to abort then.
test("3,000 files across all the grammars are indexed in one process", async () => {
  const kinds = Object.entries(samples);
  const files = Array.from({ length: 3000 }, (_, n) => {
    const [name, text] = kinds[n % kinds.length];
    return [`part${n % 100}/${n}${name}`, text.replaceAll("Oven", `Oven${n}`)];
  });
  const cwd = folder(Object.fromEntries(files));
  const cairn = (...args) => output(process.execPath, [bin, ...args], { cwd, env });

  expect(JSON.parse(await cairn("index", "--no-embeddings", "--json"))).toMatchObject({ files: 3000, skipped: [] });
  const chunks = (await cairn("export", "chunks"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(new Set(chunks.filter(({ symbol }) => symbol).map(({ path }) => path)).size).toBe(3000);
});
