import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatRange } from "../../src/document/spans";
import { recallNotes } from "../../src/memory/recall";
import { openProject, shop, tempFolder } from "../report/project";

const tax = shop["src/tax.py"];
const addTax = tax.slice(tax.indexOf("def "));

async function withNote(input = { text: "Rounding happens once, at src/tax.py:4-6.", kind: "pitfall" }, files = shop) {
  const project = await openProject(files);
  const { result: note } = await project.run("memoryAdd", input);
  const status = async () => {
    const [{ state, citations }] = (await project.run("memoryList")).result.memories;
    return `${state}: ${citations.map((citation) => `${formatRange(citation)} ${citation.state}`).join(", ")}`;
  };
  return { ...project, note, status };
}

test("a note is a Markdown file with a version and hashes, and adding it twice keeps one", async () => {
  const { root, run, note } = await withNote({ text: "Rounds once.", citations: ["add_tax", "./src/tax.py:1"] });
  await run("memoryAdd", { text: "Rounds once.", citations: ["add_tax", "src/tax.py:1"] });
  expect(readdirSync(join(root, ".cairn-memory"))).toEqual([`rounds-once-${note.id}.md`]);
  expect(readFileSync(join(root, note.file), "utf8").replace(note.created, "DATE")).toMatchInlineSnapshot(`
    "---
    cairn-note: 1
    kind: learning
    created: DATE
    ---

    Rounds once.

    Cites: \`src/tax.py:4-6\`, \`src/tax.py:1\`

    <!-- cairn-citations 1
    src/tax.py 4-6=e848f00f93dc,add_tax+0 1=8576b6d7fdbd,TAX_RATE+0
    -->
    "
  `);
});

test.each([
  ["lines are added above", { "src/tax.py": `# a\n# b\n${tax}` }, "current: src/tax.py:6-8 moved"],
  ["line ends change", { "src/tax.py": tax.replaceAll("\n", "\r\n") }, "current: src/tax.py:4-6 current"],
  [
    "it is indented",
    { "src/tax.py": `class Till:\n${addTax.replace(/^(?=.)/gm, "    ")}` },
    "current: src/tax.py:2-4 moved",
  ],
  [
    "it moves to another file",
    { "src/tax.py": "from .vat import add_tax\n", "src/vat.py": addTax },
    "current: src/vat.py:1-3 moved",
  ],
  ["it is edited", { "src/tax.py": tax.replace(", 2)", ", 3)") }, "stale: src/tax.py:4-6 changed"],
  [
    "it is edited and an old copy remains",
    { "src/tax.py": tax.replace(", 2)", ", 3)"), "old/tax.py": tax },
    "stale: src/tax.py:4-6 changed",
  ],
  ["it moves to two files", { "src/tax.py": "\n", "a.py": addTax, "b.py": addTax }, "stale: src/tax.py:4-6 changed"],
])("when %s", async (_, edits, expected) => {
  const { write, status } = await withNote();
  for (const [path, text] of Object.entries(edits)) write(path, text);
  expect(await status()).toBe(expected);
});

test("a line that has a twin is followed when it moves, but not to the twin when it is edited", async () => {
  const twins = "def a():\n    return None\n\n\ndef b():\n    return None\n";
  const { write, status } = await withNote({ text: "a gives nothing", citations: ["t.py:2"] }, { "t.py": twins });
  write("t.py", `\n${twins}`);
  expect(await status()).toBe("current: t.py:3 moved");
  write("t.py", twins.replace("None", "1"));
  expect(await status()).toBe("stale: t.py:2 changed");
});

test("recall follows a move, withholds a stale note, and serves it again when the code is restored", async () => {
  const { write, remove, read, run } = await withNote();
  const recall = (question, paths = []) =>
    read((context, snapshot) => recallNotes(context, snapshot, { question, paths }));
  write("src/tax.py", `\n${tax}`);
  expect((await recall("When is rounding done?")).notes[0].text).toBe("Rounding happens once, at src/tax.py:5-7.");
  expect((await recall("Who ships?")).notes).toEqual([]);
  remove("src/tax.py");
  expect(await recall("Who ships?", ["src/tax.py"])).toEqual({ notes: [], stale: 1 });
  expect((await run("memoryList", { stale: true })).render()).toMatch(/STALE[\s\S]*\(missing\)/);
  write("src/tax.py", tax);
  expect((await recall("Who ships?", ["src/tax.py"])).notes).toHaveLength(1);
});

