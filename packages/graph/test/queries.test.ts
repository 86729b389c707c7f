import { describe, expect, test } from "vitest";
import { buildGraph } from "../src";

const graphOf = (files) => buildGraph(Object.entries(files).map(([path, text]) => ({ path, text })));
const names = (symbols) => symbols.map(({ path, qualifiedName }) => `${path} ${qualifiedName}`);
const sites = ({ edges }) =>
  edges.map((edge) => `${edge.source.qualifiedName}:${edge.line}${edge.dispatch ? " dispatch" : ""}`);
const gaps = ({ coverage }) => coverage.gaps.map(({ path, line, reason }) => `${path}:${line} ${reason}`);
const chain = ({ hops }) =>
  hops.map((hop) =>
    [hop.to.qualifiedName, hop.dispatch && "dispatch", hop.asValue && "value", hop.state !== "resolved" && hop.state]
      .filter(Boolean)
      .join(" "),
  );
const reached = (dependents) => dependents.map(({ symbol, depth }) => `${symbol.qualifiedName} ${depth}`).sort();

const shop = {
  "shop/store.py": `class Store:
    def __init__(self):
        connect()
    def save(self):
        pass
class Disk(Store):
    def save(self):
        flush()
class Cloud(Store):
    def save(self):
        super().save()
def flush():
    pass
def connect():
    pass
`,
  "shop/cart.py": `from shop.store import Store, Disk
def checkout(store: Store):
    store.save()
def make():
    return Disk()
def idle():
    make()
`,
  "tests/test_cart.py": "from shop.cart import checkout\ndef test_checkout():\n    checkout(None)\n",
};

describe("spellings", () => {
  test.each([
    ["Disk.save", "Disk.save"],
    ["Disk::save", "Disk.save"],
    ["Disk#save()", "Disk.save"],
    ["(*Disk).save", "Disk.save"],
    ["shop.store.Disk.save", "Disk.save"],
    ["store.flush", "flush"],
    ["shop/store.py:7", "Disk.save"],
    ["store.py:8:9", "Disk.save"],
    ["shop/store.py:flush", "flush"],
    ["shop/store.py::Disk::save", "Disk.save"],
    ["Disk.__init__", "Store.__init__"],
  ])("%s", async (spelling, found) => {
    expect(names(await (await graphOf(shop)).find(spelling))).toEqual([`shop/store.py ${found}`]);
  });

  test("a bare name lists every match", async () => {
    expect(await (await graphOf(shop)).find("save")).toHaveLength(3);
  });

  test.each([
    ["chekcout", /Did you mean checkout\?/],
    ["Shelf.save", /Did you mean Store.save, Disk.save, Cloud.save\?/],
    ["zzz", /No symbol is named/, { operation: "search" }],
    ["shop/cart.py:99", /at or around/, { operation: "outline", value: "shop/cart.py" }],
    ["gone.py:1", /not in the graph/, { operation: "status" }],
    ["x".repeat(5000), /at most 1000/],
    ["", /No symbol/, { operation: "search" }],
  ])("a miss says what to do next (%#)", async (spelling, message, advice = undefined) => {
    await expect((await graphOf(shop)).callers(spelling)).rejects.toMatchObject({
      code: "not_found",
      message: expect.stringMatching(message),
      advice,
    });
  });

  test("the definition at a line is that of the names used on it", async () => {
    expect(names((await (await graphOf(shop)).definition("shop/cart.py:3")).symbols)).toEqual([
      "shop/store.py Store.save",
    ]);
  });
});

