import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { openLibsql } from "@x/storage/libsql";
import { sql } from "kysely";
import { afterEach, expect, it, vi } from "vitest";
import { openFileLock } from "../src/embedded/file-lock";
import { contents, countingEmbedder, grep, listener, modules, scratch } from "./scratch";

const built = JSON.stringify(new URL("../dist/index.js", import.meta.url).href);
const script = (root, body) => [
  "--input-type=module",
  "--eval",
  `const index = await (await import(${built})).openIndex({ root: ${JSON.stringify(root)} }); ${body}; await index.close();`,
];

async function editHead(folder, change) {
  const { kysely } = openLibsql(folder.at(".cairn/index.db"));
  const { rows } = await sql`select value from index_state where name = 'head'`.execute(kysely);
  const value = JSON.stringify({ ...JSON.parse(rows[0].value), ...change });
  await sql`update index_state set value = ${value} where name = 'head'`.execute(kysely);
  await kysely.destroy();
}

/** A copy of a folder with its index, so that no connection is open on the files that a test damages. */
function copyOf(folder) {
  const copy = scratch();
  cpSync(folder.root, copy.root, { recursive: true });
  return copy;
}

afterEach(() => vi.unstubAllEnvs());

it.each([2, 3, 5])("serves the last generation and recovers after a kill at progress event %i", async (moment) => {
  const folder = scratch(modules(200));
  const index = await folder.open();
  await index.update();
  folder.write(modules(150, "second"));
  const kill = `let seen = 0; await index.update({ onEvent: () => ++seen === ${moment} && process.kill(process.pid, "SIGKILL") })`;
  spawnSync(process.execPath, script(folder.root, kill));

  const lock = openFileLock(folder.at(".cairn/writer.lock"));
  const release = await lock.tryLock();
  expect([0, 150]).toContain((await grep(index, "second", { waitMs: 1 })).length);
  await release();
  lock.close();

  const fresh = await scratch({ ...modules(200), ...modules(150, "second") }).open();
  expect(await contents(index)).toEqual(await contents(fresh));
});

it("keeps a reader on its generation through a rebuild and its collection", async () => {
  const folder = scratch(modules(3));
  const [reader, writer] = [await folder.open(), await folder.open()];
  await reader.read(async ({ search }) => {
    folder.write(modules(3, "second"));
    expect((await writer.update({ force: true })).generation).toBe(2);
    expect((await search.regex("first")).total).toBe(3);
    expect((await search.regex("second")).total).toBe(0);
  });
  expect(await grep(reader, "second")).toHaveLength(3);
});

it("never mixes generations while another process rebuilds", async () => {
  const folder = scratch(modules(12));
  const writer = spawn(
    process.execPath,
    script(folder.root, "for (let n = 0; n < 8; n++) await index.update({ force: true })"),
  );
  const exited = once(writer, "exit");
  const readers = await Promise.all(Array.from({ length: 4 }, () => folder.open()));
  for (let round = 0; writer.exitCode === null; round += 1) {
    folder.write({ [`extra${round % 3}.py`]: `round = ${round}\n` });
    const check = async ({ files, search, graph }) => {
      const paths = (await files()).map((file) => file.path);
      expect((await search.regex("^(round|def) ", { limit: 99 })).hits.map((hit) => hit.path).sort()).toEqual(paths);
      expect(await graph.outline("m11.py")).not.toEqual([]);
    };
    await Promise.all(readers.map((reader) => reader.read(check)));
    await setTimeout(100);
  }
  expect(await exited).toEqual([0, null]);
});

it("answers from the older generation, and says so, while another process holds the lock", async () => {
  const folder = scratch({ "a.py": "marker\n" });
  const index = await folder.open();
  const lock = openFileLock(folder.at(".cairn/writer.lock"));
  let release = await lock.tryLock();
  await expect(grep(index, "marker", { waitMs: 100 })).rejects.toMatchObject({ code: "index_busy" });
  await release();
  await index.update();

  release = await lock.tryLock();
  folder.write({ "a.py": "\nmarker\n" });
  const notices = await index.read(async (snapshot) => snapshot.notices, { waitMs: 100 });
  expect(notices).toEqual([expect.stringMatching(/generation 1, which may be older than the disk/)]);
  await release();
  lock.close();
  expect(await grep(index, "marker")).toEqual(["a.py:2"]);
});

