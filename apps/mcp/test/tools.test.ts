import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadTokenCounter } from "@x/providers";
import { describe, expect, test, vi } from "vitest";
import { manyFiles, scratch, shop, standInService } from "../../cli/test/scratch";
import { connect } from "./connect";

const question = "how is a refund issued?";
const patiently = { timeout: 60_000, interval: 100 };
const cursorOf = (text) => /cursor "([^"]+)"/.exec(text)?.[1];
const modelAt = ({ url }) => ({ CAIRN_LLM_BASE_URL: url, CAIRN_LLM_MODEL: "m", CAIRN_LLM_MAX_RETRIES: "0" });

describe.each([
  { http: false, modern: false },
  { http: false, modern: true },
  { http: true, modern: false },
  { http: true, modern: true },
])("over %j", (transport) => {
  test("every tool answers, and an edit shows in the next answer", async () => {
    const repo = scratch();
    const { ask } = await connect(repo, transport);
    expect(await ask("read_code", { targets: ["vat"] })).toContain("3  return order.total * 0.2");
    expect(await ask("search", { query: "refund" })).toContain("src/refund.py:4-6");
    expect(await ask("code_graph", { query: "callers", target: "vat" })).toContain("src/refund.py:6");
    expect(await ask("explain_path", { from: "issue_refund", to: "vat" })).toContain("src/refund.py:6");
    expect(await ask("status")).toContain("2 files");
    await ask("memory", { action: "add", text: "Tax is a fifth.", citations: ["src/tax.py:1-3"] });
    expect(await ask("memory", { action: "list" })).toContain("Tax is a fifth.");
    expect(await ask("code_research", { question })).toContain("src/refund.py:4");

    repo.write({ "src/tax.py": `\n\n${shop["src/tax.py"]}` });
    expect(await ask("search", { query: "def vat", mode: "regex" })).toContain("src/tax.py:3:");
  });
});

test("the tool list is small and plain, says which tools only read, and preloads the first", async () => {
  const { tools } = await (await connect(scratch())).client.listTools();
  const listed = JSON.stringify(tools);
  expect((await loadTokenCounter())(listed)).toBeLessThan(1500);
  expect(listed).not.toMatch(/anyOf|oneOf|allOf|\$ref|"type":\[/);
  expect(tools.filter((tool) => !tool.annotations.readOnlyHint).map((tool) => tool.name)).toEqual(["memory"]);
  expect(tools[0]).toMatchObject({ name: "read_code", _meta: { "anthropic/alwaysLoad": true } });
});

test.each([false, true])("a client that cuts long answers gets a shorter reading (modern: %s)", async (modern) => {
  const repo = scratch({ "a.py": `def long(total):\n${"    total = compute(total, rate)\n".repeat(1500)}` });
  const { ask } = await connect(repo, { modern, name: "codex-mcp-client" });
  const text = await ask("read_code", { targets: "long" });
  expect(text.length).toBeLessThan(40_000);
  expect(text).toMatch(/Left out for lack of room: a\.py:\d+-1501/);
  expect(await ask("read_code", { targets: '["long"]', max_tokens: 50_000 })).toContain("1501  total");
});

test("a long list comes within the budget, with a total and a cursor that misses nothing", async () => {
  const calls = Array.from({ length: 2000 }, (_, n) => `def use${n}():\n    return hub(${n})\n`).join("");
  const { ask } = await connect(scratch({ "a.py": `def hub(n):\n    pass\n${calls}` }));
  const count = await loadTokenCounter();
  const callers = await ask("code_graph", { query: "callers", target: "hub", limit: 2000 });
  expect(callers).toMatch(/Total: 2000\. For more/);
  expect(count(callers)).toBeLessThan(2600);

  const lines = [];
  let cursor: string | undefined;
  do {
    const page = await ask("search", { query: "return", mode: "regex", limit: 5000, max_tokens: 8000, cursor });
    expect(count(page)).toBeLessThan(8100);
    lines.push(...page.match(/^a\.py:\d+/gm));
    cursor = cursorOf(page);
  } while (cursor);
  expect(lines).toEqual(Array.from({ length: 2000 }, (_, n) => `a.py:${4 + 2 * n}`));
});

test("a brief leads to its full report, which comes in pages", async () => {
  const { ask } = await connect(
    scratch(manyFiles(9, (n) => `def issue_refund_${n}(order):\n    return order.total\n`)),
  );
  const id = /id "([^"]+)"/.exec(await ask("code_research", { question }))[1];
  const whole = await ask("code_research", { id });
  const first = await ask("code_research", { id, max_tokens: 200 });
  const rest = await ask("code_research", { cursor: cursorOf(first) });
  expect(whole.startsWith(first.split("\n\nCut at")[0]) && whole.endsWith(rest)).toBe(true);
  expect(whole).not.toContain("<!--");
});

