import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { loadTokenCounter } from "@x/providers";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { renderCoverage } from "../../src/commands/navigate/render";
import { renderDiagram } from "../../src/document/diagram";
import { parseDiff } from "../../src/navigation/git-diff";
import { project } from "./project";

const tax = "def rate():\n    return 1\n\ndef round2(x):\n    x = x + 0\n    return x\n";
const till = {
  "tax.py": tax,
  "till.py":
    'from tax import rate, round2\ndef total():\n    return rate()\ndef show():\n    round2(1)\nJOBS = {"nightly": "tax:rate"}\n',
  "tests/test_till.py": "from till import total\ndef test_total():\n    total()\n",
  "README.md": "# Till\n\nCall `rate()` for the rate.\n",
};

test("callers show the calling line, and a string key as a gap", async () => {
  const { shown } = await (await project(till)).ask("callers", { symbol: "rate" });
  expect(shown).toBe(`rate (function, tax.py:1)

1 call:
  till.py:3  total  return rate()

Coverage incomplete: 1 site could change this answer.
Named in a string:
  till.py:6  rate  JOBS = {"nightly": "tax:rate"}`);
});

test("references repeat a string as a mention, and leave out the docs", async () => {
  const { edges, mentions } = await (await project(till)).ask("references", { symbol: "rate" });
  expect([...edges, ...mentions].map(({ path, line, source }) => `${path}:${line} ${source}`)).toEqual([
    "till.py:1 graph",
    "till.py:3 graph",
    "till.py:6 text",
  ]);
});

test("2,000 callers come in pages, with a total", async () => {
  const { ask } = await project({ "a.py": `def hub():\n    pass\n${"hub()\n".repeat(2000)}` });
  const first = await ask("callers", { symbol: "hub" });
  expect([first.total, first.edges.length, first.shown.length < 4000]).toEqual([2000, 50, true]);
  expect((await ask("callers", { symbol: "hub", cursor: first.nextCursor })).edges[0].line).toBe(53);
});

test.each([
  ["callers", { symbol: "rate" }],
  ["callers", { symbol: "rate", format: "mermaid" }],
  ["deps", { path: "tax.py", format: "dot" }],
  ["impact", { symbol: "rate" }],
])("%s %o within a token budget equals the page with a smaller limit", async (name, input) => {
  const users = Array.from({ length: 20 }, (_, at) => [`user${at}.py`, "from tax import rate\nrate()\n"]);
  const { ask } = await project({ "tax.py": tax, ...Object.fromEntries(users) });
  const fitted = await ask(name, input, { maxTokens: 120 });
  expect(Number(fitted.nextCursor)).toBeGreaterThan(1);
  expect(fitted).toEqual(await ask(name, { ...input, limit: Number(fitted.nextCursor) }));
});

test("a listing that was cut short gives its advice in the caller's words", async () => {
  const { ask } = await project({ ...till, "more.py": 'A = "tax:rate"\nB = "tax:rate"\n' });
  const wording = ({ option, value }) => `<${option} ${value}>`;
  expect((await ask("callers", { symbol: "rate", gaps: 1 }, { wording })).shown).toContain("and 2 more. <gaps 3>");
  expect((await ask("impact", { symbol: "tax.py:rate", maxNodes: 1 }, { wording })).shown).toContain("<maxNodes");
});

test("gaps come in pages, and an answer with gaps never says that there are no calls", async () => {
  const { ask } = await project({ "tax.py": tax, "jobs.py": 'run("tax:rate")\n'.repeat(3) });
  const { coverage, shown } = await ask("callers", { symbol: "rate", gaps: 1, gapOffset: 1 });
  expect(coverage).toMatchObject({ total: 3, nextGapOffset: 2, gaps: [{ line: 2, cause: "string" }] });
  expect(shown).toContain("No proven calls");
});

test("a gap that Cairn's extractor caused is not called a syntax error", () => {
  const gap = { path: "a.py", line: 1, name: "f", text: "f()", reason: "unparsed" };
  const shown = (gap) => renderCoverage({ complete: false, total: 1, gaps: [gap] }, () => undefined);
  expect(shown(gap)).toContain("Syntax error:");
  expect(shown({ ...gap, failure: "a fault in Cairn" })).toContain("A fault in Cairn:");
});

