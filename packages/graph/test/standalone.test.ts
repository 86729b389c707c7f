import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { buildGraph, loadGraph } from "../src";
import { filesOf } from "./resolution/check";
import { projects } from "./resolution/projects";

const shop = filesOf(`
  //- src/vat.ts
  export function rate() { return 1; }
  //- src/till.ts
  import { rate, round } from "./vat";
  export function total() { rate(); round(); }
  //- src/report.ts
  import { total } from "./till";
  export function report() { total(); }
  //- jobs/mail.py
  def send_receipt(): pass`);

const at = (spell, files = shop) => files.map(({ path, text }) => ({ path: spell(path), text }));
const callersOf = async (graph, symbol) =>
  (await graph.callers(symbol)).edges.map(({ path, source, via }) => `${path} ${source.name}${via ? ` (${via})` : ""}`);
const codesOf = async (graph) => (await graph.notices()).map(({ code }) => code);
const failure = (code, message) => ({ code, message: expect.stringMatching(message) });

/** All that a graph holds, as its queries show it. */
async function contentOf(graph) {
  const files = await graph.files();
  const outlines = await Promise.all(files.map((path) => graph.outline(path)));
  const edges = await Promise.all(files.map((path) => graph.edgesIn({ path })));
  const occurrences = await graph.occurrences(outlines.flat().map(({ name }) => name));
  return { files, outlines, edges, occurrences, entries: await graph.entryPoints(), notices: await graph.notices() };
}

describe("updates", () => {
  test("resolve again only the files that a change affects", async () => {
    const graph = await buildGraph(shop);
    const vat = (text) => ({ add: [{ path: "src/vat.ts", text }, shop[2]] });
    const counts = { added: 0, updated: 1, unchanged: 1, removed: 0 };
    expect(await graph.update(vat("\nexport function rate() { return 2; }"))).toEqual({ ...counts, resolved: 1 });
    const withRound = vat("export function rate() { return 2; }\nexport function round() {}");
    expect(await graph.update(withRound)).toEqual({ ...counts, resolved: 2 });
    expect(await callersOf(graph, "round")).toEqual(["src/till.ts total"]);

    expect(await graph.update({ remove: ["./src/vat.ts", "absent.ts"] })).toMatchObject({ removed: 1, resolved: 1 });
    expect((await graph.callees("total")).edges.map(({ state }) => state)).toEqual(["pending", "pending"]);
  });

  test("reach the files behind a barrel so large that its keys form a group, also after loading", async () => {
    const modules = Array.from({ length: 300 }, (_, n) => ({ path: `m/${n}.ts`, text: `export function f${n}() {}` }));
    const barrel = { path: "index.ts", text: modules.map((_, n) => `export * from "./m/${n}";`).join("\n") };
    const user = { path: "main.ts", text: 'import { late } from "./index";\nlate();' };
    const graph = await loadGraph(await (await buildGraph([...modules, barrel, user])).save());
    await graph.update({ add: [{ path: "m/7.ts", text: "export function late() {}" }] });
    expect(await callersOf(graph, "late")).toEqual(["main.ts main.ts"]);
    await graph.update({ add: [{ path: "index.ts", text: barrel.text.replace('"./m/7"', '"./m/8"') }] });
    expect(await callersOf(graph, "late")).toEqual([]);
  });

  const edit = fc.record({
    action: fc.constantFrom("drop line", "drop line", "restore", "remove", "reload"),
    file: fc.nat(),
    line: fc.nat(),
  });

  test.each(Object.entries(projects))("leave %s equal to a fresh build, across saves", async (_, project) => {
    const original = filesOf(project);
    const holdsAfter = async (edits) => {
      let graph = await buildGraph(original.toReversed());
      const disk = new Map(original.map((file) => [file.path, file]));
      for (const { action, file, line } of edits) {
        const { path, text } = original[file % original.length];
        const lines = text.split("\n");
        if (action === "reload") graph = await loadGraph(await graph.save());
        else if (action === "remove") disk.delete(path);
        else disk.set(path, { path, text: lines.toSpliced(line % lines.length, +(action !== "restore")).join("\n") });
        await graph.update(disk.has(path) ? { add: [disk.get(path)] } : { remove: [path] });
        expect(await contentOf(graph)).toEqual(await contentOf(await buildGraph(disk.values())));
      }
    };
    const edits = fc.array(edit, { minLength: 8, maxLength: 8 });
    await fc.assert(fc.asyncProperty(edits, holdsAfter), {
      seed: 5,
      numRuns: Number(process.env.CAIRN_TEST_RUNS ?? 1),
    });
  });

  test("take turns, and one that is cancelled changes nothing", async () => {
    const graph = await buildGraph([]);
    const cancelled = graph.update({ remove: [shop[0].path], add: [shop[3]], signal: AbortSignal.abort() });
    const updates = shop.slice(0, 3).map((file) => graph.update({ add: [file] }));
    const saved = graph.save();
    await expect(cancelled).rejects.toMatchObject({ name: "AbortError" });
    await Promise.all(updates);
    expect(await contentOf(await loadGraph(await saved))).toEqual(await contentOf(await buildGraph(shop.slice(0, 3))));
  });

  test("do not disturb a query that is under way", async () => {
    const graph = await buildGraph(shop);
    const paths = new Set();
    for await (const { path } of graph.edges()) {
      await graph.update({ remove: await graph.files() });
      paths.add(path);
    }
    expect([paths.size, await graph.files()]).toEqual([4, []]);
  });
});

