import { describe, expect, test } from "vitest";
import { documentOf, indexOf, paths, places } from "./support";

const first = async (files, query) => paths(await (await indexOf(files)).search(query))[0];

describe("words", () => {
  test.each([
    ["parseHTTPReply(x)", "http replies"],
    ["parse_http_reply(x)", "parseHttpReply"],
    ["listURLs()", "url"],
    ["connection.close()", "closing connections"],
    ["ratelimit = 3", "rate limit"],
    ["auth = None", "authentication failures"],
    ["# 窯の温度を記録する", "温度"],
    ["# 窯の温度を記録する", "窯"],
    ["# 读取config文件", "config"],
    ["# 온도를 기록한다", "온도"],
    ["# Температура печи", "температура"],
    ["# café", "cafe"],
    ["# cafe\u0301", "café"],
    ["oven.bake()", 'what calls oven.bake()? "AND'],
    ["if x: pass", "if"],
    ["constructor.__proto__", "constructor"],
  ])("%s is found by %s", async (text, query) => {
    const index = await indexOf({ "a.py": text, "b.py": "unrelated = 1" });
    expect(paths(await index.search(query))).toEqual(["a.py"]);
  });

  test("a query of punctuation finds nothing, and says what would", async () => {
    const page = await (await indexOf({ "a.py": "a => b" })).search("=>");
    expect(page).toMatchObject({ hits: [], total: 0, notices: [expect.stringContaining("regex")] });
  });

  test("an empty or enormous query is refused", async () => {
    const index = await indexOf({ "a.py": "x" });
    for (const query of [" ", "word ".repeat(3000)]) {
      await expect(index.search(query)).rejects.toMatchObject({ code: "invalid_input" });
    }
  });

  test("term frequencies count chunks and leave out stop words", async () => {
    const index = await indexOf({ "a.py": "signCookie()\n\nsigned = 1", "b.py": "cookie" });
    expect(await index.termFrequencies("how is signing by Kafka in sign_cookie?")).toEqual([
      { word: "signing", chunks: 2 },
      { word: "Kafka", chunks: 0 },
      { word: "sign_cookie", chunks: 1 },
    ]);
  });
});

describe("signals", () => {
  test("a definition outranks its uses, and the exact spelling outranks others", async () => {
    const files = { "a.py": "Kiln(Kiln(Kiln()))", "b.py": "def kiln(): pass", "c.py": "class Kiln: pass" };
    expect(await first(files, "Kiln")).toBe("c.py");
    expect(await first(files, "kiln")).toBe("b.py");
  });

  test("a name that only a test defines outranks source that holds its parts", async () => {
    const files = { "kiln/heat.py": "def heat(kiln): pass\n\nkiln.heat()", "tests/a.py": "def heat_kiln(): pass" };
    expect(await first(files, "heat_kiln")).toBe("tests/a.py");
  });

  test("a qualified name prefers the definition in that scope", async () => {
    const files = { "a.py": "class Kiln:\n  def heat(): pass", "b.py": "class Oven:\n  def heat(): pass" };
    expect(await first(files, "Oven.heat")).toBe("b.py");
  });

  test("a file is found by its name alone, and a shorter name fits better", async () => {
    const index = await indexOf({ "glaze_mix_log.py": "x = 1", "src/glaze.py": "x = 1", "clay.py": "x = 1" });
    expect(paths(await index.search("glazes"))).toEqual(["src/glaze.py", "glaze_mix_log.py"]);
  });

  test.each([
    ["how is a refund issued", "src/refund.py"],
    ["which tests check refunds", "tests/test_refund.py"],
    ["how are refunds tested?", "tests/test_refund.py"],
    ["documentation of refunds", "docs/refund.md"],
    ["an example of a refund", "examples/refund.py"],
  ])("%s leads to %s", async (query, path) => {
    const files = {
      "src/refund.py": "def issue_refund(order):\n  return order.total",
      "tests/test_refund.py": "def test_issue_refund():\n  assert issue_refund(order) == order.total",
      "docs/refund.md": "A refund is issued for an order.",
      "examples/refund.py": "issue_refund(order)",
    };
    expect(await first(files, query)).toBe(path);
  });

  test("a mention of testing does not put tests first", async () => {
    const files = { "client.py": "class TestClient: pass", "tests/client.py": "TestClient(client)" };
    expect(await first(files, "the test client")).toBe("client.py");
  });

  test("generated code ranks below source", async () => {
    const bundle = documentOf("render.js", "function render(a){return a};".repeat(50), { generated: true });
    expect(await first([bundle, documentOf("view.js", "function render(page) {}")], "render")).toBe("view.js");
  });

  test("an implementation outranks its header", async () => {
    const files = { "io.h": "void drain(queue);", "io.c": "void drain(queue) { pop(); }" };
    expect(await first(files, "drain the queue")).toBe("io.c");
  });

  test("one file does not fill the page", async () => {
    const index = await indexOf({ "a.py": "fire(fire)\n\n".repeat(20), "b.py": "fire(kiln)" });
    expect(paths(await index.search("fire", { limit: 4 }))).toContain("b.py");
  });
});

