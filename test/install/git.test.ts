import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { root } from "../../scripts/checkout.mjs";
import { output, run } from "../support/sandbox";
import { bareMachine } from "./support";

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

test.concurrent("the command installs globally from a git URL", async () => {
  const prefix = folder();
  await install("--global", "--prefix", prefix, "--install-links", url);
  await expectResearch(join(prefix, "bin/cairn"));
});

test.concurrent("a global install that would leave a dangling link says which flag it needs", async () => {
  const args = ["install", "--global", "--prefix", folder(), url];
  const { status, stderr } = await run("npm", args, { cwd: folder(), env: npmEnv });
  expect(status).not.toBe(0);
  expect(stderr).toContain("needs one more flag: npm install --global --install-links");
});