describe("paths", () => {
  const spellings = [
    ["./", (path) => `./${path}`],
    ["needless parts", (path) => `x/..//${path.replace("/", "/./")}`],
    ["backslashes", (path) => `.\\${path.replaceAll("/", "\\")}`],
    ["an absolute path", (path) => `/srv/test/my app/${path}`, "/srv/test/my app/"],
    ["a URL", (path) => `file:///srv/my%20app/${path}`, "/srv/my app"],
    ["a drive", (path) => `c:\\app\\${path.replaceAll("/", "\\")}`, "C:\\app"],
    ["a drive's URL", (path) => `file:///c%3A/app/${path}`, "C:\\app"],
    ["a relative root", (path) => `${process.cwd()}/app/${path}`, "./app"],
  ];

  test.each(spellings)("with %s give the same graph, and serve in queries", async (_, spell, root) => {
    const graph = await buildGraph(at(spell), { root });
    expect(await contentOf(graph)).toEqual(await contentOf(await buildGraph(shop)));
    const vat = spell("src/vat.ts");
    for (const symbol of [`${vat}:rate`, `${vat}:1`])
      expect(await callersOf(graph, symbol)).toEqual(["src/till.ts total"]);
    expect([await graph.outline(vat), await graph.find(vat)]).toMatchObject([[{ name: "rate" }], [{ kind: "file" }]]);
    expect((await graph.deps(spell("src/"))).files).toBe(3);
    expect(await graph.update({ add: at(spell) })).toMatchObject({ unchanged: 4 });
  });

  test.each(Object.entries(projects))("that are absolute lose no edge of %s, with no root", async (_, project) => {
    const edgesOf = async (prefix) => {
      const graph = await buildGraph(at((path) => prefix + path, filesOf(project)));
      const edges = [];
      for await (const edge of graph.edges())
        edges.push(JSON.stringify(edge).replaceAll(`"path":"${prefix}`, '"path":"'));
      return edges;
    };
    expect(await edgesOf("/srv/app/")).toEqual(await edgesOf(""));
  });

  test.each(["/srv/", "C:/srv/"])("under %s stay absolute with no root, until one is given", async (folder) => {
    const graph = await buildGraph(at((path) => folder + path));
    expect(await callersOf(graph, `${folder}src/vat.ts:rate`)).toEqual([`${folder}src/till.ts total`]);
    expect(await callersOf(await loadGraph(await graph.save()), "rate")).toEqual([`${folder}src/till.ts total`]);
    expect(await callersOf(await loadGraph(await graph.save(), { root: folder }), "rate")).toEqual([
      "src/till.ts total",
    ]);
  });

  test("that may hide edges are reported", async () => {
    const graph = await buildGraph([...shop, { path: "/lib/a.ts", text: "" }, { path: "../b.ts", text: "" }]);
    expect(await codesOf(graph)).toEqual(["mixed_paths", "outside_root"]);
  });
});

