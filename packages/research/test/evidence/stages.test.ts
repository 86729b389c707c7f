import { loadTokenCounter } from "@x/providers";
import { createTextScorer } from "@x/search/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { adaptiveDepth, tokenBudget } from "../../src/answer/evidence/budget";
import { excerptAsSent } from "../../src/answer/evidence/excerpt";
import { expandByCode } from "../../src/answer/evidence/expand";
import { nextSeeds } from "../../src/answer/evidence/explore";
import { parseQueries } from "../../src/answer/evidence/planner";
import { readQuestion } from "../../src/answer/evidence/question";
import { selectExcerpts } from "../../src/answer/evidence/select";
import { evidenceCapacity } from "../../src/answer/model/budget";
import { evidenceOf, shop } from "../report/project";

const questionOf = async (text, files = shop) => readQuestion((await evidenceOf(files)).snapshot.search, text);

const chunkAt = (path, startLine, endLine) => {
  const lines = Array.from({ length: endLine - startLine + 1 }, (_, at) => `line_${startLine + at} = "窯"`);
  return {
    id: `${path}:${startLine}`,
    path,
    startLine,
    endLine,
    language: "python",
    kind: "block",
    text: lines.join("\n"),
  };
};
const fileOf = (path, score, ranges) => ({
  path,
  score,
  chunks: ranges.map(([start, end], at) => ({ chunk: chunkAt(path, start, end), score: score - at })),
});

describe("reading a question", () => {
  test.each([
    ["how does session signing work?", "how does session signing ?"],
    ["how does the work queue work?", "how does the work queue ?"],
    ["where is the project root?", "where is the project root?"],
    ["how does the project add tax?", "how does the add tax?"],
    ["explain `show` and tell()", "`show` and tell()"],
    ["how does it work?", "how does it work?"],
  ])("drops the words that only frame %j", async (question, subject) => {
    const files = { "jobs.py": "work_queue = projectRoot = None\n" };
    expect((await questionOf(question, files)).text).toBe(subject);
  });

  test("puts the repository's spelling in place of one that it lacks", async () => {
    const { text } = await questionOf("how is the subttoal authenticated?", {
      ...shop,
      "auth.py": "def auth(): pass\n",
    });
    expect(text).toBe("how is the subtotal auth?");
  });

  test("expands into identifiers and clauses", async () => {
    const question = await questionOf("Why does cart_total sum item prices, when the standard tax rate is rounded?");
    expect(expandByCode(question).sort()).toEqual([
      "Why does cart_total sum item prices",
      "cart_total",
      "when the standard tax rate is rounded?",
    ]);
  });

  test("a described name beats a partly described one, abbreviations too", async () => {
    const { name } = createTextScorer((await questionOf("which function parses a binary expression?")).words);
    expect(name("BinExpr")).toBeGreaterThan(name("BinExprVisitorFactory"));
    expect(name("Statement")).toBe(0);
  });
});

describe("a utility model's reply", () => {
  test.each([
    "tax rate\ncart total",
    "Here are the searches:\n\n1. **tax rate**\n2) `cart total`",
    '```json\n["tax rate", "cart total"]\n```',
    "- tax rate\n- Tax rate?\n- how is tax added\n- cart total",
  ])("is read from %j", (reply) => {
    expect(parseQueries(reply, ["How is tax added?"])).toEqual(["tax rate", "cart total"]);
  });

  test("gives at most three searchable lines, whatever it holds", () => {
    const check = (lines) =>
      parseQueries(lines.join("\n"), []).every((query, at) => at < 3 && /^.*[\p{L}\p{N}].*$/u.test(query));
    fc.assert(fc.property(fc.array(fc.string({ unit: "binary" })), check), { seed: 1 });
  });
});

describe("the budget", () => {
  const model = { contextTokens: 1_000_000 };

  test("runs from 30,000 to 150,000 tokens with the size of the repository", () => {
    const budgets = [200, 100_000, 1e6, 1e7].map((lines) => tokenBudget({ lines, depth: adaptiveDepth(lines), model }));
    expect(budgets).toEqual([30_000, 67_082, 150_000, 150_000]);
  });

  test("grows with depth", () => {
    expect(tokenBudget({ lines: 200, depth: 4, model })).toBe(45_000);
  });

  test("never exceeds the model's context, even when configured", () => {
    const small = { contextTokens: 8192 };
    expect(tokenBudget({ lines: 1e6, depth: 3, model: small, configured: 90_000 })).toBe(evidenceCapacity(small));
  });
});

describe("selection", () => {
  test("keeps within the budget as sent, and names the files left out", async () => {
    const count = await loadTokenCounter();
    const ranked = ["a.py", "b.py", "c.py"].map((path, at) => fileOf(path, 9 - at, [[1, 40]]));
    const { excerpts, leftOut } = selectExcerpts(ranked, 800, count);
    expect(count(excerpts.map((excerpt) => excerptAsSent(excerpt)).join(""))).toBeLessThanOrEqual(800);
    expect([excerpts.map(({ path }) => path), leftOut]).toEqual([["a.py", "b.py"], ["c.py"]]);
  });

  test("sends no line twice", () => {
    const { excerpts } = selectExcerpts(
      [
        fileOf("a.py", 9, [
          [36, 75],
          [1, 40],
          [71, 90],
        ]),
      ],
      9000,
      () => 1,
    );
    expect(excerpts.map(({ text }) => text)).toEqual(
      [
        [36, 75],
        [1, 35],
        [76, 90],
      ].map(([a, b]) => chunkAt("", a, b).text),
    );
  });
});

test("exploration converges when the unexplored chunks score far below the best", () => {
  const ranked = [fileOf("a.py", 9, [[1, 9]]), fileOf("b.py", 8, [[1, 9]]), fileOf("c.py", 2, [[1, 9]])];
  const seeds = (...explored) => nextSeeds(ranked, new Set(explored)).map(({ chunk }) => chunk.path);
  expect([seeds(), seeds("a.py:1"), seeds("a.py:1", "b.py:1")]).toEqual([["a.py", "b.py"], ["b.py"], []]);
});
