import { buildGraph } from "@x/graph";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writeReport } from "../../src/answer/report/write-report";
import { parseReply } from "../../src/answer/synthesis/parse-reply";
import { notationOf } from "../../src/answer/synthesis/statement";
import { evidenceOf, scriptedChecker, scriptedModel, shop } from "../report/project";

const unread = { "src/refund.py": "class Ledger:\n    def issue_refund(self):\n        pass\n" };
const given = await evidenceOf(shop, { unread, question: "How is tax added, and is there a VatTable?" });
const opening = "Tax is added (`tax.py:4-6`).";

const reportOn = (markdown, utility, shown = given.evidence.excerpts) =>
  writeReport({ ...given, model: scriptedModel([]), utility, answer: { markdown, shown } });

/** What the checks of code alone make of one statement: its Markdown, or why it was removed. */
async function fateOf(statement, { heading = "Flow", utility = scriptedModel(() => ""), shown } = {}) {
  const { removed, markdown } = await reportOn(`${opening}\n\n## ${heading}\n${statement}`, utility, shown);
  return removed[0]?.reason ?? new RegExp(`## ${heading}.*\\n\\n([^]*?)\\n\\n(##|---)`).exec(markdown)?.[1];
}

describe("the checks of code", () => {
  test.each([
    ["`add_tax` rounds (`tax.py:6`).", "`add_tax` rounds (`src/tax.py:6`)."],
    ["It rounds (src/tax.py:4-99, ghost.py:1).", "It rounds (`src/tax.py:4-6`)."],
    ["It rounds (`tax.py:1, 4-6`).", "It rounds (`src/tax.py:1`, `src/tax.py:4-6`)."],
    ["It rounds (`tax.py:1`, `:4-6`).", "It rounds (`src/tax.py:1`, `src/tax.py:4-6`)."],
    ["`addTax` rounds (`tax.py#L4-L6`).", "`addTax` rounds (`src/tax.py:4-6`)."],
    ["`sys` is read (`main.py:2`).", "`sys` is read (`src/main.py:1-2`)."],
    [
      "`run_shop` (`main.py:5`) uses `TAX_RATE` (`tax.py:1`).",
      "`run_shop` (`src/main.py:5`) uses `TAX_RATE` (`src/tax.py:1`).",
    ],
    ["It reads `argv[1]` (`main.py:7`).", "It reads `argv[1]` (`src/main.py:7`)."],
    ["See also `Ledger.issue_refund()` in refund.py.", "See also `Ledger.issue_refund()` in refund.py."],
    ["It runs on Node.js, e.g. postgres:15 at 10:30.", "It runs on Node.js, e.g. postgres:15 at 10:30."],
    ["See ![this](https://example.test/a.png) <img src=x>.", "See this \\<img src=x>."],
    [
      "```py\ndef add_tax(amount):\n    ...\n  return round(amount*(1+TAX_RATE), 2)\n```",
      `From \`src/tax.py:4-6\`:\n\n\`\`\`python\n${shop["src/tax.py"].split("\n").slice(3).join("\n")}\`\`\``,
    ],
    [
      "The rate is fixed (`tax.py:1`):\n```\nTAX_RATE = 0.2\n```",
      "The rate is fixed (`src/tax.py:1`):\n\n```python\nTAX_RATE = 0.2\n```",
    ],
    [
      "1. Set the rate (`tax.py:1`):\n   ```\n   TAX_RATE = 0.2\n   ```\n   Keep it low.\n2. Run it.",
      "1. Set the rate (`src/tax.py:1`):\n\n```python\nTAX_RATE = 0.2\n```\n\nKeep it low.\n\n2. Run it.",
    ],
    ["- **`add_tax` rounds.** Always.", "- **`add_tax` rounds.** Always."],
    ["- **Edit `add_tax`**, and stop.", "- **Edit `add_tax`**, and stop."],
    ["- **`add_tax`.** It rounds.", "- **`add_tax`.** It rounds."],
    ["It rounds (`tax.py:40`).", "cited lines that the model was not shown"],
    ["It pays (`src/refund.py:2`).", "cited lines that the model was not shown"],
    ["See **src/tax.py**:\u200b4.", "gave line numbers outside a citation"],
    ["See lines 4-6 (`tax.py:4`).", "gave line numbers outside a citation"],
    ["See src/vat.py.", 'named "src/vat.py", which is not an indexed file'],
    ["`add_vat` rounds (`tax.py:4`).", 'named "add_vat", which was not found in the index'],
    ["It calls addVat first.", 'named "addVat", which was not found in the index'],
    ["`Ledger.add_tax` rounds.", 'named "Ledger.add_tax", which was not found in the index'],
    ["`cart_total` sums. (`tax.py:4-6`)", 'cited lines that do not hold "cart_total"'],
    ["`run_shop` (`tax.py:1`) uses `TAX_RATE` (`main.py:5`).", 'cited lines that do not hold "run_shop"'],
    ["It sets `TAX_RATE = 0.5` (`tax.py:1`).", 'quoted "TAX_RATE 0.5", which is not in the lines read'],
    ["```\nreturn amount * 2\n```", "quoted code that is not in the lines read"],
    ["Read https://example.test/more.", "gave a web address that is not in the lines read"],
  ])("make of %j: %s", async (statement, fate) => {
    expect(await fateOf(statement)).toBe(fate);
  });

  test("cut a citation around the lines that were not shown", async () => {
    const shown = [
      { path: "src/tax.py", startLine: 1, endLine: 1 },
      { path: "src/tax.py", startLine: 4, endLine: 4 },
      { path: "src/tax.py", startLine: 6, endLine: 6 },
    ];
    expect(await fateOf("It rounds (`tax.py:1-6`).", { shown })).toBe("It rounds (`src/tax.py:1-4`, `src/tax.py:6`).");
  });

  test("let an unknown name what the question asked for and the code lacks", async () => {
    expect(await fateOf("No `VatTable` is shown.", { heading: "Unknowns" })).toBe("- No `VatTable` is shown.");
    expect(await fateOf("`VatTable` holds the rates.")).toMatch(/not found in the index/);
  });

  test("find a real name however many others were looked up before it", async () => {
    const invented = Array.from({ length: 45 }, (_, at) => `- \`phantom_${at}\` helps.`);
    const answer = `${opening}\n${invented.join("\n")}\n- \`issue_refund\` pays.`;
    const { removed, markdown } = await reportOn(answer, scriptedChecker());
    expect(removed).toHaveLength(45);
    expect(markdown).toContain("`issue_refund` pays.");
  });

  test("cite definitions for a model that cites nothing", async () => {
    expect((await reportOn("`add_tax` rounds.", scriptedChecker())).markdown).toContain(
      "`add_tax` (`src/tax.py:4-6`) rounds.",
    );
  });
});

