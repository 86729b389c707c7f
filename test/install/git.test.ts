import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { root } from "../../scripts/checkout.mjs";
import { output, run } from "../support/sandbox";
import { bareMachine, megabytesIn } from "./support";

const { folder, env, npmEnv, install, expectResearch } = bareMachine();
const repository = folder();
const url = `git+${pathToFileURL(repository)}`;

// npm sees only what is committed, so the working tree is committed in a copy.
beforeAll(async () => {
  const listed = await output("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: root });
  const files = listed.split("\0").filter((file) => file && existsSync(join(root, file)));
  for (const file of files) cpSync(join(root, file), join(repository, file));
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.test"];
  for (const args of [["init"], ["add", "--all"], [...author, "commit", "--quiet", "--message=copy"]]) {
    await output("git", args, { cwd: repository, env });
  }
});

test.concurrent("the command installs into a project from a git URL", async () => {
  await expectResearch(join(await install(url), "node_modules/.bin/cairn"));
});

test.concurrent("the command installs globally from a git URL, by way of a tarball", async () => {
  const [cwd, prefix] = [folder(), folder()];
  await output("npm", ["pack", url], { cwd, env: npmEnv });
  await install("--global", "--prefix", prefix, join(cwd, readdirSync(cwd)[0]));
  await expectResearch(join(prefix, "bin/cairn"));
  expect(megabytesIn(prefix)).toBeLessThan(100);
});

// The variables stand in for npm, whose own race can end such an install before the script runs.
test("a global install straight from git is refused, with the way round", async () => {
  const fromGit = { npm_config_global: "true", _PACOTE_NO_PREPARE_: url };
  const { status, stderr } = await run("node", ["scripts/prepare.mjs"], { cwd: root, env: { ...env, ...fromGit } });
  expect([status, stderr]).toEqual([1, expect.stringContaining("npm pack URL")]);
});
