import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { afterEach, describe, expect, it, vi } from "vitest";
import { findRoot } from "../src";
import { discover } from "../src/discovery/discover";
import { findIgnoredClones } from "../src/discovery/ignored-clones";
import { readSource } from "../src/prepare/read-source";
import { listener, scratch } from "./scratch";

async function found(root, options = {}) {
  const entries = [...(await discover(root, options))].filter(([path]) => !/\.git(ignore|modules)$/.test(path));
  return entries.map(([path, { skip }]) => (skip ? `${path} (${skip.reason.split(";")[0]})` : path)).sort();
}

afterEach(() => vi.unstubAllEnvs());

describe.each(["in git", "outside git"])("%s", (where) => {
  const project = (files) => {
    const folder = scratch(files);
    if (where === "in git") folder.git("init", "-q");
    return folder;
  };

  it("reads nested ignore files and negations", async () => {
    const { root } = project({
      ".gitignore": "addons/*\r\n!addons/ours/\r\n*.log\r\n",
      "ui/.gitignore": "\ufeff.cache/\n!keep.log\n",
      "ui/.cache/c.js": "",
      "ui/keep.log": "",
      "ui/drop.log": "",
      "addons/theirs/t.js": "",
      "addons/ours/o.js": "",
      "src/build/plan.go": "",
      "données/tarif.py": "",
    });
    expect(await found(root)).toEqual(["addons/ours/o.js", "données/tarif.py", "src/build/plan.go", "ui/keep.log"]);
  });

  it("reads the global excludes file", async () => {
    vi.stubEnv("XDG_CONFIG_HOME", scratch({ "git/ignore": "*.tmp\n" }).root);
    expect(await found(project({ "a.py": "", "b.tmp": "" }).root)).toEqual(["a.py"]);
  });

  it("names links, and follows one that is included", async () => {
    const { root, at } = project({ "pkg/a.py": "" });
    symlinkSync("..", at("pkg/again"));
    symlinkSync(scratch({ "b.py": "" }).root, at("sdk"));
    expect(await found(root)).toEqual(["pkg/a.py", "pkg/again (a link)", "sdk (a link to outside the root)"]);
    expect(await found(root, { include: ["sdk"] })).toEqual(["pkg/a.py", "pkg/again (a link)", "sdk/b.py"]);
  });

  it("names an ignored clone, which one setting brings in with its own rules", async () => {
    const files = { ".gitignore": "clones/\n", "clones/pump/.gitignore": "out\n", "clones/pump/out": "" };
    const folder = project({ ...files, "clones/pump/p.c": "" });
    folder.commit("clones/pump");
    expect(await found(folder.root)).toEqual([]);
    expect(await findIgnoredClones(folder.root)).toEqual(["clones/pump"]);
    expect(await found(folder.root, { include: ["clones/"] })).toEqual(["clones/pump/p.c"]);
  });

  it("applies include and exclude patterns", async () => {
    const { root } = project({ ".gitignore": "gen/\n", "gen/a.ts": "", "gen/a.js": "", "old/x.c": "", "old/y.c": "" });
    const options = { include: ["gen/**/*.ts"], exclude: ["old/"] };
    expect(await found(root, options)).toEqual(["gen/a.ts", "old (matches `exclude`)"]);
  });

  it("leaves out secrets and installed packages, but not a template", async () => {
    const { root } = project({ ".env": "", "a/.env.prod": "", ".env.example": "", "ui/node_modules/p/i.js": "" });
    expect(await found(root)).toEqual([
      ".env (may hold secrets)",
      ".env.example",
      "a/.env.prod (may hold secrets)",
      "ui/node_modules (installed packages)",
    ]);
  });
});

it("keeps a tracked file whatever its folder is called", async () => {
  const folder = scratch({ "node_modules/patched/i.js": "" });
  folder.commit();
  expect(await found(folder.root)).toEqual(["node_modules/patched/i.js"]);
});

