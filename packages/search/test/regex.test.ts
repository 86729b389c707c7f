import fc from "fast-check";
import { RE2JS } from "re2js";
import { expect, test } from "vitest";
import { gramFilterOf } from "../src/regex/gram-filter";
import { compileLineMatcher } from "../src/regex/line-matcher";
import { indexOf, places } from "./support";

const files = { "b.py": "def bake():\n\n  bake(bake)\nBAKE", "a.py": "# café\nrebake = 1\n" };

test.each([
  ["bake", ["a.py:2", "b.py:1", "b.py:3"]],
  ["\\bbake\\b", ["b.py:1", "b.py:3"]],
  ["(?i)^bake$", ["b.py:4"]],
  ["^$", ["b.py:2"]],
  ["caf.$|def \\w+\\(", ["a.py:1", "b.py:1"]],
  [":\\s+bake", []],
])("%s gives one hit for each matching line", async (pattern, expected) => {
  expect(places(await (await indexOf(files)).regex(pattern))).toEqual(expected);
});

test("a page counts every match", async () => {
  const page = await (await indexOf({ "a.py": "return\n".repeat(5000) })).regex("return", { offset: 2, limit: 2 });
  expect(page).toMatchObject({ total: 5000, nextOffset: 4, hits: [{ startLine: 3 }, { startLine: 4 }] });
});

test("a very long line is cut around its match", async () => {
  const index = await indexOf({ "a.js": `${"a;".repeat(9000)}needle${"b;".repeat(9000)}` });
  for (const pattern of ["needle", "ne+dle"]) {
    expect((await index.regex(pattern)).hits[0].text).toMatch(/^…[a;]{100}needle[b;]{394}…$/);
  }
});

test("a pattern that would backtrack for ever ends", async () => {
  expect((await (await indexOf({ "a.py": `${"a".repeat(20_000)}!` })).regex("^(a+)+$")).total).toBe(0);
});

test.each([
  ["", "empty"],
  ["bake(", "missing closing )"],
  ["(a)\\1", "back-references"],
  ["a".repeat(5000), "characters"],
  ["\\w{1000}".repeat(20), "instructions"],
])("pattern %# is refused", async (pattern, reason) => {
  const refusal = { code: "invalid_input", message: expect.stringContaining(reason) };
  await expect((await indexOf(files)).regex(pattern)).rejects.toMatchObject(refusal);
});

test("the filter rules out a text without the literal", async () => {
  const matcher = await compileLineMatcher("(?i)def (temperature|humidity)_\\w+");
  expect(matcher.mayMatch(gramFilterOf(Buffer.from("def Humidity_now(): pass")))).toBe(true);
  expect((await compileLineMatcher("\\bdef\\b")).mayMatch(gramFilterOf(Buffer.from("undefined")))).toBe(false);
  expect(matcher.mayMatch(gramFilterOf(Buffer.from("def pressure_now(): pass")))).toBe(false);
});

test("prefilters never lose a line", async () => {
  const syntax =
    String.raw`task task mask k s _ . | | ( ( ) ) (?: (?i) (?i: (?-i) (?P<n> * + ? *? {0} {2} {0,1} {1,} {,2} {01} { } ^ $
    [ ] [k] [^k] []|(] [[:alpha:]] [\]] \b \b \w \. \( \| \\ \x6b \x{6b} \153 \pL \p{Ll} \Q \E é -`.split(/\s+/);
  const words = [
    "task",
    "tas",
    "mask",
    "TASK",
    "taſK",
    "k",
    "s",
    "_",
    ".",
    "(",
    "|",
    "]",
    "{",
    "{01}",
    "\\",
    "é",
    "-",
    "\n",
  ];
  const joined = (pieces, maxLength) =>
    fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength }).map((each) => each.join(""));
  const property = fc.asyncProperty(
    joined(syntax, 6),
    fc.array(joined(words, 6), { minLength: 8 }),
    async (pattern, texts) => {
      const matcher = await compileLineMatcher(pattern).catch(() => undefined);
      if (!matcher) {
        expect(() => RE2JS.compile(pattern)).toThrow();
        return;
      }
      const reference = RE2JS.compile(pattern);
      for (const text of texts) {
        const lines = matcher.mayMatch(gramFilterOf(Buffer.from(text))) ? [...matcher.lines(text)] : [];
        const expected = text
          .replace(/\n$/, "")
          .split("\n")
          .filter((line) => reference.test(line));
        expect(lines.map(([start, end]) => text.slice(start, end))).toEqual(expected);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 5000 });
});

test("files are listed by a whole word, which their names alone do not hold", async () => {
  const index = await indexOf({ "a.py": "bake_bread()", "b.py": "bake(bread)", "bake_bread.py": "pass" });
  expect(await index.filesWith(["bake_bread"])).toEqual(["a.py"]);
  expect(await index.filesWith(["=="])).toHaveLength(3);
});