describe("callers", () => {
  test("include calls through the base method, but not those of super", async () => {
    expect(sites(await (await graphOf(shop)).callers("Disk.save"))).toEqual(["checkout:3 dispatch"]);
  });

  test("of a constructor include those of a subclass that has none", async () => {
    expect(sites(await (await graphOf(shop)).callers("Store.__init__"))).toEqual(["make:5"]);
  });

  test("of a property are its reads, which a path crosses", async () => {
    const graph = await graphOf({
      "a.py":
        "def load(): pass\nclass A:\n    @property\n    def size(self):\n        return load()\ndef show(a: A):\n    print(a.size)\n",
    });
    expect([sites(await graph.callers("size")), chain(await graph.path("show", "load"))]).toEqual([
      ["show:7"],
      ["A.size", "load"],
    ]);
  });

  test("of a class are those of its constructor, and of an overload signature those of its body", async () => {
    const graph = await graphOf({
      "a.ts":
        "class A { constructor() {} }\nfunction f(x: 1): void;\nfunction f(x: number) {}\nfunction go() { new A(); f(1); }\n",
    });
    for (const spelling of ["A", "a.ts:2"]) expect(sites(await graph.callers(spelling))).toEqual(["go:4"]);
  });

  test("of a C prototype are those of its definition", async () => {
    const graph = await graphOf({
      "a.h": "void tick(void);\n",
      "a.c": '#include "a.h"\nvoid tick(void) {}\n',
      "b.c": '#include "a.h"\nvoid go(void) { tick(); }\n',
    });
    for (const spelling of ["tick", "a.h:1", "a.c:2"]) expect(sites(await graph.callers(spelling))).toEqual(["go:2"]);
  });
});

describe("coverage", () => {
  const files = {
    "a.py": `class A:
    def drain(self): pass
def fill(): pass
def hook(): pass
def run(x, then):
    fill()
    x.drain()
    then()
def main():
    run(1, hook)
`,
    "b.js": "export const go = (x) => x.drain();\n",
  };

  test("leaves out what cannot change the answer", async () => {
    expect((await (await graphOf(files)).callers("fill")).coverage).toEqual({ complete: true, gaps: [] });
  });

  test("lists an unknown receiver, in the same language only", async () => {
    expect(gaps(await (await graphOf(files)).callers("A.drain"))).toEqual(["a.py:7 ambiguous"]);
  });

  test("lists a callback call only for a function that is used as a value", async () => {
    expect(gaps(await (await graphOf(files)).callers("hook"))).toEqual(["a.py:10 value", "a.py:8 callback"]);
  });

  test("lists a syntax error only if it holds the name", async () => {
    const graph = await graphOf({
      "a.ts": "export function one() {}\nexport function two() {}\n",
      "b.ts": "class ) one ] {{ @\n",
    });
    expect([gaps(await graph.callers("one")).at(0), gaps(await graph.callers("two"))]).toEqual(["b.ts:1 unparsed", []]);
  });
});

describe("path", () => {
  test("crosses dispatch and constructors", async () => {
    const graph = await graphOf(shop);
    expect(chain(await graph.path("checkout", "flush"))).toEqual(["Store.save", "Disk.save dispatch", "flush"]);
    expect(chain(await graph.path("make", "connect")).slice(-2)).toEqual(["Store.__init__", "connect"]);
  });

  test("does not dispatch from a call of super", async () => {
    expect(await (await graphOf(shop)).path("Cloud.save", "flush")).toMatchObject({
      found: false,
      stop: "exhausted",
      coverage: { complete: true },
    });
  });

  test("with none, names the furthest point, or the bound", async () => {
    const graph = await graphOf(shop);
    expect((await graph.path("idle", "flush")).furthest.name).toBe("connect");
    expect((await graph.path("checkout", "flush", { maxDepth: 1 })).coverage).toMatchObject({
      complete: false,
      bound: "depth",
    });
  });

  test("prefers a long proven chain to a short doubtful one, and marks a doubtful one", async () => {
    const graph = await graphOf({
      "a.py":
        "class A:\n    def end(self): pass\ndef middle(a: A):\n    a.end()\ndef start(x):\n    x.end()\n    middle(x)\ndef guess(x):\n    x.end()\n",
    });
    expect(chain(await graph.path("start", "end"))).toEqual(["middle", "A.end"]);
    const doubtful = await graph.path("guess", "end");
    expect([chain(doubtful), gaps(doubtful)]).toEqual([["A.end ambiguous"], ["a.py:9 ambiguous"]]);
  });
});