test("a file may be spelt in any way, and its lines follow an edit", async () => {
  const { ask, write, root } = await project(till);
  write({ "tax.py": `${"\n".repeat(10)}${tax}` });
  for (const symbol of [
    "./tax.py:11",
    `${join(root, "tax.py")}:12`,
    "tax.py#L11",
    "tax.py#L11-L12",
    "tax.py:11:5",
    "till.py:3",
  ]) {
    expect((await ask("definition", { symbol })).symbols).toMatchObject([{ name: "rate", line: 11 }]);
  }
  await expect(ask("outline", { path: "nowhere.py" })).rejects.toMatchObject({ code: "not_found" });
});

test("a file with no graph is outlined by its chunks", async () => {
  const { shown, notices } = await (await project(till)).ask("outline", { path: "README.md" });
  expect([shown, notices.join()]).toEqual([expect.stringContaining("Till"), expect.stringContaining("no graph")]);
});

test("a long function in a file with no graph is outlined once", async () => {
  const { ask } = await project({ "a.rb": `def settle\n${"  step\n".repeat(150)}end\n` });
  expect((await ask("outline", { path: "a.rb" })).symbols).toMatchObject([
    { kind: "function", name: "settle", startLine: 1, endLine: 152 },
  ]);
});

test("a regex search shows a match late in its line, and says that it cannot span lines", async () => {
  const { ask } = await project({ "a.txt": `${"word ".repeat(60)}needle\nthread\n` });
  expect((await ask("search", { query: "needle", regex: true })).shown).toContain("needle");
  expect((await ask("search", { query: "needle\\nthread", regex: true })).notices).toEqual([
    expect.stringContaining("one line at a time"),
  ]);
});

test("a path is drawn as a diagram", async () => {
  const { shown } = await (await project(till)).ask("path", { from: "total", to: "rate", format: "mermaid" });
  expect(shown).toBe(
    'flowchart LR\n  n0["total<br/>till.py:2"]\n  n1["rate<br/>tax.py:1"]\n  n0 --> n1\n  %% Coverage complete.',
  );
});

test("a name cannot break out of its label in a diagram", () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...'"\\]<>\n%;a') }), (name) => {
    expect(renderDiagram("mermaid", [{ from: [name], to: ["z"] }]).split("\n")[1]).toMatch(/^ {2}n0\["(a|#\d+;)*"\]$/);
    expect(renderDiagram("dot", [{ from: [name], to: ["z"] }]).split("\n")[3]).toMatch(
      /^ {2}n0 \[label="([^"\\]|\\["\\])*"\];$/,
    );
  });
  fc.assert(property, { seed: 3 });
});