it("finds the same in a repository that it expects to be large", async () => {
  const folder = scratch({ ".gitignore": "*.log\n", "a.py": "", "gone.py": "", "z/node_modules/kept.js": "" });
  folder.commit();
  folder.write({ "b.py": "", "c.log": "", "node_modules/p/i.js": "" });
  rmSync(folder.at("gone.py"));
  const listing = await discover(folder.root, {}, {}, Promise.resolve(true));
  expect(listing).toEqual(await discover(folder.root));
  expect(listing.size).toBe(5);
});

it("lists a submodule's files once, and no other worktree's", async () => {
  const gear = scratch({ "g.rs": "" });
  gear.commit();
  const folder = scratch({ ".gitignore": "tmp/\n", "a.rs": "" });
  folder.commit();
  folder.git("submodule", "add", "-q", gear.root, "libs/gear");
  folder.git("-C", "libs/gear", "worktree", "add", "-q", "../../tmp/gear");
  folder.git("worktree", "add", "-q", ".wt/fix");
  expect(await found(folder.root)).toEqual([".wt/fix (another worktree)", "a.rs", "libs/gear/g.rs"]);
  expect(await found(folder.at("libs/gear"))).toEqual(["g.rs"]);
  expect(findRoot(folder.at(".wt/fix"))).toBe(folder.at(".wt/fix"));
  expect(() => findRoot({ root: "." })).toThrow(/argument of findRoot must be a path/);
});

it("indexes a folder that the enclosing repository ignores, when asked for it", async () => {
  const folder = scratch({ ".gitignore": "scratch/\n", "scratch/a.py": "" });
  folder.commit();
  expect(await found(folder.at("scratch"))).toEqual(["a.py"]);
});

it("does not read through a tracked folder that became a link", async () => {
  const folder = scratch({ "lib/a.py": "" });
  folder.commit();
  rmSync(folder.at("lib"), { recursive: true });
  symlinkSync(scratch({ "a.py": "private" }).root, folder.at("lib"));
  const file = (await discover(folder.root)).get("lib/a.py");
  expect(readSource(folder.root, "lib/a.py", file, 1000).skip.reason).toMatch(/outside the root/);
});

it("refuses an index that came with the repository", async () => {
  const folder = scratch({ ".cairn/index.db": "", "a.py": "" });
  folder.commit();
  await expect(discover(folder.root)).rejects.toThrow(/git rm -rf \.cairn/);
});

it.each([
  ["link", "120000"],
  ["submodule", "160000"],
])("refuses a .cairn that is committed as a %s", async (_, mode) => {
  const folder = scratch({ "a.py": "data" });
  folder.commit();
  folder.git("update-index", "--add", "--cacheinfo", `${mode},${folder.git("rev-parse", "HEAD:a.py").trim()},.cairn`);
  await expect(discover(folder.root)).rejects.toThrow(/git rm -rf \.cairn/);
});

it("says when git refuses another user's checkout, and gives the remedy", async () => {
  const folder = scratch({ "a.py": "" });
  folder.commit();
  // Git's own switch for its tests. The machine's settings are left out, since they may declare every folder safe.
  vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
  vi.stubEnv("GIT_CONFIG_GLOBAL", folder.at("absent"));
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  const task = listener();
  expect([...(await discover(folder.root, {}, task)).keys()]).toEqual(["a.py"]);
  expect(task.notices).toEqual([expect.stringContaining(`--add safe.directory "${folder.root}"`)]);
});

it.skipIf(process.platform === "win32")("does not run a git that the repository brings (not on Windows)", async () => {
  const folder = scratch({ "a.py": "" });
  folder.commit();
  folder.write({ "node_modules/.bin/git": `#!/bin/sh\n: > '${folder.at("ran")}'\n` });
  chmodSync(folder.at("node_modules/.bin/git"), 0o755);
  vi.stubEnv("PATH", `${folder.at("node_modules/.bin")}:${process.env.PATH}`);
  expect(await found(folder.root)).toEqual(["a.py", "node_modules (installed packages)"]);
});
