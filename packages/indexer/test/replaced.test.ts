// What happens when the index, its lock or the root is deleted, replaced or damaged while it is in use.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { openLibsql } from "@x/storage/libsql";
import { sql } from "kysely";
import { afterEach, expect, it, vi } from "vitest";
import { openEmbeddedBackend } from "../src/embedded/embedded-backend";
import { prepareFiles } from "../src/prepare/prepare-files";
import { contents, grep, listener, modules, scratch } from "./scratch";

vi.mock("../src/prepare/prepare-files", { spy: true });
afterEach(() => {
  vi.resetAllMocks();
  vi.useRealTimers();
});

/** Windows refuses to delete or rename a file that is open. */
const onPosix = it.skipIf(process.platform === "win32");
const remove = (path) => rmSync(path, { recursive: true, force: true });

async function execute(folder, statement) {
  const { kysely } = openLibsql(folder.at(".cairn/index.db"));
  await sql.raw(statement).execute(kysely);
  await kysely.destroy();
}

onPosix.each([".cairn", ".cairn/index.db", ".cairn/writer.lock"])(
  "starts an update again when %s is deleted during it, and again during the next try",
  async (path) => {
    const folder = scratch(modules(3));
    const [index, other] = [await folder.open(), await folder.open()];
    await index.update();
    await other.update();
    folder.write(modules(3, "second"));
    let deletions = 0;
    const onEvent = ({ code, done }) => code === "indexing" && done > 0 && deletions++ < 2 && remove(folder.at(path));
    expect(await grep(index, "second", { onEvent })).toHaveLength(3);
    expect(deletions).toBe(3);
    expect(await contents(other)).toEqual(await contents(await scratch(modules(3, "second")).open()));
    expect(await other.check()).toEqual([]);
  },
);

onPosix("lets a writer whose lock was deleted write nothing more", async () => {
  const folder = scratch();
  const [first, second] = [1, 2].map(() => openEmbeddedBackend(folder.root, folder.at(".cairn")));
  const lost = await first.tryLock();
  remove(folder.at(".cairn/writer.lock"));
  const held = await second.tryLock();
  await expect(sql`create table stray (a)`.execute(lost.database.kysely)).rejects.toThrow("deleted or replaced");
  expect((await sql`select name from sqlite_master`.execute(held.database.kysely)).rows).toEqual([]);
  await Promise.all([lost.release(), held.release()]);
  await Promise.all([first.close(), second.close()]);
});

onPosix("gives a clear error when the index is deleted at every try", async () => {
  const folder = scratch(modules(1));
  const onEvent = ({ code }) => code === "indexing" && remove(folder.at(".cairn"));
  await expect((await folder.open()).update({ onEvent })).rejects.toThrow("keeps being deleted");
});

onPosix("keeps nothing cached from a generation whose number a restored backup gives out again", async () => {
  const [folder, backup] = [scratch({ "a.py": "def one(): pass\n" }), scratch()];
  const index = await folder.open();
  await index.update();
  cpSync(folder.at(".cairn"), backup.at("copy"), { recursive: true });
  folder.write({ "b.py": "def two(): pass\n" });
  await contents(index);
  remove(folder.at(".cairn"));
  renameSync(backup.at("copy"), folder.at(".cairn"));
  renameSync(folder.at("b.py"), folder.at("c.py"));
  const fresh = await scratch({ "a.py": "def one(): pass\n", "c.py": "def two(): pass\n" }).open();
  expect(await contents(index)).toEqual(await contents(fresh));
});

it.each(["delete from search_documents", "delete from search_segments", "drop table search_documents"])(
  "never serves or builds on an index after `%s`",
  async (statement) => {
    const folder = scratch(modules(2));
    const index = await folder.open();
    await index.update();
    for (const word of ["first", "second"]) {
      await execute(folder, statement);
      expect(await index.check()).toHaveLength(1);
      folder.write(modules(1, word));
      const heard = listener();
      expect(await grep(index, "first|second", heard)).toHaveLength(2);
      expect(heard.notices).toEqual([expect.stringMatching(/damaged.*rebuilt/)]);
      expect(await index.check()).toEqual([]);
    }
  },
);