describe("impact", () => {
  test("crosses dispatch to the tests, and spares the sibling overrides", async () => {
    const { dependents, tests, stop } = await (await graphOf(shop)).impact("flush");
    expect([reached(dependents), reached(tests), stop]).toEqual([
      ["Disk.save 1", "Store.save 2", "checkout 3"],
      ["test_checkout 4"],
      "exhausted",
    ]);
  });

  test("follows a function that is passed as a value", async () => {
    const graph = await graphOf({ "a.ts": "function handle() {}\nfunction serve() {\n  setTimeout(handle);\n}\n" });
    expect((await graph.impact("handle")).dependents).toMatchObject([
      { symbol: { name: "serve" }, hop: { asValue: true, line: 3 } },
    ]);
  });
});

test("implementations include indirect ones", async () => {
  const graph = await graphOf({
    "a.ts": "interface A { run(): void }\nclass B implements A { run() {} }\nclass C extends B { run() {} }\n",
  });
  expect(sites(await graph.implementations("A"))).toEqual(["B:2", "C:3"]);
  expect(sites(await graph.implementations("A.run"))).toEqual(["B.run:2", "C.run:3"]);
});

test("deps of a folder leave out its inner edges", async () => {
  const graph = await graphOf(shop);
  const paths = ({ dependencies, dependents }) =>
    [dependencies, dependents].map((files) => files.map(({ path }) => path));
  expect(paths(await graph.deps("shop/cart.py"))).toEqual([["shop/store.py"], ["tests/test_cart.py"]]);
  expect(paths(await graph.deps("shop"))).toEqual([[], ["tests/test_cart.py"]]);
  await expect(graph.deps("sho")).rejects.toMatchObject({ code: "not_found" });
});

test("importing a Go package uses only the files whose symbols are named", async () => {
  const graph = await graphOf({
    "go.mod": "module example.test/mill\n",
    "grain/aix.go": "package grain\nfunc lock() {}\n",
    "grain/bin.go": "package grain\nfunc Fill() {}\n",
    "main.go": 'package main\nimport "example.test/mill/grain"\nfunc main() { grain.Fill() }\n',
  });
  expect((await graph.deps("main.go")).dependencies.map(({ path }) => path)).toEqual(["grain/bin.go"]);
  expect([...(await graph.fileUsage()).keys()]).toEqual(["grain/bin.go"]);
});

test("the search for gaps starts nearby, and says when it stopped early", async () => {
  const callers = Array.from({ length: 40 }, (_, n) => [`far/f${n}.py`, "def go(thing):\n    thing.fill()\n"]);
  const graph = await graphOf({
    ...Object.fromEntries(callers),
    "mill/bin.py": "class Bin:\n    def fill(self):\n        pass\n",
    "mill/run.py": "def go(thing):\n    thing.fill()\n",
  });
  const few = await graph.callers("Bin.fill", { maxGaps: 1 });
  expect(few.coverage).toMatchObject({ complete: false, bound: "gaps" });
  expect(gaps(few)).toContain("mill/run.py:2 ambiguous");
  const all = await graph.callers("Bin.fill");
  expect([all.coverage.gaps.length, all.coverage.bound]).toEqual([41, undefined]);
});

test("the impact of a model's callback reaches what saves the model, and not all that makes one", async () => {
  const text = `class Hen < ApplicationRecord
  after_create :announce
  def announce; end
end
def hatch; Hen.create!(age: 0); end
def sketch; Hen.new; end`;
  const graph = await graphOf({ Gemfile: 'gem "rails"', "hen.rb": text });
  const { dependents, entryPoints } = await graph.impact("Hen.announce");
  expect(dependents.map(({ symbol }) => symbol.name)).toEqual(["hatch"]);
  expect(entryPoints).toMatchObject([{ kind: "listener" }]);
});
