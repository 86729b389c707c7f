import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { openLibsql } from "@x/storage/libsql";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { openFileLock } from "../src/embedded/file-lock";
import { siblingRoots } from "../src/git/worktrees";
import { contents, countingEmbedder, grep, listener, scratch } from "./scratch";

const files = {
  "app/store.py": "def save(first):\n    return first\n",
  "app/main.py": "from store import save\n\ndef run():\n    save('before')\n",
  "app/old.py": "def unused():\n    pass\n",
};

/** An indexed repository, and a new worktree of it. */
async function twoWorktrees({ folder = ".", ...options } = {}) {
  const main = scratch(files);
  main.commit();
  main.write({ "app/private.py": "only_in_main = 1\n" });
  const mainIndex = await main.open({ root: main.at(folder), embedder: countingEmbedder().embedder, ...options });
  await mainIndex.update();
  const second = scratch();
  main.git("worktree", "add", "-q", "--detach", second.root);
  return { main, mainIndex, second };
}

/** Updates, and tells how many files were to be indexed, which texts were embedded, and the notices. */
async function update(folder, { force = false, ...options } = {}) {
  const { texts, embedder } = countingEmbedder();
  const index = await folder.open({ embedder, ...options });
  const { notices, onEvent } = listener();
  let indexed = 0;
  const status = await index.update({
    force,
    onEvent(event) {
      if (event.code === "indexing") indexed = event.total;
      onEvent(event);
    },
  });
  return { index, status, indexed, texts, notices };
}

/** A file that was written just now is always read again. */
const settle = () => new Promise((resolve) => setTimeout(resolve, 30));

it.each([".", "app"])("pays only for what differs, and equals a fresh build (root %s)", async (folder) => {
  const { main, mainIndex, second } = await twoWorktrees({ folder });
  const changes = { "app/store.py": "\n\ndef save(second):\n    return second\n", "app/new.py": "added = 1\n" };
  second.write(changes);
  rmSync(second.at("app/old.py"));
  mkdirSync(main.at(`${folder}/.cairn/findings`));
  const before = await contents(mainIndex);
  await settle();

  const { index, status, indexed, texts, notices } = await update(second, { root: second.at(folder) });
  expect(notices).toEqual([expect.stringContaining(`Starting from the index of the worktree ${main.at(folder)}.`)]);
  expect({ indexed, embedded: texts.length }).toEqual({ indexed: 2, embedded: 2 });
  expect(status.embedded).toBe(status.chunks);
  const fresh = scratch({ "app/main.py": files["app/main.py"], ...changes });
  expect(await contents(index)).toEqual(await contents(await fresh.open({ root: fresh.at(folder) })));
  expect(await contents(mainIndex)).toEqual(before);
  expect(readdirSync(second.at(`${folder}/.cairn`)).join()).not.toMatch(/findings|draft/);
});

it("lets the main checkout start from a linked worktree", async () => {
  const { main, mainIndex, second } = await twoWorktrees();
  await update(second);
  await mainIndex.close();
  rmSync(main.at(".cairn"), { recursive: true });
  expect(await update(main)).toMatchObject({ indexed: 1, notices: [expect.stringContaining(second.root)] });
});

it("never answers from the sibling's files, even when the update has not finished", async () => {
  const { second } = await twoWorktrees();
  const index = await second.open();
  const stop = (event) => event.code === "indexing" && void index.close();
  await expect(index.update({ onEvent: stop })).rejects.toThrow();
  await index.close();

  const lock = openFileLock(second.at(".cairn/writer.lock"));
  const release = await lock.tryLock();
  const again = await second.open();
  await expect(grep(again, "only_in_main", { waitMs: 100 })).rejects.toMatchObject({ code: "index_busy" });
  await release();
  lock.close();
  expect(await grep(again, "only_in_main")).toEqual([]);
});

