import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openLibsql } from "@x/storage/libsql";
import { sql } from "kysely";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { indexDocuments, openDocumentIndex } from "../src";
import { paths, places, topicEmbedder } from "./support";

const folder = mkdtempSync(join(tmpdir(), "search-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
let files = 0;
const newFile = () => join(folder, `${files++}.db`);

async function open(options) {
  const index = await openDocumentIndex(options);
  onTestFinished(index.close);
  return index;
}

async function execute(file, statement) {
  const { kysely } = openLibsql(file);
  await sql
    .raw(statement)
    .execute(kysely)
    .finally(() => kysely.destroy());
}

function countingEmbedder() {
  const embedder = topicEmbedder(["bread|loaf", "clay|pot"]);
  const texts = () => embed.mock.calls.flatMap(([batch, { kind }]) => (kind === "document" ? batch : []));
  const embed = vi.fn(embedder.embed);
  return { ...embedder, embed, texts };
}

const bread = { path: "bread.md", text: "Bake the bread.", metadata: { shelf: 1 } };
const clay = { path: "clay.md", text: "Fire the clay." };

describe.each([
  ["in memory", () => undefined],
  ["in a file", newFile],
])("%s", (_, fileOf) => {
  test("after adding, updating and removing, it answers as a new index does", async () => {
    const index = await open({ file: fileOf() });
    expect((await index.search("bread")).hits).toEqual([]);
    expect(await index.add([bread, clay])).toEqual({ added: 2, updated: 0, unchanged: 0 });
    const later = [bread, { ...clay, text: "Clay holds bread." }, { path: "ash.md", text: "Ash, not bread." }];
    expect(await index.add(later)).toEqual({ added: 1, updated: 1, unchanged: 1 });
    expect(await index.remove(["ash.md", "never.md"])).toEqual({ removed: 1 });

    const fresh = await indexDocuments({ documents: later.slice(0, 2) });
    onTestFinished(fresh.close);
    expect(await index.search("bread")).toEqual(await fresh.search("bread"));
    expect(paths(await index.search("bread"))).toEqual(["bread.md", "clay.md"]);
    expect(await index.documents()).toEqual([{ path: "bread.md", metadata: { shelf: 1 } }, { path: "clay.md" }]);
  });

  test("a change that is cancelled, or has one bad document, leaves nothing behind", async () => {
    const index = await open({ file: fileOf() });
    await index.add([bread]);
    const many = Array.from({ length: 101 }, (_, at) => ({ path: `${at}.md`, text: "bread" }));
    let checks = 0;
    const signal = { throwIfAborted: () => ++checks > 2 && AbortSignal.abort().throwIfAborted() };
    await expect(index.add([{ ...bread, text: "Gone." }, ...many], { signal })).rejects.toThrow("aborted");
    await expect(index.add([clay, { path: "a.md" }])).rejects.toMatchObject({ code: "invalid_input" });
    await index.add([{ path: "ash.md", text: "Ash." }]);
    expect((await index.search("bread")).hits).toMatchObject([bread]);
    expect(await index.documents()).toHaveLength(2);
  });

  test("a query that is under way keeps its generation", async () => {
    const embedder = countingEmbedder();
    const index = await open({ file: fileOf(), embedder });
    await index.add([bread, clay]);
    embedder.embed.mockImplementationOnce(async () => {
      await index.remove(["bread.md"]);
      return [Float32Array.of(1, 0)];
    });
    expect((await index.search("loaf")).hits[0]).toMatchObject(bread);
    expect(await index.text("bread.md")).toBeUndefined();
  });
});

test("a copy of the file alone has everything, and nothing is embedded twice", async () => {
  const [file, copy, embedder] = [join(folder, "new/folder/search.db"), newFile(), countingEmbedder()];
  const first = await openDocumentIndex({ file, embedder });
  const adding = first.add([bread, clay]);
  await first.close();
  await adding;
  await expect(first.search("bread")).rejects.toMatchObject({ code: "invalid_input" });
  copyFileSync(file, copy);

  const index = await open({ file: copy, embedder });
  await index.add([{ ...bread, metadata: { shelf: 2 } }]);
  expect((await index.search("loaf", { mode: "semantic" })).hits[0]).toMatchObject({ metadata: { shelf: 2 } });
  expect(embedder.texts()).toHaveLength(2);
});

test("when the embedder fails the documents stay, and the next change embeds them", async () => {
  const embedder = countingEmbedder();
  const index = await open({ file: newFile(), embedder });
  embedder.embed.mockRejectedValueOnce(new Error("no model"));
  await expect(index.add([bread])).rejects.toThrow("no model");
  expect(await index.counts()).toEqual({ chunks: 1, embedded: 0 });
  await index.add([]);
  expect(await index.counts()).toEqual({ chunks: 1, embedded: 1 });
});

test("two handles on one file take turns, and see each other's changes", async () => {
  const file = newFile();
  const handles = await Promise.all([open({ file }), open({ file })]);
  await Promise.all([0, 1, 2, 3, 4, 5].map((at) => handles[at % 2].add([{ path: `${at}.md`, text: "bread" }])));
  for (const handle of handles) expect((await handle.search("bread")).total).toBe(6);
});

test.each([
  ["as it is", undefined],
  ["when its postings are of another version", "update document_index set fingerprint = 'other'"],
])("a file of format 1 opens %s, with its vectors", async (_, statement) => {
  const [file, embedder] = [newFile(), countingEmbedder()];
  copyFileSync(new URL("fixtures/format-1.db", import.meta.url), file);
  if (statement) await execute(file, statement);
  const index = await open({ file, embedder });
  expect((await index.search("bake")).hits[0]).toMatchObject(bread);
  expect(await index.add([bread, clay])).toMatchObject({ added: 0 });
  expect([await index.counts(), embedder.texts()]).toEqual([{ chunks: 2, embedded: 2 }, []]);
});

test.each([
  [
    "index_too_new",
    async (file) =>
      (await openDocumentIndex({ file })).close().then(() => execute(file, "update document_index set format = 99")),
  ],
  ["invalid_input", (file) => execute(file, "create table orders (id)")],
  ["invalid_input", (file) => writeFileSync(file, "Dear diary, ".repeat(100))],
])("a file that it cannot read gives %s, and is left alone", async (code, make) => {
  const file = newFile();
  await make(file);
  await execute(file, "pragma wal_checkpoint").catch(() => {});
  const before = readFileSync(file);
  await expect(openDocumentIndex({ file })).rejects.toMatchObject({ code });
  expect(readFileSync(file).equals(before)).toBe(true);
});

test("a folder in the file's place is a coded error with its cause", async () => {
  await expect(openDocumentIndex({ file: folder })).rejects.toMatchObject({
    code: "storage_failed",
    cause: expect.any(Error),
  });
});

test("a chunk needs only its lines or its offsets, whatever the line ends", async () => {
  const text = "\ufeffone\r\ntwo\r\nthree\r\n";
  const chunks = [
    { startOffset: 6, endOffset: 9, metadata: { page: 2 } },
    { startLine: 3, endLine: 3 },
  ];
  const index = await open();
  await index.add([{ path: "a", text, chunks, metadata: { page: 1, book: "b" } }]);
  expect(await index.chunks("a")).toMatchObject([
    { text: "two", startLine: 2, endLine: 2, metadata: { page: 2, book: "b" } },
    { text: "three", startLine: 3, endLine: 3, metadata: { page: 1, book: "b" } },
  ]);
  expect((await index.regex("^two$")).hits).toMatchObject([{ startLine: 2, metadata: { page: 1 } }]);
});

test("a text with no chunks is cut at blank lines, and all of it is kept", async () => {
  const paragraph = "word ".repeat(200).trim();
  const text = `\n${paragraph}\n\n${paragraph} needle\n\n${"😀".repeat(1000)}\n`;
  const index = await open();
  await index.add([
    { path: "a", text },
    { path: "empty", text: "" },
  ]);
  expect(places(await index.search("needle"))).toEqual(["a:4"]);
  const texts = (await index.chunks("a")).map((chunk) => chunk.text);
  expect(texts.join("")).toBe(text.replaceAll("\n", ""));
  expect(texts.every((each) => each.isWellFormed())).toBe(true);
});

test("a field that is not kept is reported", async () => {
  const onEvent = vi.fn();
  await (await open()).add([{ ...clay, author: "Ada" }], { onEvent });
  expect(onEvent).toHaveBeenCalledWith(expect.objectContaining({ code: "unknown_field" }));
});

test.each([
  () => indexDocuments(),
  () => indexDocuments({}),
  () => openDocumentIndex("search.db"),
  () => openDocumentIndex({ path: "search.db" }),
  () => openDocumentIndex({ embedder: () => [] }),
  (index) => index.add(bread),
  (index) => index.add([{ ...clay, chunks: [{ text: "Fire" }] }]),
  (index) => index.add([{ ...clay, metadata: { size: 1n } }]),
  (index) => index.add([{ ...clay, metadata: new Map() }]),
  (index) => index.remove("bread.md"),
  (index) => index.search(),
  (index) => index.search("a", { paths: "src" }),
  (index) => index.search("a", { signal: new AbortController() }),
  (index) => index.add([clay], { onEvent: "log" }),
  (index) => index.regex(/a/),
  (index) => index.similar("a:1"),
])("%s is refused with a code", async (call) => {
  await expect(call(await open())).rejects.toMatchObject({ code: "invalid_input" });
});