describe("the host's edges", () => {
  const edges = [{ from: "./src/till.ts:total", to: "send_receipt", via: "queue" }];

  test("count in every query, beside those of the source", async () => {
    const graph = await buildGraph(shop, { edges });
    expect(await callersOf(graph, "send_receipt")).toEqual(["src/till.ts total (queue)"]);
    const { hops } = await graph.path("report", "send_receipt");
    expect(hops.map(({ to, via }) => [to.name, via])).toEqual([
      ["total", undefined],
      ["send_receipt", "queue"],
    ]);
    const { dependents } = await graph.impact("send_receipt");
    expect(dependents.map(({ symbol }) => symbol.name)).toEqual(["total", "report"]);
    expect((await graph.deps("jobs")).dependents).toMatchObject([{ path: "src/till.ts" }]);

    await graph.update({ edges: [{ from: "src/vat.ts", to: "jobs/mail.py", kind: "imports", line: 1 }] });
    expect((await graph.path("report", "send_receipt")).found).toBe(false);
    expect((await graph.deps("jobs")).dependents).toMatchObject([{ path: "src/vat.ts" }]);
  });

  test("follow their ends through updates and saves, and say when one is not settled", async () => {
    const graph = await loadGraph(await (await buildGraph(shop.slice(0, 3), { edges })).save());
    const stateAfter = async (change) => {
      await graph.update(change);
      const edge = (await graph.edgesIn({ path: "src/till.ts" })).find(({ via }) => via === "queue");
      return [edge?.state, ...(await graph.notices()).map(({ message }) => message.replace(/.*? is /, ""))];
    };
    expect(await stateAfter({})).toEqual(["pending", expect.stringMatching(/^pending, .*"send_receipt" matches no/)]);
    expect(await stateAfter({ add: [shop[3]] })).toEqual(["resolved"]);
    const twin = { ...shop[3], path: "old.py" };
    expect(await stateAfter({ add: [twin] })).toEqual([
      "ambiguous",
      expect.stringContaining("jobs/mail.py:1, old.py:1"),
    ]);
    expect((await graph.callers("old.py:send_receipt")).coverage.complete).toBe(false);
    expect(await stateAfter({ remove: ["src/till.ts"] })).toEqual([undefined, expect.stringMatching(/^left out/)]);
  });
});

