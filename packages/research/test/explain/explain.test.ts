import { expect, test } from "vitest";
import { openProject, scriptedModel, shop } from "../report/project";

async function explain(files, from, to, script = []) {
  const model = scriptedModel(script);
  const { run } = await openProject(files, { model: async () => (script.length > 0 ? model : undefined) });
  return { ...(await run("explain", { from, to })).result, requests: model.requests };
}

const first = "1. `run_shop` calls `cart_total` on what `load` gives for argv[1].";
const second = "`cart_total` hands its `subtotal` to `add_tax`.";

test("with no model, it shows each hop with its line", async () => {
  const { markdown } = await explain(shop, "run_shop", "add_tax");
  expect(markdown).toContain("No model wrote this.");
  expect(markdown).toContain(
    "### Hop 2: `cart_total` calls `add_tax` (`src/cart.py:7`)\n\n```python\nreturn add_tax(subtotal)\n```",
  );
});

test("a model narrates the hops in one call, and cannot add one", async () => {
  const { hops, usage, removed } = await explain(shop, "run_shop", "add_tax", [
    `${first}\n2. ${second}\n3. Then \`add_tax\` calls \`audit\`.`,
  ]);
  expect(hops.map(({ narration }) => narration)).toEqual([first.slice(3), second]);
  expect([usage.calls, removed]).toMatchObject([1, [{ reason: "narrated a hop that the path does not have" }]]);
});

test.each([
  ["`run_shop` calls `add_tax`.", "not an end of its hop"],
  ["It calls test_rounding, then `add_tax`.", "not an end of its hop"],
  ["`cart_total` calls `add_duty`.", "does not hold"],
  ["`add_tax` calls `cart_total`.", "wrong way round"],
  ["It happens at src/cart.py:2.", "line numbers"],
])("rejects the narration %j", async (sentence, reason) => {
  const { hops, removed, markdown } = await explain(shop, "run_shop", "add_tax", [
    `${first}\n2. ${sentence}`,
    `1. ${sentence}`,
  ]);
  expect(hops[1].narration).toBeUndefined();
  expect(removed).toEqual([{ text: sentence, reason: expect.stringContaining(reason) }]);
  expect(markdown).toContain("no sound account of hop 2");
});

test("a rejected sentence is asked for once more", async () => {
  const { hops, removed } = await explain(shop, "run_shop", "add_tax", [
    `${first}\n2. \`run_shop\` calls \`add_tax\`.`,
    `1. ${second}`,
  ]);
  expect([hops[1].narration, removed]).toEqual([second, []]);
});

test("a failed model costs the narration, not the path", async () => {
  const { hops, notices } = await explain(shop, "run_shop", "add_tax", [new Error("Down")]);
  expect([hops.length, notices]).toEqual([2, [expect.stringContaining("Down")]]);
});

test("reading a property is not called construction", async () => {
  const text =
    "class Till:\n    @property\n    def total(self): pass\n    def show(self):\n        return self.total\n";
  expect((await explain({ "a.py": text }, "show", "total")).markdown).toContain("`Till.show` reads `Till.total`");
});

test("a dispatch hop is marked, and narrated", async () => {
  const files = {
    "a.ts":
      "interface Till { ring(): void }\nclass Brass implements Till {\n  ring() {}\n}\nfunction pay(till: Till) {\n  till.ring();\n}\n",
  };
  const { markdown, model } = await explain(files, "pay", "Brass.ring", ["1. `pay` rings.\n2. `Brass` is one `Till`."]);
  expect(markdown).toMatch(/`Till.ring` may dispatch to `Brass.ring` .*decided at run time/);
  expect(model).toBe("scripted");
});

test.each([
  [
    "an ambiguous hop",
    "class A:\n    def goal(self): pass\nclass B:\n    def goal(self): pass\ndef start(x):\n    x.goal()\n",
    "A.goal",
    "ambiguous; perhaps A.goal",
  ],
  [
    "a gap and no path",
    "from .absent import step\ndef goal(): pass\ndef start():\n    step()\n",
    "goal",
    "not indexed",
  ],
])("with %s it says coverage incomplete, lists why, and calls no model", async (_, text, goal, why) => {
  const { markdown, requests } = await explain({ "pkg/a.py": text }, "start", goal, ["1. Text."]);
  expect(markdown).toMatch(new RegExp(`coverage incomplete[\\s\\S]*pkg/a.py:\\d.*${why}`));
  expect(requests).toEqual([]);
});

test("with no path and no gap it says so plainly", async () => {
  const { markdown, found } = await explain(shop, "add_tax", "cart_total");
  expect([found, markdown]).toEqual([
    false,
    expect.stringContaining("No chain of calls leads from `add_tax` to `cart_total`."),
  ]);
});