describe("pages and filters", () => {
  const files = { "lib/io/x.py": "marker", "lib/y.js": "marker", "library/z.py": "marker\n\nmarker" };

  test("pages join up into the whole ranking", async () => {
    const many = Array.from({ length: 40 }, (_, n) => documentOf(`m${n}.py`, `marker ${"x ".repeat(n % 5)}\n\nmarker`));
    const index = await indexOf(many);
    const seen = [];
    for (let offset = 0; offset !== undefined; ) {
      const page = await index.search("marker", { limit: 7, offset });
      expect(page.total).toBe(80);
      seen.push(...places(page));
      offset = page.nextOffset;
    }
    expect(seen).toEqual(places(await index.search("marker", { limit: 100 })));
    expect(await index.search("marker", { offset: 500 })).toEqual({ hits: [], total: 80, notices: [] });
  });

  test.each(["lib/io", "./lib/io/", "lib\\io", "lib/io/x.py"])("%s names a path", async (path) => {
    const index = await indexOf(files);
    expect(paths(await index.search("marker", { paths: [path] }))).toEqual(["lib/io/x.py"]);
    expect(paths(await index.regex("marker", { paths: [path] }))).toEqual(["lib/io/x.py"]);
  });

  test("filters match whole folder names, and combine", async () => {
    const index = await indexOf(files);
    expect((await index.search("marker", { paths: ["."] })).total).toBe(4);
    expect((await index.search("marker", { paths: ["lib"] })).total).toBe(2);
    expect(paths(await index.search("marker", { paths: ["lib"], languages: ["JavaScript"] }))).toEqual(["lib/y.js"]);
  });

  test.each([
    [{ paths: ["li"] }, "not_found"],
    [{ paths: ["../lib"] }, "not_found"],
    [{ languages: ["cobol"] }, "not_found"],
    [{ limit: 0 }, "invalid_input"],
    [{ offset: 1.5 }, "invalid_input"],
  ])("%j is refused", async (options, code) => {
    await expect((await indexOf(files)).search("marker", options)).rejects.toMatchObject({ code });
  });
});

describe("documents", () => {
  test("text and chunks come back as they went in", async () => {
    const text = "def a():\n  return '\0😀'\n\nb = 2\n";
    const index = await indexOf({ "a.py": text, "empty.py": "" });
    expect([await index.text("a.py"), await index.text("empty.py"), await index.text("no.py")]).toEqual([
      text,
      "",
      undefined,
    ]);
    expect(await index.chunks("a.py")).toMatchObject([
      { symbol: "a", startLine: 1, endLine: 2, text: "def a():\n  return '\0😀'" },
      { startLine: 4, text: "b = 2" },
    ]);
  });

  test("an empty index answers", async () => {
    const index = await indexOf({});
    expect([(await index.search("x")).total, (await index.regex("x")).total]).toEqual([0, 0]);
  });

  test("a repeated path, or a chunk outside its text, is refused", async () => {
    const document = documentOf("a.py", "marker");
    await expect(indexOf([document, document])).rejects.toThrow("Two documents");
    await expect(indexOf([{ ...document, text: "" }])).rejects.toThrow("not a range");
  });
});
