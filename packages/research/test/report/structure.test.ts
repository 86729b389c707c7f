import { loadTokenCounter } from "@x/providers";
import { expect, test } from "vitest";
import { renderHtml } from "../../src/answer/report/html";
import { writeReport } from "../../src/answer/report/write-report";
import { renderSpans } from "../../src/document/markdown";
import { renderTerminal } from "../../src/document/terminal";
import { evidenceOf, openProject, scriptedChecker, scriptedModel, shop } from "./project";

const answer = `It adds a fifth.

## From cart to total

1. The cart is summed (\`src/cart.py:6\`).
   - Each price counts once.
2. Tax is added (\`src/tax.py:6\`).

| Setting | Default |
| --- | --- |
| \`TAX_RATE\` | 0.2 \\| none (\`src/tax.py:1\`) |`;

const given = await evidenceOf(shop);
const report = await writeReport({ ...given, model: scriptedModel([answer]), utility: scriptedChecker() });

test("Markdown keeps headings, steps, nesting and tables, and appends nothing that the answer does not cite", () => {
  const byline = "Written by scripted. Each cited statement was checked against its lines.";
  expect(report.markdown).toContain(`## Overview\n\n${answer}\n\n---\n\n${byline}\n\n<!--`);
});

test("the page keeps them, with short labels", () => {
  const page = renderHtml(report);
  expect(page).toMatch(/<ol><li value="1">.*<ul><li>Each price counts once.<\/li><\/ul><\/li><li value="2">/);
  expect(page).toMatch(/<th>Default<\/th>.*<td>0.2 \| none \(<a [^>]*title="src\/tax.py:1">tax.py:1</);
});

test.each([
  [true, 80, "1. The cart is summed (cart.py:6).\n   • Each price"],
  [false, 80, "Setting   Default\n────────  ─────────────────────────\nTAX_RATE  0.2 | none (src/tax.py:1)"],
  [true, 20, "• TAX_RATE\n  Default: 0.2"],
])("a terminal keeps them (links open: %s, %i columns)", (opensLinks, columns, expected) => {
  const same = (text) => text;
  const wrap = (text) => text.match(new RegExp(`.{1,${columns}}`, "g")) ?? [""];
  const pen = { bold: same, dim: same, code: same, link: same, linkPlaces: same, opensLinks, wrap };
  expect(renderTerminal({ ...report, title: "" }, { ...pen, widthOf: ({ length }) => length })).toContain(expected);
});

test("a long answer's brief loses citations and side matter, but no step", async () => {
  const path = "apps/server/src/collaboration/extensions/billing/taxes.py";
  const words = "The rate of this region is then looked up, applied to the running total and rounded";
  const steps = Array.from({ length: 34 }, (_, at) => `${at + 1}. ${words} (\`${path}:${4 * at + 2}\`).`);
  const long = `It adds tax.\n\n## Aside\n\n${`${words}. `.repeat(60)}\n\n## Steps\n\n${steps.join("\n")}\n\n## Unknowns\n\n- Who pays.`;
  const checker = scriptedChecker();
  const model = scriptedModel((request) => (request.prompt.includes("Statement 1:") ? "" : long));
  const { run } = await openProject(
    { [path]: `def add_tax(total):\n${"    total += 1\n".repeat(136)}` },
    {
      config: { language_servers: { enabled: false } },
      model: async (role) => (role === "synthesis" ? model : checker),
    },
  );
  const { markdown } = (await run("research", { question: "How is tax added?", brief: true })).result;
  expect((await loadTokenCounter())(markdown)).toBeLessThan(2000);
  expect(markdown.match(/taxes.py:\d+/g)).toHaveLength(25);
  expect(markdown).toMatch(
    /Read 1 of 1 .* 9 more citations. 1 lesser point left out[\s\S]*\n34\. The rate.* rounded\.\n[\s\S]*Who pays/,
  );
});

test("bold text around a name keeps its spaces outside the marks", () => {
  const spans = [
    { type: "strong", text: "Keep " },
    { type: "code", text: "WORKERS" },
    { type: "strong", text: " at one" },
  ];
  expect(renderSpans(spans)).toBe("**Keep `WORKERS` at one**");
});