describe("the check of meaning", () => {
  const steps = "1. `run_shop` prints (`main.py:7`).\n2. It retries (`cart.py:7`).\n3. It rounds up (`tax.py:6`).";

  test("corrects and removes in one call, marks the hole, and says what it did", async () => {
    const checker = scriptedChecker((statement) =>
      statement.includes("retries") ? "DROP" : statement.includes("up") ? "FIX It rounds (`tax.py:6`)." : "OK",
    );
    const { markdown, byline, removed } = await reportOn(`It adds tax.\n\n${steps}`, checker);
    expect(checker.requests).toHaveLength(1);
    expect(markdown).toContain(
      "1. `run_shop` prints (`src/main.py:7`).\n2. (This step was removed: the checks could not confirm it.)\n3. It rounds (`src/tax.py:6`).",
    );
    expect(removed).toEqual([{ text: "It retries (`cart.py:7`).", reason: "was not supported by the code" }]);
    expect(byline).toContain(
      "checker checked 2 statements against the cited lines, and 1 with no citation for contradictions only. Statements: 1 corrected, 1 removed.",
    );
  });

  test("looks closer at a narrow citation, once, and removes what is still unsupported", async () => {
    const checker = scriptedChecker((statement, lines) =>
      statement.includes("fifth") && lines.includes("0.2") ? "OK" : "MORE",
    );
    const { markdown, removed } = await reportOn("It adds a fifth (`tax.py:6`). It is cached (`cart.py:7`).", checker);
    expect(checker.requests).toHaveLength(2);
    expect(markdown).toContain("It adds a fifth (`src/tax.py:6`).\n");
    expect(removed).toHaveLength(1);
  });

  test("is shown the value of a constant that the cited lines name, however far away it is", async () => {
    const files = {
      "limits.py": "RECENT_DAYS = 30\n",
      "links.py": "def is_recent(age):\n    return age < RECENT_DAYS\n",
    };
    const far = await evidenceOf(files);
    const utility = scriptedChecker((_, lines) => (lines.includes("= 30") ? "OK" : "MORE"));
    const answer = { markdown: "A link is recent for 30 days (`links.py:1-2`).", shown: far.evidence.excerpts };
    const { checks } = await writeReport({ ...far, model: scriptedModel([]), utility, answer });
    expect(checks).toMatchObject({ supported: 1 });
  });

  test("is shown the lines that give a detail, though the statement cites others", async () => {
    const filler = Array.from({ length: 60 }, (_, at) => `option_${at} = read("option")`).join("\n");
    const far = await evidenceOf({
      "settings.py": `${filler}\nsettings.add("download_timeout", default=45)\n${filler}\n`,
      "icons.py": "def fetch(url):\n    return get(url, seconds=limit())\n",
    });
    const utility = scriptedChecker((_, lines) => (lines.includes("default=45") ? "OK" : "MORE"));
    const shown = ["settings.py", "icons.py"].map((path) => ({ path, startLine: 1, endLine: 200 }));
    const answer = { markdown: "A download has a timeout of 45 seconds (`icons.py:1-2`).", shown };
    const { checks } = await writeReport({ ...far, model: scriptedModel([]), utility, answer });
    expect(checks).toMatchObject({ supported: 1 });
    expect(utility.requests[1].prompt).not.toContain("option_20 ");
  });

  test("decides on a new name in quotation marks, which code alone would remove", async () => {
    const proposal = 'Copy `add_tax` as "add_vat" (`tax.py:4-6`).';
    const utility = scriptedChecker();
    expect(await fateOf(proposal, { utility })).toBe('Copy `add_tax` as "add_vat" (`src/tax.py:4-6`).');
    expect(utility.requests[0].prompt).toContain("can only be a proposal or an example");
    expect(await fateOf(proposal)).toMatch(/"add_vat", which was not found/);
  });

  test("leaves a code block under the copy of its lines that was just cited", async () => {
    const twice = await evidenceOf({ "out.py": "def html():\n    tree = load()\n\ndef pdf():\n    tree = load()\n" });
    const markdown = "Keep this line of `pdf` (`out.py:4-5`):\n```\ntree = load()\n```";
    const answer = { markdown, shown: twice.evidence.excerpts };
    const { sections } = await writeReport({ ...twice, model: scriptedModel([]), utility: scriptedChecker(), answer });
    expect(sections[0].blocks.slice(1)).toMatchObject([{ type: "snippet", startLine: 5 }]);
  });

  test("keeps its last correction, though that quotes a message that the code puts together", async () => {
    const replies = ["1. OK\n2. MORE", '1. FIX It prints "the total is …" (`main.py:7`).'];
    const fate = await fateOf("It prints a total (`main.py:7`).", { utility: scriptedModel(replies) });
    expect(fate).toBe('It prints "the total is …" (`src/main.py:7`).');
  });

  test("has no doubt of a route that the application serves, or of a bare scheme", async () => {
    const graph = await buildGraph([
      {
        path: "web.py",
        text: 'from flask import Flask\napp = Flask("shop")\n@app.post("/carts/<id>")\ndef pay(id): pass\n',
      },
    ]);
    const markdown = `${opening}\n\n- Send \`POST /carts/:id\`.\n- Send \`POST /baskets/:id\`.`;
    const answer = { markdown, shown: given.evidence.excerpts };
    const snapshot = { ...given.snapshot, graph };
    const { removed } = await writeReport({ ...given, snapshot, model: scriptedModel(() => ""), answer });
    expect(removed.map(({ text }) => text)).toEqual(["Send `POST /baskets/:id`."]);
    expect(await fateOf("It needs `https://` in front.", { utility: scriptedChecker() })).toContain("in front");
  });

  test("can settle a doubt, but cannot pass an invented name, even in a correction", async () => {
    const sure = { utility: scriptedChecker() };
    expect(await fateOf("`SHOP_TAX_RATE` sets it (`tax.py:1`).", sure)).toContain("sets it");
    expect(await fateOf("`add_vat` rounds (`tax.py:6`).", sure)).toMatch(/not found in the index/);
    const utility = scriptedChecker((statement) => (statement.includes("floors") ? "FIX `add_vat` rounds." : "OK"));
    expect(await fateOf("It floors (`tax.py:6`).", { utility })).toBe("was not supported by the code");
  });

  describe("of a list under a cited sentence", () => {
    const list = "`add_tax` does three things (`tax.py:4-6`):\n\n- It multiplies.\n- It retries.\n- It rounds.";

    test("judges each item by that sentence's lines", async () => {
      const checker = scriptedChecker((statement, lines) =>
        statement.includes("retries") || !lines.includes("tax.py") ? "DROP" : "OK",
      );
      const { markdown, checks } = await reportOn(`${opening}\n\n${list}`, checker);
      expect(markdown).toContain("(`src/tax.py:4-6`):\n\n- It multiplies.\n- It rounds.\n");
      expect(checks).toMatchObject({ supported: 4, uncited: 0 });
    });

    test("gives the items its citations if the sentence is removed", async () => {
      const checker = scriptedChecker((statement) => (statement.includes("three") ? "DROP" : "OK"));
      const { markdown } = await reportOn(`${opening}\n\n${list}`, checker);
      expect(markdown).toMatch(/- It multiplies\.? \(`src\/tax.py:4-6`\)/);
    });

    test("lends no citation when the sentence does not lead into the list", async () => {
      const { checks } = await reportOn(`${opening}\n\n- It multiplies.`, scriptedChecker());
      expect(checks).toMatchObject({ supported: 1, uncited: 1 });
    });
  });

  test("admits that it failed, in the byline and not among the unknowns", async () => {
    const report = await reportOn(steps, scriptedModel([new Error("Overloaded")]));
    expect(report.byline).toContain("index. The meaning of 3 statements was not checked.");
    expect([report.unknowns, report.diagnostics]).toEqual([[], [expect.stringContaining("Overloaded")]]);
  });
});

