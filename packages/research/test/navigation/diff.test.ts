import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "./project";

/** Commits the files, then replaces text in them. An edit of `null` deletes its file, and a string writes it. */
async function edited(files, edits) {
  const opened = await project(files);
  opened.commit();
  for (const [path, edit] of Object.entries(edits)) {
    if (edit === null) rmSync(join(opened.root, path));
    else opened.write({ [path]: Array.isArray(edit) ? files[path].replace(...edit) : edit });
  }
  return opened;
}

const brief = ({ broken }) =>
  broken.map(({ path, line, cause, possible }) => `${path}:${line} ${cause}${possible ? "?" : ""}`);
const breaks = async (files, edits) => brief(await (await edited(files, edits)).ask("impact", { diff: "HEAD" }));

const gate = {
  "go.mod": "module example.com/barn\ngo 1.22\n",
  "gate.go":
    "package barn\ntype Gate struct{ Width int }\nfunc (g *Gate) Open(by int) {}\ntype Door struct{}\nfunc (d Door) Open() {}\n",
  "farmer.go": "package barn\nfunc Morning(g *Gate, d Door) int {\n\tg.Open(1)\n\td.Open()\n\treturn g.Width\n}\n",
};

test("a renamed method breaks its own callers, which are listed first, in any range", async () => {
  const { ask, commit, write } = await edited(gate, { "gate.go": ["Open(by", "Swing(by"] });
  expect((await ask("impact", { diff: "HEAD" })).shown).toMatch(
    /^The diff breaks 1 site:\n {2}farmer.go:3 {2}Open: removed or renamed {2}g.Open\(1\)\n\nThe diff affects/,
  );
  commit();
  write({ "farmer.go": `// Later.\n${gate["farmer.go"]}` });
  for (const diff of ["HEAD^!", "HEAD~1..HEAD", "HEAD~1...HEAD"]) {
    expect(brief(await ask("impact", { diff }))).toEqual(["farmer.go:4 removed"]);
  }
});

const pay = {
  "tax.py": "def rate(amount, region=1):\n    return 1\n",
  "pay.py": "from tax import rate\nrate(1)\nrate(\n    1,\n    region=2,\n)\n",
};
const shapes = {
  "shape.ts":
    "export interface Shape {\n  area(): number;\n}\nexport enum Unit {\n  Inch,\n  Foot,\n}\nexport const SIDES = 4;\n",
  "square.ts":
    'import { type Shape, SIDES, Unit } from "./index";\nexport class Square implements Shape {\n  area() { return SIDES; }\n}\nexport const unit = Unit.Foot;\n',
  "index.ts": 'export * from "./shape";\n',
};
const pets = {
  "Pet.java": "class Pet {\n  void feed() {}\n  void walk(int miles) {}\n  void walk(long miles) {}\n}\n",
  "Dog.java": "class Dog extends Pet {\n  void feed() {}\n}\n",
  "Home.java": "class Home {\n  void day(Dog dog) {\n    dog.feed();\n    dog.walk(1);\n  }\n}\n",
};

test.each([
  ["a field", gate, { "gate.go": ["Width", "Span"] }, ["farmer.go:5 removed"]],
  ["a parameter's type", gate, { "gate.go": ["by int", "by string"] }, ["farmer.go:3 signature?"]],
  ["a parameter's name", gate, { "gate.go": ["by int", "angle int"] }, []],
  ["a move within a package", gate, { "gate.go": null, "barn.go": gate["gate.go"] }, []],
  ["a rename with its uses", gate, { "gate.go": ["Open(by", "Swing(by"], "farmer.go": ["g.Open", "g.Swing"] }, []],
  ["a required parameter", pay, { "tax.py": ["region=1", "region"] }, ["pay.py:2 signature"]],
  ["a keyword", pay, { "tax.py": ["region", "zone"] }, ["pay.py:3 signature"]],
  [
    "layout, types and an optional parameter",
    pay,
    { "tax.py": ["amount, region=1", "\n  amount: int,  # net, (EUR\n  region=1,\n  year=0,\n"] },
    [],
  ],
  [
    "a moved module",
    pay,
    { "tax.py": null, "duty.py": pay["tax.py"] },
    ["pay.py:1 removed", "pay.py:2 removed", "pay.py:3 removed"],
  ],
  ["an enum's case", shapes, { "shape.ts": ["Foot", "Yard"] }, ["square.ts:5 removed"]],
  ["an export", shapes, { "shape.ts": ["export const", "const"] }, ["square.ts:1 removed", "square.ts:3 removed"]],
  ["an interface's method", shapes, { "shape.ts": ["area", "size"] }, ["square.ts:3 override"]],
  ["an implementation", shapes, { "square.ts": ["area", "size"] }, ["square.ts:2 unimplemented"]],
  ["an override", pets, { "Dog.java": ["feed", "treat"] }, ["Dog.java:1 unimplemented?", "Home.java:3 redirected?"]],
  ["an overload", pets, { "Pet.java": ["walk(int", "stroll(int"] }, ["Home.java:4 redirected?"]],
  [
    "a language with no graph",
    { "till.sh": "total() {\n  echo 1\n}\n", "shop.sh": "# total\ntotal\n" },
    { "till.sh": ["total", "sum"] },
    ["shop.sh:2 removed?"],
  ],
])("a change of %s", async (_, files, edits, expected) => {
  expect(await breaks(files, edits)).toEqual(expected);
});

test("a call on a receiver of unknown type may be broken, so the answer is not complete", async () => {
  const files = {
    "gate.py": "class Gate:\n    def unbolt(self):\n        pass\n",
    "farm.py": "def morning(g):\n    g.unbolt()\n",
  };
  const answer = await (await edited(files, { "gate.py": ["unbolt", "unlatch"] })).ask("impact", { diff: "HEAD" });
  expect(brief(answer)).toEqual(["farm.py:2 removed?"]);
  expect(answer.coverage.complete).toBe(false);
});

const overloads = { "a.ts": "function f(): void;\nfunction f(a: 1): void;\nfunction f(a?: 1) {}\nf(1);\n" };
const union = {
  "a.ts": "type Check =\n  | { note: string }\n  | { note: string; n: 1 };\nconst say = (c: Check) => c.note;\n",
};
const prototype = { "a.c": "static void tick(void);\nvoid run(void) { tick(); }\nstatic void tick(void) {}\n" };

test.each([
  ["a signature is renamed", overloads, ["f(): void", "g(): void"], [2, 3]],
  ["a signature is dropped", overloads, ["function f(): void;", ""], []],
  ["the body is renamed", overloads, ["f(a?", "g(a?"], [1, 2, 4]],
  ["one member's field is renamed", union, ["note: string; n", "remark: string; n"], [4]],
  ["the body behind a prototype is renamed", prototype, ["tick(void) {}", "tock(void) {}"], [1, 2]],
])("of something with several declarations, %s", async (_, files, edit, lines) => {
  const { broken } = await (await edited(files, { [Object.keys(files)[0]]: edit })).ask("impact", { diff: "HEAD" });
  expect(broken.map(({ line }) => line).sort()).toEqual(lines);
});
