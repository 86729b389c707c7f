import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { openCodebase } from "../../src/index";

/** A folder that lasts for one test. It becomes a git repository with its first commit. */
export function folder(files = {}) {
  const root = mkdtempSync(join(tmpdir(), "cairn history "));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const identity = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "core.autocrlf=false"];
  const git = (...args) =>
    execFileSync("git", ["-C", root, ...identity, ...args], { stdio: "pipe" })
      .toString()
      .trim();
  function write(texts) {
    for (const [path, text] of Object.entries<string>(texts)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  }
  function commit(message, texts = {}) {
    write(texts);
    git("init", "-q");
    git("add", "-A");
    git("commit", "-qm", message);
    return git("rev-parse", "HEAD");
  }
  async function open(options = {}) {
    const env = { XDG_CONFIG_HOME: join(root, ".config"), CAIRN_EMBEDDING_PROVIDER: "none" };
    const codebase = await openCodebase({ root, env, ...options });
    onTestFinished(() => codebase.close());
    return codebase;
  }
  write(files);
  return { root, git, write, commit, open };
}

/** A model that gives these replies in turn, and records what it was sent. */
export async function scriptedModel(...replies) {
  const { MockLanguageModelV3 } = await import("ai/test");
  const model = new MockLanguageModelV3({
    doGenerate: async () => ({
      content: [{ type: "text", text: replies.shift() ?? "" }],
      finishReason: { unified: "stop" },
      usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
      warnings: [],
    }),
  });
  return { model, prompts: () => model.doGenerateCalls.map(({ prompt }) => JSON.stringify(prompt)) };
}
