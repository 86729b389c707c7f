import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writeReport } from "../../src/answer/report/write-report";
import { parseReply } from "../../src/answer/synthesis/parse-reply";
import { notationOf, renumber } from "../../src/answer/synthesis/statement";
import { evidenceOf, scriptedModel, shop } from "../report/project";

const unread = { "src/refund.py": "class Ledger:\n    def issue_refund(self):\n        pass\n" };
const given = await evidenceOf(shop, { unread, question: "How is tax added, and is there a VatTable?" });

const numbered = (text) =>
  text.replace(
    /<(\w+)>/g,
    (_, name) => given.evidence.excerpts.findIndex(({ text }) => text.includes(`def ${name}`)) + 1,
  );

/** What becomes of one statement that the model will not repair: its Markdown, or why it was removed. */
async function fateOf(statement, heading = "Flow") {
  const model = scriptedModel([numbered(`Tax is added [<add_tax>].\n\n## ${heading}\n${statement}`), "1. DROP"]);
  const { removed, markdown } = await writeReport({ ...given, model });
  return removed[0]?.reason ?? new RegExp(`## ${heading}.*\\n\\n([^]*?)\\n\\n(##|<!--)`).exec(markdown)?.[1];
}

test.each([
  ["`add_tax` [<add_tax>] rounds.", "`add_tax` (`src/tax.py:1-6`) rounds."],
  [
    "`cart_total` calls `add_tax` ([<cart_total>], [<add_tax>]).",
    "`cart_total` calls `add_tax` (`src/cart.py:1-7`, `src/tax.py:1-6`).",
  ],
  ["It reads argv[1] and `argv[1]` [<run_shop>].", "It reads argv[1] and `argv[1]` (`src/main.py:1-7`)."],
  ["It rounds[<add_tax>].", "It rounds (`src/tax.py:1-6`)."],
  ["The add_tax() function rounds.", "The `add_tax()` (`src/tax.py:1-6`) function rounds."],
  ["`add_tax` rounds.", "`add_tax` (`src/tax.py:1-6`) rounds."],
  ["See also `Ledger.issue_refund()` in refund.py.", "See also `Ledger.issue_refund()` in refund.py."],
  ["It runs on Node.js, e.g. JavaScript at 10:30.", "It runs on Node.js, e.g. JavaScript at 10:30."],
  ["See ![this](https://example.test/a.png) <img src=x>.", "See this \\<img src=x>."],
  [
    "```py\ndef add_tax(amount):\n    ...\n  return round(amount*(1+TAX_RATE), 2)\n```",
    `From \`src/tax.py:4-6\`:\n\n\`\`\`python\n${shop["src/tax.py"].split("\n").slice(3).join("\n")}\`\`\``,
  ],
])("keeps %j", async (statement, markdown) => {
  expect(await fateOf(statement)).toBe(markdown);
});

test.each([
  ["It rounds [99].", "cited a source that the model was not shown"],
  ["It rounds [0].", "cited a source that the model was not shown"],
  ["See `src/tax.py:4`.", "gave line numbers of its own"],
  ["See **src/tax.py**:\u200b4.", "gave line numbers of its own"],
  ["See lines 4-6 [<add_tax>].", "gave line numbers of its own"],
  ["See src/vat.py.", 'named "src/vat.py", which is not an indexed file'],
  ["`add_vat` rounds [<add_tax>].", 'named "add_vat", which was not found in the index'],
  ["It calls addVat first.", 'named "addVat", which was not found in the index'],
  ["`Ledger.add_tax` rounds.", 'named "Ledger.add_tax", which was not found in the index'],
  ["`cart_total` [<add_tax>] sums.", 'cited lines that do not hold "cart_total"'],
  ["[<add_tax>] `cart_total` sums.", 'cited lines that do not hold "cart_total"'],
  ["`cart_total` sums. [<add_tax>]", 'cited lines that do not hold "cart_total"'],
  ["`TAX_RATE` [<add_tax>][<run_shop>] is fixed.", 'cited lines that do not hold "TAX_RATE"'],
  ["It is in `src/main.py` [<add_tax>].", 'cited lines that do not hold "src/main.py"'],
  ["It sets `TAX_RATE = 0.5` [<add_tax>].", "quoted text that is not in the sources"],
  ['It says "adds tax at any rate" [<add_tax>].', "quoted text that is not in the sources"],
  ["```\nreturn amount * 2\n```", "quoted code that is not in the sources"],
  ["Read https://example.test/more.", "gave a web address that is not in the sources"],
])("removes %j", async (statement, reason) => {
  expect(await fateOf(statement)).toBe(reason);
});

