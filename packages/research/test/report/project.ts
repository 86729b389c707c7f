import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { chunkFile } from "@x/chunker";
import { indexDocuments } from "@x/search";
import { onTestFinished } from "vitest";
import { openSession } from "../../src/app/session";
import { operations } from "../../src/commands/list";
import { memoryOptions } from "../../src/commands/memory/options";

/** A small shop, in which every file has names that no other has. */
export const shop = {
  "src/cart.py": `from .tax import add_tax


def cart_total(items):
    """Sums the prices and adds tax."""
    subtotal = sum(item.price for item in items)
    return add_tax(subtotal)
`,
  "src/tax.py": `TAX_RATE = 0.2


def add_tax(amount):
    """Adds tax at the standard rate."""
    return round(amount * (1 + TAX_RATE), 2)
`,
  "src/main.py": `import sys
from .cart import cart_total


def run_shop(load):
    argv = sys.argv
    print(cart_total(load(argv[1])))
`,
  "tests/test_tax.py": `from src.tax import add_tax


def test_rounding():
    assert add_tax(1) == 1.2
`,
};

/** Evidence with one excerpt for each of `files`, in their order, and an index of those and the `unread`. */
export async function evidenceOf(files, { question = "How is tax added?", unread = {}, links = [] } = {}) {
  const documents = await Promise.all(
    Object.entries({ ...files, ...unread }).map(([path, text]) => chunkFile({ path, text })),
  );
  const read = documents.filter(({ path }) => path in files);
  const excerpts = read.map(({ chunks, text }) => ({ ...chunks.at(-1), startLine: 1, text: text.trimEnd(), score: 1 }));
  const search = await indexDocuments({ documents });
  const text = async (path) => documents.find((document) => document.path === path)?.text;
  const lines = async (path) => (await text(path))?.replace(/\n$/, "").split("\n");
  const snapshot = { generation: 1, search, text, lines, files: async () => documents };
  return {
    snapshot,
    evidence: { question, excerpts, links, unknowns: [], files: { matched: documents.length, read: read.length } },
  };
}

/** A model that answers with `script(request, callNumber)`: text, a part of a completion, or an error to throw. */
export function scriptedModel(script, contextTokens = 128_000) {
  const requests = [];
  const generate = async (request) => {
    requests.push(request);
    const reply = Array.isArray(script) ? script[requests.length - 1] : script(request, requests.length);
    if (reply instanceof Error) throw reply;
    return {
      truncated: false,
      usage: { inputTokens: 100, outputTokens: 10 },
      ...(typeof reply === "string" ? { text: reply } : reply),
    };
  };
  return { name: "scripted", contextTokens, requests, generate };
}

/** A checker that answers each statement with `judge(statement, lines)`, by default "OK". */
export const scriptedChecker = (judge = () => "OK", contextTokens = undefined) => ({
  ...scriptedModel(({ prompt }) => {
    const entries = [...prompt.matchAll(/^Statement (\d+): (.*)\n([\s\S]*?)(?=^Statement \d|^Judge each)/gm)];
    return entries.map(([, number, statement, lines]) => `${number}. ${judge(statement, lines)}`).join("\n");
  }, contextTokens),
  name: "checker",
});

export function tempFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "cairn-report-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Real files with a real index, open until the test ends. `overrides` replaces parts of each call's context. */
export async function openProject(files, overrides = {}) {
  const root = tempFolder();
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  const env = { XDG_CONFIG_HOME: tempFolder() };
  const session = await openSession({ root, cwd: root, env, config: { embedding: { provider: "none" } } });
  onTestFinished(session.close);
  const run = (name, input = {}) => {
    const load = async () => {
      const implementation = await operations[name].load();
      return { ...implementation, run: (context, parsed) => implementation.run({ ...context, ...overrides }, parsed) };
    };
    return session.run({ ...operations[name], load }, input);
  };
  /** Lends `use` memory's options and a snapshot, as an operation would have them. */
  const read = async (use) => {
    const lend = (context) =>
      context.read(async (snapshot) => ({ value: await use(memoryOptions({ ...context, ...overrides }), snapshot) }));
    return (await session.run({ ...operations.memoryList, load: async () => ({ run: lend }) }, {})).result.value;
  };
  return { root, write, run, read, remove: (path) => rmSync(join(root, path), { recursive: true }) };
}
