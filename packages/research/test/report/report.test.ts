import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { writeReport } from "../../src/answer/report/write-report";
import { withoutPins } from "../../src/citations/pin-comment";
import { renderBlocks } from "../../src/document/markdown";
import { evidenceOf, scriptedModel, shop } from "./project";

test("the evidence report quotes components, shows edges, and says that no model wrote it", async () => {
  const { "src/main.py": main, ...files } = shop;
  const link = {
    kind: "calls",
    from: { name: "cart_total", path: "src/cart.py", line: 7 },
    to: { name: "add_tax", path: "src/tax.py", line: 4 },
  };
  const { evidence, snapshot } = await evidenceOf(files, { unread: { "src/main.py": main }, links: [link] });
  const report = await writeReport({ evidence: { ...evidence, unknowns: ["Nothing sets `TAX_RATE`."] }, snapshot });
  expect(report.sources[0]).toEqual({ path: "src/cart.py", startLine: 1, endLine: 7 });
  expect(withoutPins(report.markdown)).toMatchInlineSnapshot(`
    "# How is tax added?

    No model wrote this report. Read 3 of 4 matching files.

    ## Core components

    ### \`cart_total\` (\`src/cart.py:1-7\`)

    Sums the prices and adds tax.

    \`\`\`python
    from .tax import add_tax


    def cart_total(items):
        """Sums the prices and adds tax."""
        subtotal = sum(item.price for item in items)
        return add_tax(subtotal)
    \`\`\`

    ### \`add_tax\` (\`src/tax.py:1-6\`)

    Adds tax at the standard rate.

    \`\`\`python
    TAX_RATE = 0.2


    def add_tax(amount):
        """Adds tax at the standard rate."""
        return round(amount * (1 + TAX_RATE), 2)
    \`\`\`

    ## How they connect

    - \`cart_total\` calls \`add_tax\` (\`src/cart.py:7\`)

    ## Key files

    - \`src/cart.py\`: \`cart_total\`
    - \`src/tax.py\`: \`add_tax\`

    ## Tests

    - \`test_rounding\` (\`tests/test_tax.py:1-5\`)

    ## Unknowns

    - Nothing sets \`TAX_RATE\`.
    "
  `);
});

test("of a long function it quotes the lines about the question, under its signature", async () => {
  const filler = (word) => Array.from({ length: 20 }, (_, at) => `    ${word}_${at} = ${at}\n`).join("");
  const text = `def checkout(cart):\n    """Talks of coupons, coupons and coupons."""\n${filler("before")}\n    cart.apply(coupon)\n${filler("after")}`;
  const { markdown } = await writeReport(await evidenceOf({ "a.py": text }, { question: "How are coupons applied?" }));
  expect(markdown).toMatch(/`def checkout\(cart\):?`[\s\S]*```python\ncart.apply\(coupon\)\n(after.*\n){8}```/);
});

test("with no evidence it says so, and calls no model", async () => {
  const model = scriptedModel([]);
  const report = await writeReport({
    ...(await evidenceOf({}, { unread: shop, question: "Where is Kafka used?" })),
    model,
  });
  expect(report.markdown).toMatch(/nothing relevant found/i);
  expect([report.sources, report.citations, model.requests]).toEqual([[], [], []]);
});

test("no text becomes markup or reaches a terminal as a control sequence", () => {
  const scraps = [
    "`",
    "```",
    "\n",
    "<b>",
    "<",
    "!--",
    "[a]",
    "(b)",
    "[",
    "]",
    ":",
    "*",
    "_",
    "# ",
    "- ",
    "1. ",
    "~~",
    "\\",
    "\x1b",
    " ",
    "a",
    "---",
  ];
  const text = fc.array(fc.constantFrom(...scraps), { minLength: 1, maxLength: 8 }).map((parts) => parts.join(""));
  const spans = fc.array(fc.record({ type: fc.constantFrom("text", "code"), text }), { maxLength: 4 });
  const property = fc.property(spans, text, (spans, code) => {
    const markdown = renderBlocks([
      { type: "paragraph", spans },
      { type: "snippet", language: code, text: code },
    ]);
    const tags = marked.parse(markdown).match(/(?<=<)[^/\s>]+/g);
    expect(tags.filter((tag) => !["p", "pre", "code"].includes(tag))).toEqual([]);
    expect(markdown).not.toContain("\x1b");
  });
  fc.assert(property, { seed: 9, numRuns: 2000 });
});