test("only an unknown may name what the question asked for and the code lacks", async () => {
  expect(await fateOf("No `VatTable` is shown.", "Unknowns")).toBe("- No `VatTable` is shown.");
  expect(await fateOf("`VatTable` holds the rates.")).toMatch(/not found in the index/);
});

test("a real name is found however many others were looked up before it", async () => {
  const invented = Array.from({ length: 45 }, (_, at) => `- \`phantom_${at}\` helps.`);
  const model = scriptedModel([
    numbered(`Tax [<add_tax>].\n${invented.join("\n")}\n- \`issue_refund\` pays.`),
    "1. DROP",
  ]);
  const { removed, markdown } = await writeReport({ ...given, model });
  expect(removed).toHaveLength(45);
  expect(markdown).toContain("`issue_refund` pays.");
});

describe("reading a reply", () => {
  const read = (reply) => parseReply(reply, (name) => name === "argv");
  const outline = (reply) =>
    read(reply).map((statement) => `${statement.topic}/${statement.form}: ${notationOf(statement)}`);

  test("takes the headings, lists and wrappers that models write", () => {
    const reply =
      "```markdown\n# Title\nOne [1].\nTwo [1-3].\n\n**Key Components:**\n1. a\n   b\n### Sources\n[1] x\n## Unknowns\nNone.\n```";
    expect(outline(reply)).toEqual([
      "Overview/opens: One [1].",
      "Overview/continues: Two [1][2][3].",
      "Core components/item: a b",
    ]);
  });

  test.each([
    ["- ```py\n  x = 1\n  ```\n- next", ["Overview/quote: `x = 1`", "Overview/item: next"]],
    ["| a | b |\n|---|---|\n| `f` [1] | *sums* |", ["Overview/item: a: b", "Overview/item: `f` [1]: sums"]],
    ["**Flow**\n• one\n• two", ["Flow and usage/item: one", "Flow and usage/item: two"]],
    ["Vec<T>, __init__, 2*3*4 and a\\_b [1](#x)", ["Overview/opens: Vec<T>, __init__, 2*3*4 and a_b [1]"]],
  ])("reads %j", (reply, statements) => {
    expect(outline(reply)).toEqual(statements);
  });

  test("renumbering changes citations, and leaves subscripts", () => {
    const [statement] = read("Reads argv[1], `m[2]`, grid[1][2] and f()[1] once [1, 2], then argv[1].");
    expect(notationOf(renumber(statement, (local) => local + 10))).toBe(
      "Reads argv[1], `m[2]`, grid[1][2] and f()[1] once [11][12], then argv[1].",
    );
  });

  test("accepts any text", () => {
    const scraps = fc.constantFrom(
      "`",
      "```",
      "\n",
      "[",
      "]",
      "1",
      "**",
      "# ",
      "- ",
      ". A",
      "(",
      ")",
      " ",
      "|",
      "\r",
      "\0",
      "é",
    );
    const property = fc.property(fc.array(scraps, { maxLength: 60, size: "max" }), (parts) =>
      read(parts.join("")).every(({ pieces }) => pieces.length > 0),
    );
    fc.assert(property, { seed: 11, numRuns: 1000 });
  });
});