describe("impact of a diff", () => {
  const committed = async () => {
    const opened = await project(till);
    opened.commit();
    return {
      ...opened,
      changed: async (diff) => (await opened.ask("impact", { diff })).symbols.map(({ name }) => name),
    };
  };

  test("reaches the tests of what was edited, and no further", async () => {
    const { ask, write } = await committed();
    write({ "tax.py": tax.replace("return 1", "return 2"), "notes.txt": "hello\n" });
    expect(await ask("impact", { diff: "HEAD" })).toMatchObject({
      symbols: [{ name: "rate" }],
      dependents: [{ from: { name: "total" }, depth: 1 }],
      tests: [{ path: "tests/test_till.py", names: ["test_total"] }],
      otherFiles: ["notes.txt"],
    });
  });

  test("counts an edited test among the tests", async () => {
    const { ask, write } = await committed();
    write({ "tests/test_till.py": `${till["tests/test_till.py"]}    assert True\n` });
    expect((await ask("impact", { diff: "HEAD" })).tests).toMatchObject([{ depth: 0, names: ["test_total"] }]);
  });

  test("sees deleted last lines, and files that git does not track", async () => {
    const { changed, write } = await committed();
    write({ "tax.py": tax.replace("    return x\n", ""), "new é.py": "def fresh():\n    pass\n" });
    expect(await changed("HEAD")).toEqual(["round2", "fresh"]);
  });

  test("lists the sites that a deleted file leaves broken", async () => {
    const { ask, root } = await committed();
    rmSync(join(root, "tax.py"));
    const { broken } = await ask("impact", { diff: "HEAD" });
    // An import of a module that is gone looks like one of a library, and is found all the same.
    expect(broken.map(({ path, line }) => `${path}:${line}`)).toEqual(
      expect.arrayContaining(["till.py:3", "till.py:5"]),
    );
  });

  test("an import that now leads elsewhere changes its users, and one that gains a name does not", async () => {
    const { changed, write, commit } = await committed();
    write({ "duty.py": tax, "pay.py": "from tax import rate\ndef pay():\n    rate()\ndef idle():\n    pass\n" });
    commit();
    write({ "pay.py": "from duty import rate\ndef pay():\n    rate()\ndef idle():\n    pass\n" });
    expect(await changed("HEAD")).toEqual(["pay"]);
    write({ "pay.py": "from tax import rate, round2\ndef pay():\n    rate()\ndef idle():\n    pass\n" });
    expect(await changed("HEAD")).toEqual([]);
  });

  test("a comment is known by its own language's marks", async () => {
    const { changed, write, commit } = await committed();
    const versions = (n) => ({
      "half.py": `def half(x):\n    # step ${n}\n    return x\ndef floor(x):\n    return (x\n        // ${n})\n`,
      "one.ts": `function one() {\n  /*\n   * step ${n}\n   */\n  // step ${n}\n}\n`,
    });
    write(versions(1));
    commit();
    write(versions(2));
    expect(await changed("HEAD")).toEqual(["floor"]);
  });

  test("a deleted top-level call changes its file", async () => {
    const { ask, write, commit } = await committed();
    write({ "tax.py": `${tax}rate()\n` });
    commit();
    write({ "tax.py": tax });
    expect((await ask("impact", { diff: "HEAD" })).symbols).toMatchObject([{ kind: "file", path: "tax.py" }]);
  });

  test("sees files that git takes for binary", async () => {
    const { ask, write, commit } = await committed();
    const versions = (n) => ({
      "wide.py": Buffer.from(`\ufeffdef wide():\n    return ${n}\n`, "utf16le"),
      "a.bin": Buffer.alloc(9 + n),
    });
    write(versions(1));
    commit();
    write(versions(2));
    const expected = { symbols: [{ name: "wide" }], otherFiles: ["a.bin"] };
    expect(await ask("impact", { diff: "HEAD" })).toMatchObject(expected);
    commit();
    expect(await ask("impact", { diff: "HEAD~1..HEAD" })).toMatchObject(expected);
  });

  test("an old range is mapped to today's lines", async () => {
    const { changed, write, commit } = await committed();
    const edited = tax.replace("return 1", "return 2");
    write({ "tax.py": edited });
    commit();
    write({ "tax.py": `def added():\n    return 0\n\n${edited}` });
    expect(await changed("HEAD~1..HEAD")).toEqual(["rate"]);
  });

  test("inside another repository's hook, it still reads its own", async () => {
    const { changed, write } = await committed();
    const other = await committed();
    other.write({ "tax.py": tax.replace("return 1", "return 2") });
    other.commit();
    write({ "tax.py": tax.replace("x + 0", "x + 1") });
    vi.stubEnv("GIT_DIR", join(other.root, ".git"));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await changed("HEAD")).toEqual(["round2"]);
  });

  test("a range is never an option", async () => {
    const { changed, root } = await committed();
    for (const range of ["--output=made", "-p", "HEAD..--output=made", "no-such-branch", ""]) {
      await expect(changed(range)).rejects.toMatchObject({ code: "invalid_input" });
    }
    expect(existsSync(join(root, "made"))).toBe(false);
  });

  test("outside git, it says so", async () => {
    await expect((await project(till)).ask("impact", { diff: "HEAD" })).rejects.toThrow(/not a git repository/);
  });

  test("no changed line is taken for a header", () => {
    const lines = fc.array(fc.constantFrom("-- a.py", "++ b.py", "@@ -1 +1 @@", "diff --git a b", ""), {
      maxLength: 6,
    });
    const property = fc.property(lines, lines, (removed, added) => {
      const body = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
      const patch = [
        "diff --git x x",
        '--- "a\\"b.py"',
        '+++ "a\\"b.py"',
        `@@ -1,${removed.length} +1,${added.length} @@`,
        ...body,
      ];
      expect([...parseDiff(patch.join("\n"))]).toEqual([
        ['a"b.py', [{ oldStart: 1, removed, start: 1, added: added.length }]],
      ]);
    });
    fc.assert(property, { seed: 5 });
  });
});

