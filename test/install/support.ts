import { existsSync, lstatSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { bakery, output, sandbox } from "../support/sandbox";

export const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

/** The space that a folder takes on disk, as `du` counts it. */
export const megabytesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((path) => lstatSync(join(folder, path)))
    .reduce((sum, { blocks, size }) => sum + Math.max(512 * blocks, size), 0) / 1e6;

/** A sandbox whose PATH holds Node, npm, git and the shell tools that git calls: no compiler, `make` or Python. */
export function bareMachine() {
  const { folder, env: offline } = sandbox();
  const PATH = folder();
  symlinkSync(process.execPath, join(PATH, "node"));
  for (const name of ["npm", "git", "sh", "sed", "basename", "uname"]) symlinkSync(onPath(name), join(PATH, name));

  const env = { ...offline, PATH };
  // npm keeps the user's registry settings, but nothing from the npm that started these tests.
  const isFromNpm = (name) => /^(npm_(?!config_(registry|cache|userconfig)$)|INIT_CWD$|NODE_PATH$)/.test(name);
  const inherited = Object.entries(process.env).filter(([name]) => !isFromNpm(name));
  const npmEnv = {
    ...Object.fromEntries(inherited),
    PATH,
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
  };

  return {
    folder,
    env,
    npmEnv,
    /** A new folder in which `npm install` was run with these arguments. */
    async install(...args) {
      const cwd = folder({ "package.json": "{}" });
      await output("npm", ["install", ...args], { cwd, env: npmEnv });
      return cwd;
    },
    async expectResearch(cairn) {
      const report = await output(cairn, ["research", "where are settings read?"], { cwd: folder(bakery), env });
      expect(report).toContain("settings.py:4");
    },
  };
}
