import { expect, test } from "vitest";
import { buildGraph } from "../src";

const graphOf = (files) => buildGraph(Object.entries(files).map(([path, text]) => ({ path, text })));
const shown = ({ coverage }) => coverage.gaps.map(({ path, line, cause }) => `${path}:${line} ${cause}`);

const price = { "price.ts": "export function price() {}\n" };
const cart = {
  "shop/cart.py": "class Cart:\n    weight = 0\n    def total(self):\n        pass\ndef index():\n    pass\n",
};
const visit = { "Visit.java": "class Visit {\n  String getRemark() { return null; }\n}\n" };

test.each([
  ["a component's script", price, "price", "A.astro", "<script>\nprice(3);\n</script>", "2 no-graph"],
  ["a page's attribute", price, "price", "a.html", '<b @click="price()">x</b>', "1 template"],
  ["an Astro expression", price, "price", "A.astro", "<b>{price()}</b>", "1 template"],
  ["markup in a string", price, "price", "a.ts", 'const a = `<b onclick="price()">`;', "1 template"],
  ["a Django template", cart, "Cart.total", "a.html", "<p>\n{{ cart.total }}</p>", "2 template"],
  ["a template inside a script", cart, "Cart.total", "a.html", '<script>f("{{ cart.total }}")</script>', "1 template"],
  ["a text template", cart, "Cart.total", "mail.txt", "Dear {% if cart.total %}", "1 template"],
  ["reflection", cart, "Cart.total", "a.py", 'def f(x):\n    getattr(x, "total")', "2 string"],
  ["a dotted path in settings", cart, "index", "a.py", 'VIEW = "shop.cart.index"', "1 string"],
  ["a dotted path in YAML", cart, "index", "a.yml", "run: serve shop.cart:index --fast", "1 config"],
  ["an untyped receiver", cart, "Cart.total", "a.py", "def f(x, go):\n    go(x.total)", "2 member"],
  ["a property in a template", visit, "getRemark", "a.html", '<td th:text="*{remark}">', "1 template"],
  ["a property in Scala", visit, "getRemark", "A.scala", `val a = s"is \${v.getRemark}"`, "1 no-graph"],
  ["a language that Cairn does not know", visit, "getRemark", "a.clj", "(.getRemark v)", "1 no-graph"],
  ["a bean's setting", visit, "getRemark", "a.xml", '<property name="remark"/>', "1 config"],
])("%s is a gap of callers and of impact", async (_, files, symbol, path, text, gap) => {
  const graph = await graphOf({ ...files, [path]: text });
  expect(shown(await graph.callers(symbol))).toEqual([`${path}:${gap}`]);
  expect(shown(await graph.impact(symbol))).toEqual([`${path}:${gap}`]);
});

test("prose, comments, translations, locals and other symbols are no gaps", async () => {
  const graph = await graphOf({
    ...cart,
    "a.py": 'def f(total):\n    """total"""\n    print("the total is", total)  # total\n    return total == "total"\n',
    "b.py": 'class Bill:\n    def total(self): ...\nBill().total()\nVIEW = "other.index"\n',
    "a.html": '<p class="total">Your total</p><!-- total -->{# total #}',
    "a.scala": '// total\nval a = "the total"',
    "a.yml": "# total\nabout: the total of it\n",
    "README.md": "Call `total()`.",
    "locales/en.json": '{ "sum": "total" }',
  });
  expect((await graph.callers("Cart.total")).coverage).toEqual({ complete: true, gaps: [] });
  expect((await graph.callers("index")).coverage).toEqual({ complete: true, gaps: [] });
});

test("a field is found in keyword arguments and lookups", async () => {
  const graph = await graphOf({
    ...cart,
    "a.py": 'def f(q):\n    q.filter(weight__gt=1)\n    q.order_by("-weight")\n',
  });
  expect(shown(await graph.references("Cart.weight"))).toEqual(["a.py:2 unread", "a.py:3 string"]);
});

test("a caller outside the repository is stated, and a test runner leaves the answer complete", async () => {
  const graph = await graphOf({
    "Job.java": "import a.Nightly;\nclass Job {\n  @Nightly\n  void sweep() {}\n}\n",
    "JobTest.java": "import org.junit.Test;\nclass JobTest {\n  @Test\n  void sweeps() {}\n}\n",
    "a.py": "class A:\n    def __len__(self):\n        return 1\n",
  });
  expect((await graph.impact("sweep")).coverage.gaps).toMatchObject([
    { cause: "outside", by: "it is marked with Nightly" },
  ]);
  expect((await graph.callers("sweeps")).coverage).toEqual({ complete: true, gaps: [], testMark: "Test" });
  expect(shown(await graph.callers("__len__"))).toEqual(["a.py:2 implicit"]);
});

test("a class may fit an interface by its shape", async () => {
  const graph = await graphOf({
    "sink.ts": "export interface Sink {\n  put(): void;\n}\nexport function drain(s: Sink) {\n  s.put();\n}\n",
    "disk.ts": "export class Disk {\n  put() {}\n}\n",
  });
  expect(shown(await graph.callers("Disk.put"))).toEqual(["sink.ts:5 shape"]);
  expect(shown(await graph.implementations("Sink"))).toEqual(["disk.ts:1 shape"]);
});

test("a file, and its default export, are used by what names its path", async () => {
  const graph = await graphOf({
    "lib/tax.js": "export default function tax() {}\n",
    "A.astro": '<script>\nimport levy from "./lib/tax";\n</script>',
    "a.html": '<script src="/lib/tax.js"></script><script src="/other/tax.js"></script>',
  });
  expect(shown(await graph.deps("lib/tax.js"))).toEqual(expect.arrayContaining(["A.astro:2 file", "a.html:1 file"]));
  expect(shown(await graph.callers("tax"))).toContain("A.astro:2 file");
});

