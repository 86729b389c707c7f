import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openProject, scriptedModel, shop } from "../report/project";

const filesOf = ({ sources }) => [...new Set(sources.map(({ path }) => path))];
const withModels = (models) => ({ model: async (role) => models[role] });

async function ask(files, question, input = {}, overrides = {}) {
  return (await (await openProject(files, overrides)).run("research", { question, ...input })).result;
}

/** Only `checkout.py` has the question's words. The others are tied to it by a call, and by a string. */
const tied = {
  "checkout.py": `from bank import wire


def refund_order(order):
    """Refunds an order."""
    emit("refund_was_sent")
    return wire(order.sum)
`,
  "bank.py": "def wire(amount):\n    return amount\n",
  "unrelated.py": "def paint():\n    pass\n",
};

describe("with no model", () => {
  test("follows an edge to code that has none of the question's words", async () => {
    expect(filesOf(await ask(tied, "How is an order refunded?"))).toEqual(["checkout.py", "bank.py"]);
  });

  test("finds a rare symbol where no graph reaches", async () => {
    const files = { ...tied, "hooks.yaml": "on: refund_was_sent\nrun: mail\n" };
    const { markdown } = await ask(files, "How is an order refunded?");
    expect(markdown).toContain("hooks.yaml");
  });

  test("depth 0 is search alone, and says where it stopped", async () => {
    const { unknowns } = await ask(tied, "How is an order refunded?", { depth: 0 });
    expect(unknowns.join()).toContain("stopped at depth 0, before following `refund_order`");
  });

  test("tells tests inside a source file from the code that they test", async () => {
    const tests = "#[cfg(test)]\nmod checks {\n    #[test]\n    fn refund_order_is_refunded() {\n";
    const body = "        assert_eq!(super::refund(order_total_in_cents()), order_total_in_cents());\n".repeat(6);
    const files = { "src/lib.rs": `pub fn refund(order: u32) -> u32 {\n    order\n}\n\n${tests}${body}    }\n}\n` };
    const firstLine = async (question) => (await ask(files, question)).sources[0].startLine;
    expect(await firstLine("How is an order refunded?")).toBe(1);
    expect(await firstLine("Which test has an order refunded?")).toBeGreaterThan(3);
  });

  test("stays within the paths given", async () => {
    expect(filesOf(await ask(tied, "How is an order refunded?", { paths: ["./checkout.py"] }))).toEqual([
      "checkout.py",
    ]);
    await expect(ask(tied, "refund", { paths: ["nowhere"] })).rejects.toMatchObject({ code: "not_found" });
  });

  test("puts a test first when asked about tests, and source first otherwise", async () => {
    expect(filesOf(await ask(shop, "Which test checks rounding?"))[0]).toBe("tests/test_tax.py");
    expect(filesOf(await ask(shop, "How is tax added?"))[0]).toBe("src/tax.py");
  });

  test("links the excerpts by their resolved edges", async () => {
    const { links } = await ask(shop, "How is tax added to the cart total?");
    expect(links.map(({ from, kind, to }) => `${from.name} ${kind} ${to.name}`)).toContain("cart_total calls add_tax");
  });

  test("says when a call of a central symbol could not be resolved", async () => {
    const files = {
      "till.py": "class Till:\n    def open_drawer(self):\n        pass\n",
      "clerk.py": "def serve(thing):\n    thing.open_drawer()\n",
    };
    const { unknowns } = await ask(files, "How does the till open its drawer?");
    expect(unknowns).toContain("Coverage incomplete: `Till.open_drawer` may also be reached from `clerk.py:2`.");
  });

  test.each(["How are prices sent to Kafka?", "how does kafka work?", "???", "温度"])(
    "finds nothing for %j",
    async (question) => {
      const { sources, markdown } = await ask(shop, question);
      expect(sources).toEqual([]);
      expect(markdown).toContain("Nothing relevant found");
    },
  );

  test.each(["How is tax levied on the subtotal?", "how does the app apply tax?", "How is tax added in Python?"])(
    "answers the paraphrase %j, and names the word that is missing",
    async (question) => {
      const result = await ask(shop, question);
      expect(filesOf(result)).toContain("src/tax.py");
      expect(result.unknowns[0]).toMatch(/^No indexed file has the words? `(levied|app|Python)`/);
    },
  );

  test("keeps the report under its id, and writes a page", async () => {
    const { run, root } = await openProject(shop);
    const { id, markdown } = (await run("research", { question: "How is tax added?" })).result;
    expect((await run("report", { id, html: "tax.html" })).result.markdown).toBe(markdown);
    expect(readFileSync(join(root, "tax.html"), "utf8")).toContain("add_tax");
  });
});

describe("with scripted models", () => {
  const synthesis = () => scriptedModel(() => "This is the code (`src/tax.py:4-6`).");
  const filler = Object.fromEntries(
    Array.from({ length: 9 }, (_, at) => [`lib/pad${at}.py`, `pad${at} = 0\n`.repeat(300)]),
  );

  test("at depth 0, the evidence is written up in a single pass", async () => {
    const [utility, writer] = [scriptedModel(() => "standard rate"), synthesis()];
    const result = await ask(shop, "How is tax added?", { depth: 0 }, withModels({ utility, synthesis: writer }));
    expect([result.clusters, writer.requests.length]).toEqual([1, 1]);
    expect(result.usage.calls).toBe(utility.requests.length + 1);
  });

  test("a utility model that is cut off before any search costs a notice", async () => {
    const utility = scriptedModel(() => ({ text: "", truncated: true }));
    const result = await ask(tied, "How is an order refunded?", {}, withModels({ utility }));
    expect(result.notices).toEqual([expect.stringContaining("cut off at its length limit")]);
  });

  test("follow-ups see their ancestors, and stay within four calls", async () => {
    const utility = scriptedModel((_, call) => ["give back", "wire amount", "paint"][call - 1] ?? `pad${call}`);
    const result = await ask({ ...tied, ...filler }, "How is an order refunded?", {}, withModels({ utility }));
    expect(utility.requests[1].prompt).toContain("def refund_order");
    expect(utility.requests[2].prompt).toContain("- How is an order refunded?\n- wire amount\n");
    expect(utility.requests.length).toBeLessThanOrEqual(4);
    expect(filesOf(result)).toContain("bank.py");
  });

  test("a rewording finds what the question's own words do not", async () => {
    const utility = scriptedModel(() => "add tax");
    expect(filesOf(await ask(shop, "where is the levy?", {}, withModels({ utility })))[0]).toBe("src/tax.py");
  });

  test("a missing name costs no call", async () => {
    const model = synthesis();
    await ask(shop, "How are prices sent to Kafka?", {}, withModels({ utility: model, synthesis: model }));
    expect(model.requests).toEqual([]);
  });

  test("a failing utility model costs one call and a notice", async () => {
    const utility = scriptedModel(() => new Error("out of credit"));
    const result = await ask(tied, "How is an order refunded?", {}, withModels({ utility }));
    expect(result.notices).toEqual([expect.stringContaining("out of credit")]);
    expect([utility.requests.length, ...filesOf(result)]).toEqual([1, "checkout.py", "bank.py"]);
  });

  test("llm: false calls neither model", async () => {
    const model = synthesis();
    await ask(shop, "How is tax added?", { llm: false }, withModels({ utility: model, synthesis: model }));
    expect(model.requests).toEqual([]);
  });
});