test("nothing outside the root is read, and a path that leads out is an error", async () => {
  const repo = scratch();
  writeFileSync(join(repo.home, "private.py"), "def hidden_marker(): pass\n");
  symlinkSync(repo.home, join(repo.root, "link"), "junction");
  const { ask } = await connect(repo);
  expect(await ask("search", { query: "hidden_marker", mode: "regex" })).toMatch(/^No hits/);
  for (const path of ["../home/private.py", join(repo.home, "private.py"), "link/private.py", "nowhere"]) {
    const refusal = path.endsWith("home/private.py") ? /^ERROR/ : /^Nothing is indexed at|^\S+ is not an indexed file/;
    expect(await ask("read_code", { targets: [path] })).toMatch(/^No (indexed file|route|symbol)/);
    expect(await ask("search", { query: "x", paths: [path] })).toMatch(refusal);
    expect(await ask("code_graph", { query: "outline", target: path })).toMatch(refusal);
    expect(await ask("memory", { action: "add", text: "x", citations: [`${path}:1`] })).toMatch(/^ERROR/);
  }
  for (const path of [".", "./src/", "src\\tax.py", join(repo.root, "src"), "src/tax.py:1-3"]) {
    expect(await ask("search", { query: "def vat", mode: "regex", paths: [path] })).toMatch(/^src\/tax\.py:1:/);
  }
});

test("a change of settings applies from the next call, and a broken file is reported until it is mended", async () => {
  const repo = scratch();
  const { ask } = await connect(repo);
  expect(await ask("search", { query: "vat" })).toContain("src/tax.py");
  repo.write({ ".cairn.json": "{ oops" });
  expect(await ask("status")).toMatch(/^ERROR .*\.cairn\.json:1/);
  repo.write({ ".cairn.json": { indexing: { exclude: ["tax.py"] } } });
  expect(await ask("search", { query: "vat" })).not.toContain("src/tax.py");
});

test("three servers and the command line share one index", async () => {
  const repo = scratch(manyFiles(60));
  const servers = await Promise.all([1, 2, 3].map(() => connect(repo)));
  const everywhere = (query) => servers.map(({ ask }) => ask("search", { query, mode: "regex" }));
  for (const text of await Promise.all(everywhere("def f7\\("))) expect(text).toContain("m7/f7.py:1");
  repo.write({ "new.py": "fresh = 1\n" });
  const [indexed, ...answers] = await Promise.all([repo.json("index"), ...everywhere("fresh")]);
  expect(indexed).toMatchObject({ files: 61, generation: 2 });
  for (const text of answers) expect(text).toContain("new.py:1");
});

describe("slow calls", () => {
  test("a first call on a large repository reports progress rather than wait", async () => {
    const { call } = await connect(scratch(manyFiles(800)), { args: ["--wait", "0.05"] });
    expect(await call("search", { query: "f7" })).toMatch(/^No results yet/);
  });

  test("research that outlasts the server's wait, or the client's, is collected by the same call", async () => {
    const model = await standInService({ held: true });
    const { call, ask } = await connect(scratch(), { args: ["--wait", "2"], env: modelAt(model) });
    await vi.waitFor(async () => expect(await ask("status")).toContain("2 files"), patiently);
    const progress = [];
    const onprogress = (step) => progress.push(step.progress);
    expect(await call("code_research", { question }, { onprogress })).toMatch(/^Still working/);
    await vi.waitFor(() => expect(model.requests).toHaveLength(1), patiently);
    await expect(call("code_research", { question }, { timeout: 200 })).rejects.toThrow(/timed out/);
    expect(await ask("status")).toContain("2 files");
    expect(model.requests).toMatchObject([{ closed: false }]);
    model.release();
    await vi.waitFor(async () => expect(await call("code_research", { question })).toContain("refund.py:4"), patiently);
    expect(progress.length > 0 && progress.every((value, at) => value === at + 1)).toBe(true);
  });

  test.each([{ http: false }, { http: true, modern: true }])(
    "cancelling stops the model, over %j",
    async (transport) => {
      const model = await standInService({ held: true });
      const { call } = await connect(scratch(), { ...transport, env: modelAt(model) });
      const user = new AbortController();
      const answer = call("code_research", { question }, { signal: user.signal });
      await vi.waitFor(() => expect(model.requests).toHaveLength(1), patiently);
      user.abort();
      await expect(answer).rejects.toThrow();
      await vi.waitFor(() => expect(model.requests).toMatchObject([{ closed: true }]), patiently);
    },
  );
});

describe("the root", () => {
  test.each([false, true])("comes from the client when the server starts at home (modern: %s)", async (modern) => {
    const repo = scratch();
    const { ask } = await connect(repo, { modern, cwd: repo.home, roots: [{ uri: pathToFileURL(repo.root).href }] });
    expect(await ask("search", { query: "vat" })).toContain("src/tax.py");
  });

  test("is asked for when nobody names it", async () => {
    const repo = scratch();
    expect(await (await connect(repo, { cwd: repo.home })).ask("status")).toMatch(
      /^ERROR .*home or drive root.*Run it in a project\.$/,
    );
  });

  test("is the worktree that the server starts in", async () => {
    const repo = scratch();
    repo.commit();
    mkdirSync(join(repo.root, ".wt"));
    repo.git("worktree", "add", "-q", ".wt/fix");
    repo.write({ ".wt/fix/src/tax.py": "def sales_tax(order):\n    return 0\n" });
    const { ask } = await connect(repo, {
      cwd: join(repo.root, ".wt/fix/src"),
      env: { CLAUDE_PROJECT_DIR: repo.root },
    });
    expect(await ask("code_graph", { query: "outline", target: "src/tax.py" })).toContain("sales_tax");
  });
});
