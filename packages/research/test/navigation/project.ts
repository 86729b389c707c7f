import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { openSession } from "../../src/app/session";
import { operations } from "../../src/commands/list";

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "cairn-navigation-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** A folder of files, open for questions until the test ends. Language servers are off unless `servers` is given. */
export async function project(files, { servers = { enabled: false }, trusted = false, root = scratchFolder() } = {}) {
  const write = (changed) => {
    for (const [path, text] of Object.entries(changed)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  };
  write(files);
  const config = { embedding: { provider: "none" }, language_servers: servers };
  const session = await openSession({ root, trusted, config, env: { XDG_CONFIG_HOME: scratchFolder() } });
  onTestFinished(() => session.close());
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.test", ...args], {
      cwd: root,
      stdio: "pipe",
    });
  return {
    root,
    write,
    close: () => session.close(),
    commit() {
      for (const args of [
        ["init", "-q"],
        ["add", "-A"],
        ["commit", "-qm", "next"],
      ])
        git(...args);
    },
    async ask(name, input, options) {
      const { result, render } = await session.run(operations[name], input, options);
      return { ...result, shown: render() };
    },
  };
}
