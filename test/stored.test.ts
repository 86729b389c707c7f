import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type Codebase, openCodebase } from "@x/research";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readJson, root } from "../scripts/checkout.mjs";
import { letterEmbedder } from "./support/letter-embedder.mjs";
import { sandbox, writeFiles } from "./support/sandbox";

const stored = join(root, "test/fixtures/stored");
const { folder, env } = sandbox();

test("this version has a stored set: `npm run update:stored` makes it", () => {
  expect(readdirSync(stored)).toContain(readJson(join(root, "apps/cli/package.json")).version);
});

describe.each(readdirSync(stored))("what version %s wrote", (version) => {
  const expected = readJson(join(stored, version, "expected.json"));
  const [project, embedder] = [folder(), letterEmbedder()];
  let codebase: Codebase;
  beforeAll(async () => {
    cpSync(join(stored, version, "project"), project, { recursive: true });
    cpSync(join(stored, version, "dot-cairn"), join(project, ".cairn"), { recursive: true });
    codebase = await openCodebase({ root: project, env, embedder });
  });
  afterAll(() => codebase.close());

  test("the index opens with all of its vectors, and none is paid for again", async () => {
    const { files, chunks, embedded } = await codebase.index();
    expect({ files, embedded, paidFor: embedder.documents }).toEqual({
      files: expected.files,
      embedded: chunks,
      paidFor: [],
    });
    expect(existsSync(join(project, ".cairn/damaged.db"))).toBe(false);
  });

  test("keywords, vectors and the graph answer", async () => {
    const found = async (input) => (await codebase.search(input)).hits.map(({ path }) => path);
    expect(await found({ query: "glaze", lexical: true })).toContain("heat.py");
    // No file has this word, but its letters are those of one of them.
    expect(await found({ query: "flehsrepstop", semantic: true })).toContain("shelf.ts");
    expect((await codebase.callers({ symbol: "limit_heat" })).edges).toMatchObject([{ path: "kiln.py", line: 7 }]);
  });

  test("the settings apply", async () => {
    expect(await codebase.search({ query: "exclude this folder", regex: true })).toMatchObject({
      hits: [],
      notices: [],
    });
  });

  test("the note and the finding are whole and current", async () => {
    const { memories } = await codebase.memoryList();
    expect(memories.map(({ kind }) => kind).sort()).toEqual(["finding", "pitfall"]);
    expect(memories).toMatchObject(expected.memories.map((memory) => ({ ...memory, state: "current" })));
    expect((await codebase.report({ id: expected.finding.id })).markdown).toBe(expected.finding.markdown);
  });

  test("the hashes in a saved report and in the note still notice an edit", async () => {
    const files = [join(folder({ "report.md": expected.finding.markdown }), "report.md")];
    const before = await codebase.verify({ files });
    writeFiles(project, { "heat.py": "def limit_heat(degrees):\n    return degrees\n\n\n\n\n" });
    expect([before.ok, (await codebase.verify({ files })).ok]).toEqual([true, false]);
    expect((await codebase.memoryList({ stale: true })).memories).toHaveLength(2);
  });
});