it("copies the published generation of a sibling that is being written", async () => {
  const { main, second } = await twoWorktrees();
  const { kysely } = openLibsql(main.at(".cairn/index.db"));
  await sql`update search_documents set retired = 2`.execute(kysely);
  await settle();
  const { index, indexed } = await kysely.transaction().execute(async (uncommitted) => {
    await sql`delete from index_files`.execute(uncommitted);
    return update(second);
  });
  await kysely.destroy();
  expect(indexed).toBe(0);
  expect(await grep(index, "def save")).toEqual(["app/store.py:1"]);
});

describe("takes only the vectors", () => {
  const run = (statement) => async (main) => {
    const { kysely } = openLibsql(main.at(".cairn/index.db"));
    await sql.raw(statement).execute(kysely);
    await kysely.destroy();
  };
  const newer = "update index_state set value = json_set(value, '$.schema', 99) where name = 'head'";

  it.each([
    ["another version or other settings built it", undefined, { maxFileBytes: 5000 }],
    ["a newer version built it", run(newer), {}],
    ["inconsistent", run("delete from search_documents where path = 'app/main.py'"), {}],
  ])("when told: %s", async (reason, spoil, options) => {
    const { main, second } = await twoWorktrees();
    await spoil?.(main);
    const { index, indexed, texts, notices } = await update(second, options);
    expect({ indexed, texts }).toEqual({ indexed: 3, texts: [] });
    expect(notices).toEqual([expect.stringMatching(`${reason}.*4 vectors are reused`)]);
    expect(await grep(index, "save\\(")).toEqual(["app/main.py:4", "app/store.py:1"]);
  });

  it("when a rebuild is forced", async () => {
    const { second } = await twoWorktrees();
    expect(await update(second, { force: true })).toMatchObject({
      indexed: 3,
      notices: [expect.stringContaining("vectors are reused")],
    });
  });
});

it("builds from nothing beside a file that is no database", async () => {
  const { main, mainIndex, second } = await twoWorktrees();
  await mainIndex.close();
  rmSync(main.at(".cairn"), { recursive: true });
  main.write({ ".cairn/index.db": "x".repeat(5000) });
  const { indexed, notices } = await update(second);
  expect({ indexed, notices }).toEqual({ indexed: 3, notices: [expect.stringContaining("is not copied")] });
  expect(readFileSync(main.at(".cairn/index.db"), "utf8")).toHaveLength(5000);
  expect(existsSync(second.at(".cairn/draft.db"))).toBe(false);
});

describe("does not trust", () => {
  it("an index that the sibling's branch tracks", async () => {
    const { main, second } = await twoWorktrees();
    main.git("add", "-f", ".cairn/index.db");
    expect(await update(second)).toMatchObject({ indexed: 3, notices: [] });
  });

  it("a sibling's index behind a link", async () => {
    const { main, mainIndex, second } = await twoWorktrees({ folder: "app" });
    await mainIndex.close();
    symlinkSync(main.at("app/.cairn"), main.at(".cairn"));
    expect(await update(second)).toMatchObject({ indexed: 3, notices: [] });
  });

  it("a .git that claims to belong to another repository", async () => {
    const { main, second } = await twoWorktrees();
    expect(siblingRoots(second.root)).toEqual([{ root: main.root, checkout: main.root }]);
    const claims = [
      { ".git": `gitdir: ${main.at(".git")}\n` },
      { ".git": readFileSync(second.at(".git"), "utf8") },
      { ".git/commondir": main.at(".git") },
      { ".git/worktrees/a/gitdir": main.at(".git"), ".git/worktrees/b/gitdir": second.at(".git") },
      {
        ".git": "gitdir: x/worktrees/a",
        "x/worktrees/a/gitdir": "../../../.git",
        "x/worktrees/a/commondir": main.at(".git"),
      },
    ];
    for (const claim of claims) expect(siblingRoots(scratch(claim).root)).toEqual([]);
    for (const target of [main, second]) {
      const linked = scratch();
      symlinkSync(target.at(".git"), linked.at(".git"));
      expect(siblingRoots(linked.root)).toEqual([]);
    }
    const borrowing = scratch({ ".git/HEAD": "" });
    symlinkSync(main.at(".git/worktrees"), borrowing.at(".git/worktrees"));
    expect(siblingRoots(borrowing.root)).toEqual([]);
  });
});