describe("reading a reply", () => {
  const read = (reply) => parseReply(reply, (path) => path === "Makefile");
  const outline = (reply) => read(reply).map((statement) => `${statement.form}: ${notationOf(statement)}`);

  test.each([
    [
      "```markdown\n# Title\nOne (a.py:1).\nTwo (Makefile:2).\n\n**Parts:**\n1. a\n   b\n\n**Sources**\n- x\n\nUnknowns\nNone.\n```",
      ["opens: One (`a.py:1`).", "continues: Two (`Makefile:2`).", "title: **Parts:**", "item: a b"],
    ],
    ["- ```py\n  x = 1\n  ```\n- next", ["quote: `x = 1`", "item: next"]],
    ["## A\n### B\n• one\n## Unknowns\n- Why.", ["title: A", "heading: B", "item: one", "unknown: Why."]],
    [
      'It says "Failed. See the log" (a.py:1). Then “Stop! Go `home`. Now” shows. Done.',
      [
        'opens: It says "Failed. See the log" (`a.py:1`).',
        "continues: Then “Stop! Go `home`. Now” shows.",
        "continues: Done.",
      ],
    ],
    ["Vec<T>, __init__, 2*3*4 and a\\_b", ["opens: Vec<T>, __init__, 2*3*4 and a_b"]],
    ["It is (`app/(shop)/[id].tsx:3-4`).", ["opens: It is (`app/(shop)/[id].tsx:3-4`)."]],
  ])("reads %j", (reply, statements) => {
    expect(outline(reply)).toEqual(statements);
  });

  test("accepts any text", () => {
    const scraps = fc.constantFrom(..."` ``` \n [ ] 1 ** a.py: ( ) | \r \0 é".split(" "), "# ", "- ", ". A", " ");
    const property = fc.property(fc.array(scraps, { maxLength: 60, size: "max" }), (parts) =>
      read(parts.join("")).every(({ pieces }) => pieces.length > 0),
    );
    fc.assert(property, { seed: 11, numRuns: 1000 });
  });
});
