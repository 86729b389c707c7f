import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { openIndex } from "../src";

/** A folder that is removed after the test, with ways to fill, commit and index it. */
export function scratch(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "cairn test ")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const write = (more) => {
    for (const [path, content] of Object.entries<string | Buffer>(more)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
  };
  const settings = ["user.name=t", "user.email=t@example.test", "protocol.file.allow=always"].flatMap((s) => ["-c", s]);
  const git = (...args) => execFileSync("git", [...settings, ...args], { cwd: root, encoding: "utf8", stdio: "pipe" });
  write(files);
  return {
    root,
    write,
    git,
    at: (path) => join(root, path),
    commit(folder = ".") {
      for (const step of [
        ["init", "-q"],
        ["add", "-A"],
        ["commit", "-qm", "snapshot"],
      ])
        git("-C", folder, ...step);
    },
    async open(options = {}) {
      const index = await openIndex({ root, ...options });
      onTestFinished(() => index.close());
      return index;
    },
  };
}

/** `path:line` of every line that matches. */
export const grep = (index, pattern, options = {}) =>
  index.read(async ({ search }) => {
    const { hits } = await search.regex(pattern, { limit: 1000 });
    return hits.map((hit) => `${hit.path}:${hit.startLine}`).sort();
  }, options);

/** Collects notices; pass it as a call's options. */
export function listener() {
  const notices: string[] = [];
  return { notices, onEvent: (event) => event.type === "notice" && notices.push(event.message) };
}

/** Python modules that each call the one before; enough of them need worker threads. */
export const modules = (count, word = "first") =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `m${n}.py`,
      `from m${Math.max(0, n - 1)} import f${Math.max(0, n - 1)} as before\n\ndef f${n}():\n    before("${word}")\n${"    # padding to make the file worth a thread\n".repeat(30)}`,
    ]),
  );

/** All that a user can see of the index, for comparing two of them. */
export const contents = (index) =>
  index.read(async ({ files, search, graph }) => {
    const all = { chunks: [], edges: [], hits: (await search.search("before first second")).hits };
    for (const { path } of await files()) all.chunks.push(...(await search.chunks(path)));
    for await (const edge of graph.edges()) all.edges.push(edge);
    return all;
  });

/** An embedder that records each text that it is given. */
export function countingEmbedder() {
  const texts = [];
  const limits = { inputsPerBatch: 64, tokensPerBatch: 1e6, tokensPerInput: 1e4, concurrency: 1 };
  const embed = async (batch) => batch.map((text) => Float32Array.of(1, texts.push(text) % 7, text.length % 5, 2));
  return { texts, embedder: async () => ({ id: "counting", local: true, limits, embed }) };
}
