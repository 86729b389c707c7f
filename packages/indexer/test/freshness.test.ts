import * as fs from "node:fs";
import { openLibsql } from "@x/storage/libsql";
import { sql } from "kysely";
import { afterEach, describe, expect, it, vi } from "vitest";
import * as discovery from "../src/discovery/discover";
import * as consistency from "../src/generations/consistency";
import * as fileTable from "../src/generations/file-table";
import { grep, listener, scratch } from "./scratch";

vi.mock("node:fs", { spy: true });
vi.mock("../src/discovery/discover", { spy: true });
vi.mock("../src/generations/consistency", { spy: true });
vi.mock("../src/generations/file-table", { spy: true });
afterEach(() => vi.resetAllMocks());

const generation = (index) => index.read(async (snapshot) => snapshot.generation);

describe.each(["scanning", "watching"])("%s", (mode) => {
  async function opened(files) {
    const folder = scratch(files);
    folder.commit();
    const index = await folder.open();
    if (mode === "watching") index.watch();
    await generation(index);
    return { ...folder, index };
  }

  it("follows a branch switch and a restore, which leave git status clean", async () => {
    const { index, git, write } = await opened({ "old.py": "marker = 1\n" });
    git("switch", "-qc", "next");
    git("mv", "old.py", "new.py");
    git("commit", "-qm", "move");
    expect(await grep(index, "marker")).toEqual(["new.py:1"]);
    write({ "new.py": "\n\nmarker = 1\n" });
    expect(await grep(index, "marker")).toEqual(["new.py:3"]);
    git("restore", ".");
    git("switch", "-q", "-");
    expect(await grep(index, "marker")).toEqual(["old.py:1"]);
    expect(git("status", "--porcelain")).toBe("");
  });

  it("sees an edit that keeps the size and the modification time", async () => {
    const { index, write, at } = await opened({ "a.py": "alpha\n" });
    for (const word of ["gamma", "delta", "kappa"]) {
      write({ "a.py": `${word}\n` });
      fs.utimesSync(at("a.py"), 1000, 1000);
      expect(await grep(index, word)).toEqual(["a.py:1"]);
    }
  });

  it("sees files in folders that were empty, replaced or ignored", async () => {
    const { index, write, at } = await opened({ ".gitignore": "gen/\n", "gen/g.py": "marker\n", "lib/a.py": "x\n" });
    fs.mkdirSync(at("new/deep"), { recursive: true });
    fs.renameSync(at("lib"), at("moved"));
    fs.mkdirSync(at("lib"));
    expect(await grep(index, "marker")).toEqual([]);
    write({ "new/deep/n.py": "marker\n" });
    expect(await grep(index, "marker")).toEqual(["new/deep/n.py:1"]);
    write({ "lib/b.py": "marker\n" });
    expect(await grep(index, "marker")).toContain("lib/b.py:1");
    write({ ".gitignore": "new/\nlib/\n" });
    expect(await grep(index, "marker")).toEqual(["gen/g.py:1"]);
  });

  it("makes no generation for a file that was only touched", async () => {
    const { index, write } = await opened({ "a.py": "alpha\n" });
    write({ "a.py": "alpha\n" });
    expect(await generation(index)).toBe(1);
  });

  it("builds again when the index is deleted under it", async () => {
    const { index, at } = await opened({ "a.py": "marker\n" });
    fs.rmSync(at(".cairn"), { recursive: true });
    expect(await grep(index, "marker")).toEqual(["a.py:1"]);
  });
});