test("a missing path is not proved while a string on the way names the goal", async () => {
  const graph = await graphOf({
    ...cart,
    "a.py": 'def go(x):\n    return hasattr(x, "total")\ndef idle():\n    pass\n',
  });
  expect(shown(await graph.path("go", "Cart.total"))).toEqual(["a.py:2 string"]);
  expect((await graph.path("idle", "Cart.total")).coverage.complete).toBe(true);
});

test("an exported Go method that nothing calls is not shown as dead", async () => {
  const graph = await graphOf({
    "go.mod": "module shop\n",
    "user.go":
      "package shop\ntype User struct{}\nfunc (User) TableName() {}\nfunc (User) Greet() {}\nfunc hi(u User) { u.Greet() }\n",
  });
  expect(shown(await graph.callers("TableName"))).toEqual(["user.go:3 outside"]);
  expect(shown(await graph.callers("Greet"))).toEqual([]);
});

test.each([
  ["a.ts", "export { price };"],
  ["a.ts", "export { price as cost };"],
  ["a.ts", "export default price;"],
  ["a.ts", "export = price;"],
  ["a.js", "module.exports = { price };"],
  ["a.js", "module.exports = price;"],
  ["a.js", "exports.price = price;"],
  ["a.py", "__all__ = ['price']"],
])("in %s, references lists or admits the export `%s`, which a rename must follow", async (path, line) => {
  const head = path.endsWith(".py") ? "def price(): pass" : "function price() {}";
  const { edges, coverage } = await (await graphOf({ [path]: `${head}\n${line}\n` })).references(`${path}:1`);
  expect([...edges, ...coverage.gaps].map((site) => site.line)).toContain(2);
});

test("a use of a field that several members of a union declare is a reference to each", async () => {
  const graph = await graphOf({
    "a.ts": "type Check =\n  | { note: string }\n  | { note: string; n: 1 };\nconst say = (c: Check) => c.note;\n",
  });
  const { edges, coverage } = await graph.references("a.ts:3");
  expect([...edges, ...coverage.gaps].map(({ line }) => line)).toContain(4);
});

test("a key in an object of unknown type is a gap for a field of that name", async () => {
  const graph = await graphOf({
    "a.ts": "interface Def {\n  label: string;\n}\nconst f = (make) => make.it({ label: 'x' });\n",
  });
  expect(shown(await graph.references("Def.label"))).toEqual(["a.ts:4 member"]);
});

test.each([
  ["the key of an object of unknown type", "make.it({ open: 1 })", []],
  ["the key of an object of its interface", "{ const a: Opens = { open: make }; }", []],
  ["an attribute of an unknown component", "<make.It open />", []],
  ["a key beside a read of the same name", "make.it({ open: make.open })", ["a.tsx:3 member"]],
  ["a key beside a read of the same member", "{ const a: Opens = { open: door.open }; }", ["a.tsx:3 value"]],
  ["a subscript", 'make.it(make["open"])', ["a.tsx:3 member"]],
])("a key runs nothing, and hides no other use: %s", async (_, code, gaps) => {
  const graph = await graphOf({
    "a.tsx": `interface Opens { open(): void }
class Door implements Opens { open() {} }
const f = (make, door: Opens) => ${code};`,
  });
  expect(shown(await graph.callers("Door.open"))).toEqual(gaps);
  const { edges, coverage } = await graph.references("Door.open");
  expect([...edges, ...coverage.gaps].map(({ line }) => line)).toContain(3);
});

test("a page of documentation is prose, apart from its template marks", async () => {
  const graph = await graphOf({ ...price, "docs/a.html": '<a onclick="price()">price</a>\n{{ price() }}' });
  expect(shown(await graph.callers("price"))).toEqual(["docs/a.html:2 template"]);
});

test("a workflow names code only by a path or a dotted name", async () => {
  const graph = await graphOf({ ...cart, ".github/workflows/a.yml": "page: index\nrun: serve shop.cart:index\n" });
  expect(shown(await graph.callers("index"))).toEqual([".github/workflows/a.yml:2 config"]);
});

test.each([
  ["a type that is taken from it", "type Price = ReturnType<typeof price>;"],
  ["a tag of HTML with its name", "const a = <price>3</price>;"],
  ["a local of its name in a template literal", `const f = (price) => \`It is \${String(price)}\`;`],
])("%s is no gap of a function's callers", async (_, line) => {
  const graph = await graphOf({ "a.tsx": `export function price() {}\n${line}\n` });
  expect((await graph.callers("price")).coverage).toEqual({ complete: true, gaps: [] });
});

test("a closing tag is part of its element's call", async () => {
  const graph = await graphOf({ "a.tsx": "function Price() {}\nconst a = <Price>3</Price>;\n" });
  const { edges, coverage } = await graph.callers("Price");
  expect([edges.length, coverage.complete]).toEqual([1, true]);
});

test("the references of one signature of a function include its other signatures", async () => {
  const graph = await graphOf({ "a.ts": "function f(): void;\nfunction f(a: 1): void;\nfunction f(a?: 1) {}\nf();\n" });
  expect((await graph.references("a.ts:1")).edges.map(({ line }) => line)).toEqual([4, 2, 3]);
  expect((await graph.references("f")).edges.map(({ line }) => line)).toEqual([4]);
});