describe("map", () => {
  test("finds the entry points that each kind of manifest declares", async () => {
    const { ask } = await project({
      "web/package.json":
        '{ "name": "web", "bin": { "serve": "dist/cli.js" }, "exports": { ".": { "import": "./dist/index.js" } } }',
      "web/src/cli.ts": "export {};\n",
      "web/src/index.ts": "export {};\n",
      "broken/package.json": '{ "name": 4, "bin": [null',
      "pyproject.toml": '[project]\nname = "till"\n[project.scripts]\ntill = "till.cli:go"\n',
      "src/till/cli.py": "import sys\ndef go():\n    pass\n",
      "geo/Cargo.toml": '[package]\nname = "geo"\n',
      "geo/src/lib.rs": "pub fn area() {}\n",
      "cmd/mill/main.go": "package main\nfunc main() {}\n",
      "examples/demo.go": "package main\nfunc main() {}\n",
    });
    expect((await ask("map", {})).entryPoints.map(({ path, line, label }) => `${path}:${line} ${label}`)).toEqual([
      "src/till/cli.py:2 command till",
      "geo/src/lib.rs:1 crate geo",
      "web/src/cli.ts:1 command serve",
      "web/src/index.ts:1 package web",
      "cmd/mill/main.go:2 main()",
    ]);
  });

  test("lists every program of a crate, and reads TOML however it is laid out", async () => {
    const main = "\nfn main() {}\n";
    const { ask } = await project({
      "Cargo.toml": `[[bin]]\nname = "cut"\nrequired-features = ["x"]\npath = 'cli/cut.rs'\n[[bin]]\nname = "sew"\n[package]\nname = "cloth"\n`,
      "cli/cut.rs": main,
      "src/bin/sew.rs": main,
      "src/main.rs": main,
      "build.rs": main,
      "py/pyproject.toml": '[project]\r\nname = "till"\r\nscripts = { a = "till:go [fast]", "b" = "till:stop" }\r\n',
      "py/till.py": "import sys\ndef go():\n    pass\ndef stop():\n    pass\n",
    });
    const { entryPoints } = await ask("map", {});
    expect(
      entryPoints.map(({ path, line, label, declaredAt }) => `${path}:${line} ${label} ${declaredAt.line}`),
    ).toEqual([
      "cli/cut.rs:2 program cut 4",
      "src/bin/sew.rs:2 program sew 6",
      "src/main.rs:2 program cloth 8",
      "py/till.py:2 command a 3",
      "py/till.py:4 command b 3",
      "py/till.py:1 package till 2",
    ]);
  });

  test("says each time that a manifest cannot be read, and still finds `main`", async () => {
    const { ask } = await project({ "Cargo.toml": "[package\n", "src/main.rs": "fn main() {}\n" });
    for (const answer of [await ask("map", {}), await ask("map", {})]) {
      expect(answer.entryPoints).toMatchObject([{ label: "main()" }]);
      expect(answer.noticeDetails).toMatchObject([
        { code: "manifest_unreadable", message: expect.stringContaining("Cargo.toml") },
      ]);
    }
  });

  test("keeps to its budget, and says what it left out", async () => {
    const users = Array.from({ length: 60 }, (_, at) => [`user${at}.py`, "from tax import rate\nrate()\n"]);
    const { shown } = await (await project({ "tax.py": tax, ...Object.fromEntries(users) })).ask("map", {
      tokens: 150,
    });
    expect((await loadTokenCounter())(shown)).toBeLessThanOrEqual(150);
    expect(shown).toMatch(/of 61\):\n {2}tax\.py[\s\S]*uses tax\.py[\s\S]*rate {2}in 60 files/);
  });
});