it("reads no row of the file table while the listing is as recorded, and still sees each kind of change", async () => {
  const { open, write, at } = scratch({ "a.py": "alpha\n", "b.py": "x\n" });
  const index = await open();
  const expectSettled = (matches) =>
    vi.waitFor(
      async () => {
        vi.mocked(fileTable.storedFiles).mockClear();
        expect(await grep(index, "gamma")).toEqual(matches);
        expect(fileTable.storedFiles).not.toHaveBeenCalled();
      },
      { timeout: 20_000 },
    );
  fs.utimesSync(at("a.py"), 1000, 1000);
  await expectSettled([]);
  write({ "a.py": "gamma\n" });
  fs.utimesSync(at("a.py"), 1000, 1000);
  expect(await grep(index, "gamma")).toEqual(["a.py:1"]);
  await expectSettled(["a.py:1"]);
  fs.renameSync(at("a.py"), at("c.py"));
  expect(await grep(index, "gamma")).toEqual(["c.py:1"]);
});

it("compares only the stamps near an edit, and loses no other file", async () => {
  const files = Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`${1000 + at}.txt`, "alpha\n"]));
  const { open, write } = scratch(files);
  const index = await open();
  const listingRecorded = async () => {
    vi.mocked(fileTable.storedFiles).mockClear();
    await generation(index);
    expect(fileTable.storedFiles).not.toHaveBeenCalled();
  };
  await vi.waitFor(listingRecorded, { timeout: 20_000 });
  write({ "1000.txt": "gamma\n", "1299.txt": "gamma\n" });
  expect(await grep(index, "gamma")).toEqual(["1000.txt:1", "1299.txt:1"]);
  expect(vi.mocked(fileTable.storedFiles).mock.calls[0][2].paths).toHaveLength(300 - 128);
  expect(await index.update()).toMatchObject({ files: 300, generation: 2 });
});

it("counts the rows again only after a write, and then finds one that is lost", async () => {
  const { open, at } = scratch({ "a.py": "alpha\n" });
  const index = await open();
  await vi.waitFor(
    async () => {
      vi.mocked(consistency.requireConsistent).mockClear();
      await generation(index);
      expect(consistency.requireConsistent).not.toHaveBeenCalled();
    },
    { timeout: 20_000 },
  );
  const { kysely } = openLibsql(at(".cairn/index.db"));
  await sql`delete from search_documents`.execute(kysely);
  await kysely.destroy();
  const { notices, onEvent } = listener();
  expect(await grep(index, "alpha", { onEvent })).toEqual(["a.py:1"]);
  expect(notices).toEqual([expect.stringContaining("search_documents has 0 of 1 files")]);
});

it("skips the scan while the watcher proves that nothing changed", async () => {
  const index = await scratch({ "a/b.py": "marker\n" }).open();
  index.watch();
  // An event that arrives late rightly causes one more scan.
  const queryWithoutScan = async () => {
    vi.mocked(discovery.discover).mockClear();
    expect(await grep(index, "marker")).toEqual(["a/b.py:1"]);
    expect(discovery.discover).not.toHaveBeenCalled();
  };
  await vi.waitFor(queryWithoutScan, { timeout: 20_000 });
});

it.runIf(process.platform === "linux")("scans, and says so, when the system runs out of watches", async () => {
  const folder = scratch(Object.fromEntries([..."abcdefgh"].map((name) => [`${name}/m.py`, "x\n"])));
  const { watch } = await vi.importActual<typeof fs>("node:fs");
  let allowed = 5;
  vi.mocked(fs.watch).mockImplementation((...args) => {
    if (allowed-- > 0) return watch(...args);
    throw Object.assign(new Error("no space"), { code: "ENOSPC" });
  });
  const index = await folder.open();
  index.watch();
  await generation(index);
  folder.write({ "h/m.py": "marker\n" });
  expect(await grep(index, "marker")).toEqual(["h/m.py:1"]);
  expect((await index.update()).watcher).toMatchObject({ state: "degraded", reason: /limit on watches/ });
});

it("names the new commit without a new generation", async () => {
  const folder = scratch({ "a.py": "x\n" });
  folder.commit();
  const index = await folder.open();
  await index.update();
  folder.git("commit", "-qm", "empty", "--allow-empty");
  expect(await index.update()).toMatchObject({ generation: 1, commit: folder.git("rev-parse", "HEAD").trim() });
});