describe("a saved graph", () => {
  const fixture = readFileSync(new URL("fixtures/format-1.graph", import.meta.url));

  test("of format 1 opens with its root, its rules and its edges, and can be updated", async () => {
    const graph = await loadGraph(fixture);
    expect((await graph.path("pay", "notify")).hops.map(({ to }) => to.name)).toEqual(["ship", "notify"]);
    await graph.update({ add: [{ path: "/srv/shop/cart.py", text: "from shop import pay\ndef buy(): pay()\n" }] });
    expect(await callersOf(graph, "pay")).toEqual(["cart.py buy"]);
  });

  /** The saved shop, with the text of `rate` changed behind the cache's back, and the cache passed through `change`. */
  async function tampered(change) {
    const bytes = Buffer.from(await (await buildGraph(shop)).save());
    const [line, length] = /^cairn-graph 1 (\d+)\n/.exec(bytes.toString("latin1"));
    const end = line.length + Number(length);
    const inputs = gzipSync(
      `${gunzipSync(bytes.subarray(line.length, end))}`.replace("function rate", "function duty"),
    );
    return Buffer.concat([Buffer.from(`cairn-graph 1 ${inputs.length}\n`), inputs, change(bytes.subarray(end))]);
  }
  const ofAnotherVersion = (cache) => {
    const plain = gunzipSync(cache);
    plain[plain.indexOf("edges-")] = 0;
    return gzipSync(plain);
  };

  test.each([
    ["is not parsed again by the version that saved it", (cache) => cache, "rate"],
    ["is built again by another version", ofAnotherVersion, "duty"],
    ["is built again if its cache is cut short", (cache) => cache.subarray(0, -9), "duty"],
  ])("%s", async (_, change, name) => {
    expect(await (await loadGraph(await tampered(change))).outline("src/vat.ts")).toMatchObject([{ name }]);
  });

  test.each([
    ["is something else", Buffer.from("{}"), failure("invalid_input", /not a saved graph/)],
    ["is from a newer version", Buffer.from("cairn-graph 2: ?"), failure("index_too_new", /Upgrade/)],
    ["is cut short", fixture.subarray(0, 60), failure("storage_failed", /damaged/)],
    ["is cut in its first line", fixture.subarray(0, 15), failure("storage_failed", /damaged/)],
  ])("that %s is refused", (_, bytes, error) => expect(loadGraph(bytes)).rejects.toMatchObject(error));
});

describe("bad arguments", () => {
  const framework = (fields) => ({ frameworks: [{ name: "Bus", languages: ["js"], rules: [], ...fields }] });

  test.each([
    [() => buildGraph("src"), /^sources must be an array/],
    [() => buildGraph(["a.ts"]), /^sources\[0\] must be an object/],
    [() => buildGraph([{ file: "a.ts", text: "" }]), /^sources\[0\]\.path/],
    [() => buildGraph([{ path: "./", text: "" }]), /path of a file/],
    [() => buildGraph([{ path: "a.ts", text: Buffer.from("") }]), /text of a\.ts must be a string, but it is a Buffer/],
    [() => buildGraph([], { framework: [] }), /Did you mean "frameworks"/],
    [() => buildGraph([], { edges: [{ from: "a", to: "b", kind: "uses" }] }), /^edges\[0\]\.kind must be one of/],
    [() => buildGraph([], { edges: [{ source: "a", target: "b" }] }), /It takes from, to/],
    [() => buildGraph([], framework({ imports: "bus" })), /imports must be an array/],
    [() => buildGraph([], framework({ rules: [{ is: "run", receiver: "(" }] })), /rules\[0\]\.receiver: Invalid/],
    [() => loadGraph("shop.graph"), /must be the bytes/],
    [(graph) => graph.update(shop), /options of update must be an object/],
    [(graph) => graph.update({ remove: "a.ts" }), /^remove must be an array/],
    [(graph) => graph.impact("rate", { maxNodes: "5" }), /^maxNodes/],
    [(graph) => graph.neighbours([], { direction: "up" }), /^direction/],
  ])("%s", async (call, message) => {
    await expect(call(await buildGraph(shop))).rejects.toMatchObject(failure("invalid_input", message));
  });

  test("never give an error without a code", async () => {
    const graph = await buildGraph(shop);
    const values = [undefined, null, 7, "rate", "file://%", {}, [], [null], [{}], ["a"], { path: 1 }, { signal: 1 }];
    for (const [name, method] of Object.entries({ ...graph, buildGraph, loadGraph })) {
      for (const args of values.flatMap((first) => values.map((second) => [first, second]))) {
        const { code = "none" } = await Promise.resolve(method(...args)).then(
          () => ({ code: "not_found" }),
          (error) => error,
        );
        expect(code, `${name}(${JSON.stringify(args)})`).toMatch(/^(invalid_input|not_found)$/);
      }
    }
  });
});