it("finds damage inside a row with the thorough check, and a forced update mends it", async () => {
  const folder = scratch(modules(2));
  const index = await folder.open();
  expect(await index.check()).toEqual([]);
  await index.update();
  await execute(folder, "update search_documents set text = x'ffff' where path = 'm1.py'");
  expect(await index.check()).toEqual([expect.stringContaining("m1.py cannot be read back")]);
  await index.update({ force: true });
  expect(await index.check()).toEqual([]);
});

onPosix.each(["moved", "deleted"])("follows edits in a new root after the watched one is %s", async (how) => {
  const [folder, elsewhere] = [scratch({ "lib/a.py": "old\n" }), scratch()];
  const index = await folder.open();
  index.watch();
  await grep(index, "old");
  if (how === "moved") renameSync(folder.root, elsewhere.at("old"));
  else remove(folder.root);
  for (const word of ["new", "newer", "newest"]) {
    folder.write({ "lib/a.py": `${word}\n` });
    // The second query leaves the watcher with nothing to report.
    for (const _ of [1, 2]) expect(await grep(index, `^${word}$`)).toEqual(["lib/a.py:1"]);
  }
});

onPosix("says that the root is gone, and does not make it again or follow a link in its place", async () => {
  const folder = scratch({ "a.py": "marker\n" });
  const index = await folder.open();
  const gone = { code: "not_found", message: expect.stringContaining("deleted or moved") };
  await expect(index.update({ onEvent: () => remove(folder.root) })).rejects.toMatchObject(gone);
  await expect(grep(index, "marker")).rejects.toMatchObject(gone);
  expect(existsSync(folder.root)).toBe(false);
  symlinkSync(scratch({ "a.py": "marker\n" }).root, folder.root);
  await expect(grep(index, "marker")).rejects.toMatchObject(gone);
});

it("recovers from junk in the lock files", async () => {
  const junk = "not a database ".repeat(100);
  const folder = scratch({ "a.py": "marker\n", ".cairn/writer.lock": junk, ".cairn/vectors.lock": junk });
  const limits = { inputsPerBatch: 8, tokensPerBatch: 999, tokensPerInput: 99, concurrency: 1 };
  const embedder = async () => ({ id: "one", limits, embed: async (texts) => texts.map(() => Float32Array.of(1, 0)) });
  expect(await (await folder.open({ embedder })).update()).toMatchObject({ files: 1, embedded: 1 });
});

onPosix("serves the last generation, with a notice, when not one byte can be written", async () => {
  const [original, folder] = [scratch({ "a.py": "marker\n" }), scratch()];
  await (await original.open()).update();
  cpSync(original.root, folder.root, { recursive: true });
  remove(folder.at(".cairn/index.db-shm"));
  folder.write({ "a.py": "changed\n" });
  const script = `
    const { openIndex } = await import(${JSON.stringify(new URL("../dist/index.js", import.meta.url).href)});
    const index = await openIndex({ root: ${JSON.stringify(folder.root)} });
    console.log(await index.read(async ({ search, notices }) => \`\${(await search.regex("marker")).total} \${notices}\`));`;
  const limited = ["-c", 'ulimit -f 0 && exec "$0" "$@"', process.execPath, "--input-type=module", "--eval", script];
  const { stdout, stderr } = spawnSync("sh", limited, { encoding: "utf8" });
  expect(stdout, stderr).toMatch(/^1 This answer is from generation 1.*free (some )?space/);
});

it.each(["an update", "a query an hour later"])(
  "gives a file that stalled a thread another try at %s",
  async (when) => {
    const index = await scratch({ "a.py": "marker\n" }).open();
    const stalled = { skip: { code: "processing_failed", reason: "it stalled" }, transient: true };
    // A file that was written just now is read again in any case.
    vi.setSystemTime(Date.now() + 10_000);
    vi.mocked(prepareFiles).mockResolvedValueOnce([stalled]);
    await index.update();
    expect(await grep(index, "marker")).toEqual([]);
    vi.setSystemTime(Date.now() + (when === "an update" ? 1 : 3_600_001));
    if (when === "an update") await index.update();
    expect(await grep(index, "marker")).toEqual(["a.py:1"]);
  },
);