test("lists by words, kind and path, and forgets by id", async () => {
  const { run, note } = await withNote();
  const { notices } = await run("memoryAdd", { text: "We ship on Fridays", kind: "decision" });
  expect(notices).toEqual([expect.stringContaining("cites no code")]);
  const kinds = async (input) => (await run("memoryList", input)).result.memories.map(({ kind }) => kind);
  expect([await kinds({ query: "friday" }), await kinds({ path: "src" }), await kinds({ kind: "pattern" })]).toEqual([
    ["decision"],
    ["pitfall"],
    [],
  ]);
  await run("memoryForget", { id: note.id });
  expect(await kinds()).toEqual(["decision"]);
  await expect(run("memoryForget", { id: "../src/tax.py" })).rejects.toMatchObject({ code: "not_found" });
});

test.each([
  ["src/tax.py:4-60", "the file has 6 lines"],
  ["src/vat.py:1", "not an indexed file"],
  ["add_vat", "not an indexed file or symbol"],
  ["../elsewhere.py:1", "is outside"],
])("refuses to cite %s", async (citation, message) => {
  const { run } = await openProject(shop);
  await expect(run("memoryAdd", { text: "x", citations: [citation] })).rejects.toThrow(message);
});

test("reads a note written in an editor, and names those it cannot read", async () => {
  const { run } = await openProject({
    ".cairn-memory/ours.md": "Ask before adding a dependency.\r\n",
    ".cairn-memory/future.md": "---\ncairn-note: 2\n---\nText",
    ".cairn-memory/damaged.md": "Text\n<!-- cairn-citations 1\na.py 1=zz\n-->\n",
  });
  const { result, notices } = await run("memoryList");
  expect(result.memories).toMatchObject([{ id: "ours", state: "unchecked", text: "Ask before adding a dependency." }]);
  expect(notices).toEqual([
    expect.stringMatching(/damaged.md.*damaged entry/),
    expect.stringMatching(/future.md.*newer Cairn/),
  ]);
});

test("a note as editors and merges leave it is read as meant, or named as damaged", async () => {
  const note = readFileSync(join(import.meta.dirname, "fixtures/format-1/rounding-happens-once-dfb40b4b.md"), "utf8");
  const { run } = await openProject({
    "src/tax.py": tax.replace(", 2)", ", 3)"),
    ".cairn-memory/spaces.md": note.replaceAll("\n", "  \n"),
    ".cairn-memory/capitals.MD": note,
    ".cairn-memory/fence.md": note.replace("once.", "once.\n```"),
    ".cairn-memory/conflict.md": note.replace("Rounding", "<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\nRounding"),
    ".cairn-memory/cut.md": note.replace("-->", ""),
  });
  const { result, notices } = await run("memoryList");
  const read = { kind: "pitfall", state: "stale", text: "Rounding happens once." };
  expect(result.memories).toMatchObject([
    { ...read, id: "capitals" },
    { id: "fence", state: "stale" },
    { ...read, id: "spaces" },
  ]);
  expect(notices).toEqual([
    expect.stringMatching(/conflict.md.*merge conflict/),
    expect.stringMatching(/cut.md.*damaged/),
  ]);
});

test("opens a note in format 1", async () => {
  const { root, run } = await openProject({ "src/tax.py": `\n${tax}` });
  cpSync(join(import.meta.dirname, "fixtures/format-1"), join(root, ".cairn-memory"), { recursive: true });
  expect((await run("memoryList")).result.memories).toMatchObject([
    { kind: "pitfall", state: "current", citations: [{ startLine: 5, symbol: "add_tax" }] },
  ]);
});

test.skipIf(process.platform === "win32")("follows no link out of the root (not on Windows)", async () => {
  const outside = tempFolder();
  writeFileSync(join(outside, "private.md"), "Private");
  const { root, run, remove } = await openProject({ ...shop, ".cairn-memory/README.md": "Our notes" });
  symlinkSync(join(outside, "private.md"), join(root, ".cairn-memory/link.md"));
  expect((await run("memoryList")).result.memories).toEqual([]);
  remove(".cairn-memory");
  symlinkSync(outside, join(root, ".cairn-memory"));
  await expect(run("memoryAdd", { text: "x" })).rejects.toThrow("leads out of");
  await expect(run("memoryForget", { id: "private" })).rejects.toThrow("leads out of");
  expect(readdirSync(outside)).toEqual(["private.md"]);
});

test("a server with no checkout says so, and writes nothing", async () => {
  const empty = tempFolder();
  const { run } = await openProject(shop, { root: empty, config: { database: { url: "postgres://shared" } } });
  await expect(run("memoryAdd", { text: "x" })).rejects.toThrow("has no checkout");
  expect((await run("memoryList")).notices).toEqual([expect.stringContaining("has no checkout")]);
  expect(readdirSync(empty)).toEqual([]);
});