it.each([
  ["truncated", (file) => truncateSync(file, statSync(file).size >> 1)],
  ["overwritten", (file) => writeFileSync(file, "not a database ".repeat(1000))],
])("rebuilds an index that was %s, with one message, and leaves other files alone", async (_, damage) => {
  const original = scratch(modules(20));
  await (await original.open()).update();
  const folder = copyOf(original);
  folder.write({ ".cairn/findings.jsonl": "kept" });
  damage(folder.at(".cairn/index.db"));
  const heard = listener();
  expect(await grep(await folder.open(), "def f7", heard)).toEqual(["m7.py:3"]);
  expect(heard.notices).toEqual([expect.stringMatching(/damaged.*rebuilt/)]);
  expect(readFileSync(folder.at(".cairn/findings.jsonl"), "utf8")).toBe("kept");
});

it("keeps the vectors of a damaged index", async () => {
  const { texts, embedder } = countingEmbedder();
  const original = scratch(modules(5));
  const { chunks } = await (await original.open({ embedder })).update();
  const folder = copyOf(original);
  const { kysely } = openLibsql(original.at(".cairn/index.db"));
  const { rows } = await sql`select rootpage from sqlite_master where name = 'index_files'`.execute(kysely);
  await kysely.destroy();
  const bytes = readFileSync(folder.at(".cairn/index.db"));
  const pageSize = bytes.readUInt16BE(16);
  writeFileSync(
    folder.at(".cairn/index.db"),
    bytes.fill(0xff, (rows[0].rootpage - 1) * pageSize, rows[0].rootpage * pageSize),
  );

  texts.length = 0;
  const heard = listener();
  expect((await (await folder.open({ embedder })).update(heard)).embedded).toBe(chunks);
  expect(heard.notices).toEqual([expect.stringMatching(/vectors were kept/)]);
  expect(texts).toEqual([]);
});

it("extracts again for another extractor, and pays for no vector twice", async () => {
  const { texts, embedder } = countingEmbedder();
  const folder = scratch(modules(5));
  const index = await folder.open({ embedder });
  const { chunks } = await index.update();
  texts.length = 0;
  await editHead(folder, { fingerprint: "older" });
  expect(await index.update()).toMatchObject({ generation: 2, chunks, embedded: chunks });
  expect(texts).toEqual([]);
});

it("refuses an index from a newer version, and leaves it as it is", async () => {
  const folder = scratch(modules(1));
  const index = await folder.open();
  await index.update();
  await editHead(folder, { schema: 99 });
  await expect(index.update({ force: true })).rejects.toMatchObject({ code: "index_too_new", message: /Upgrade/ });
  await editHead(folder, { schema: 1 });
  expect((await index.update()).generation).toBe(1);
});

it("fails an update for a failing embedder, while queries go on with a notice", async () => {
  const index = await scratch(modules(2)).open({ embedder: () => Promise.reject(new Error("no such model")) });
  await expect(index.update()).rejects.toThrow("no such model");
  const notices = await index.read(async (snapshot) => snapshot.notices, { vectors: true });
  expect(notices).toEqual(["Searching without vectors: no such model"]);
});

it.each([
  ["a file", (folder) => folder.write({ ".cairn": "" })],
  ["a link", (folder) => symlinkSync(scratch().root, folder.at(".cairn"))],
])("keeps the index in the user's cache when .cairn is %s", async (_, block) => {
  const [folder, cache, heard] = [scratch({ "a.py": "marker\n" }), scratch(), listener()];
  vi.stubEnv("XDG_CACHE_HOME", cache.root);
  block(folder);
  expect(await grep(await folder.open(), "marker", heard)).toEqual(["a.py:1"]);
  expect(heard.notices).toEqual([expect.stringContaining(cache.root)]);
});

it.skipIf(process.platform === "win32")("serves the last generation when the index cannot grow", async () => {
  const folder = scratch(modules(3));
  const index = await folder.open();
  await index.update();
  folder.write({ "big.txt": Array.from({ length: 90_000 }, (_, n) => (n * 2654435761).toString(36)).join("\n") });
  const body = `process.on("SIGXFSZ", () => {}); console.log(await index.read(async ({ notices }) => notices.join()))`;
  const limited = ["-c", 'ulimit -f 600 && exec "$0" "$@"', process.execPath, ...script(folder.root, body)];
  expect(spawnSync("sh", limited, { encoding: "utf8" }).stdout).toMatch(/generation 1.*free (some )?space/);
  expect((await index.update()).files).toBe(4);
});

it("stays near the size of a fresh index over many updates with an idle reader", async () => {
  const folder = scratch(modules(100));
  const [index, idle] = [await folder.open(), await folder.open()];
  const size = () =>
    readdirSync(folder.at(".cairn")).reduce((sum, name) => sum + statSync(folder.at(`.cairn/${name}`)).size, 0);
  await grep(idle, "first");
  const fresh = size();
  for (let edit = 0; edit < 60; edit += 1) {
    folder.write(modules(1, `edit${edit}`));
    await index.update({ force: edit === 30 });
  }
  expect(size()).toBeLessThan(fresh * 1.5);
});
