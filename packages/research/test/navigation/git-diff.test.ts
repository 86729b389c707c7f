import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readChange, readDiff } from "../../src/navigation/git-diff";
import { project, scratchFolder } from "./project";

const git = (folder, ...args) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.test", ...args], {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();

function commitIn(folder) {
  git(folder, "init", "-q");
  git(folder, "add", "-A");
  git(folder, "commit", "-qm", "next");
}

test("a diff runs no filter, hook, monitor or diff driver, and leaves git's index alone", async () => {
  const files = { ".gitattributes": "* filter=x diff=x\n", "a.py": "a = 1\n", "touched.bin": "\0\0" };
  const { root, write, commit } = await project(files);
  commit();
  const ran = join(scratchFolder(), "ran").replaceAll("\\", "/");
  const mark = `echo > '${ran}'`;
  for (const key of ["filter.x.clean", "filter.x.process", "diff.x.textconv", "diff.external", "core.fsmonitor"])
    git(root, "config", key, mark);
  git(root, "config", "filter.x.required", "true");
  writeFileSync(join(root, ".git/hooks/post-index-change"), `#!/bin/sh\n${mark}\n`, { mode: 0o755 });
  write({ "a.py": "a = 2\n" });
  utimesSync(join(root, "touched.bin"), 1, 1);
  const index = readFileSync(join(root, ".git/index"));

  expect([...(await readDiff({ root }, "HEAD")).keys()]).toEqual(["a.py"]);
  expect(existsSync(ran)).toBe(false);
  expect(readFileSync(join(root, ".git/index"))).toEqual(index);
});

test("a committed folder that is laid out as a repository runs no filter", async () => {
  const { root, write, commit } = await project({ ".gitattributes": "* filter=x\n", "a.py": "a = 1\n" });
  commit();
  const ran = join(scratchFolder(), "ran").replaceAll("\\", "/");
  git(root, "config", "filter.x.clean", `echo > '${ran}'`);
  git(root, "config", "core.worktree", ".");
  cpSync(join(root, ".git"), root, { recursive: true });
  rmSync(join(root, ".git"), { recursive: true });
  write({ "a.py": "a = 2\n" });
  await readDiff({ root }, "HEAD").catch((error) => expect(error.message).toMatch(/bare repository/));
  expect(existsSync(ran)).toBe(false);
});

test("a diff reaches into a submodule, before and after it is committed, and reads the old text there", async () => {
  const add = (value) => `export function add() {\n  return ${value};\n}\n`;
  const { root, write, ask } = await project({
    "sub/a.ts": add(1),
    "main.ts": 'import { add } from "./sub/a";\nadd();\n',
  });
  for (const folder of [join(root, "sub"), root]) commitIn(folder);
  write({ "sub/a.ts": add(2) });
  expect((await ask("impact", { diff: "HEAD" })).dependents[0].path).toBe("main.ts");

  for (const folder of [join(root, "sub"), root]) commitIn(folder);
  for (const range of ["HEAD~1", "HEAD~1..HEAD", "HEAD~1...HEAD", "HEAD^!"]) {
    const { diff, oldText } = await readChange({ root }, range);
    expect([...diff]).toEqual([["sub/a.ts", [{ oldStart: 2, removed: ["  return 1;"], start: 2, added: 1 }]]]);
    expect([await oldText("sub/a.ts"), await oldText("absent.ts")]).toEqual([add(1), undefined]);
  }
  expect([...(await readDiff({ root }, "HEAD~1^!")).keys()]).toEqual(["main.ts", "sub/a.ts"]);
});

test("a diff that fails names its real cause", async () => {
  const { root, write, commit } = await project({ "a.py": "a = 1\n" });
  await expect(readDiff({ root }, "HEAD")).rejects.toThrow(/Run this in a git checkout/);
  git(root, "init", "-q");
  await expect(readDiff({ root }, "HEAD")).rejects.toThrow(/no commit yet/);
  commit();
  await expect(readDiff({ root }, "nowhere")).rejects.toThrow(/Give a commit/);
  const blob = git(root, "rev-parse", "HEAD:a.py");
  rmSync(join(root, ".git/objects", blob.slice(0, 2), blob.slice(2)), { force: true });
  write({ "a.py": "a = 2\n" });
  await expect(readDiff({ root }, "HEAD")).rejects.toThrow(/An object is missing or damaged/);
});
