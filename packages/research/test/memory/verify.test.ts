import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { writeReport } from "../../src/answer/report/write-report";
import { parsePins, withoutPins, withPins } from "../../src/citations/pin-comment";
import { placesIn, replacePlaces } from "../../src/citations/places";
import { checkDocument } from "../../src/memory/check-document";
import { evidenceOf, openProject, shop } from "../report/project";

const tax = shop["src/tax.py"];

async function withDocument(markdown) {
  const project = await openProject({ ...shop, "docs/a.md": markdown });
  return { ...project, verify: (flags = {}) => project.run("verify", { files: ["docs/a.md"], ...flags }) };
}

test("a saved report passes, notes a move, and fails on a change", async () => {
  const { markdown } = await writeReport(await evidenceOf({ "src/tax.py": tax }));
  const { verify, write } = await withDocument(markdown);
  expect((await verify()).render()).toBe("docs/a.md: 1 citation, 1 current.");

  write("src/tax.py", `\n${tax}`);
  expect((await verify()).render()).toContain("docs/a.md:7: src/tax.py:1-6: moved to src/tax.py:2-7");
  expect([(await verify()).failed, (await verify({ strict: true })).failed]).toEqual([false, true]);
  await verify({ fix: true });
  expect((await verify({ strict: true })).failed).toBe(false);

  write("src/tax.py", tax.replace("0.2", "0.3"));
  expect((await verify({ fix: true })).failed).toBe(true);
  expect((await verify()).render()).toContain("src/tax.py:2-7: the cited text has changed");
});

test("a plain doc gets the checks that need no hash", async () => {
  const lines = [
    "`add_tax` (`src/tax.py:4-6`), tax.py:1 and [total](../src/cart.py#L4-L7).",
    "Not citations: localhost:3000, 12:30, https://example.test/a.py:9.",
    "```\nsrc/gone.py:1\n```",
    "`cart_total` at src/tax.py:4, src/tax.py:70 and `src/gone.py:1`.",
  ];
  const { render, failed } = await (await withDocument(lines.join("\n"))).verify();
  expect(failed).toBe(true);
  expect(render().split("\n")).toEqual([
    "docs/a.md:6: src/tax.py:4: those lines do not hold cart_total",
    "docs/a.md:6: src/tax.py:70: the file has 6 lines",
    "docs/a.md:6: src/gone.py:1: no indexed file has that path",
    "docs/a.md: 6 citations, 2 changed, 1 missing, 3 plausible but with no hash.",
  ]);
});

test.each([
  [
    "a fence that opens on a list item",
    "- ```\n  a.py:1\n  ```\n\nsrc/gone.py:1\n\n```\nb.py:1\n```",
    ["5: src/gone.py"],
  ],
  ["code in a quotation", "> ```\n> src/gone.py:1\n> ```", []],
  ["indented code", "Run:\n\n    cat src/gone.py:1", []],
  ["a path with spaces or brackets", "`my app/a.py:1`, `app/(x)/a.py:1`", ["1: my app/a.py", "1: app/(x)/a.py"]],
  ["a path with no extension", "`Makefile:3`, `src/deploy:3`", ["1: Makefile", "1: src/deploy"]],
  [
    "code spans that are not paths",
    "`localhost:80`, `library/node:20`, `pytest src/tax.py:4`, `http://a.io/b.py:1`",
    [],
  ],
])("verify reads %s as a Markdown parser does", async (_, markdown, missing) => {
  const options = { pins: {}, paths: new Set(Object.keys(shop)), folder: "" };
  const { citations } = await checkDocument(markdown, options);
  expect(citations.map(({ line, path, state }) => `${line}: ${path} ${state}`)).toEqual(
    missing.map((place) => `${place} missing`),
  );
});

test("rewriting a place keeps its column, and absurd nesting is refused", () => {
  expect(replacePlaces("`a.py:3:14`", (place) => ({ ...place, startLine: 4, endLine: 4 }))).toBe("`a.py:4:14`");
  expect(() => placesIn(`${"> ".repeat(5000)}a.py:1`)).toThrow("more than 100 deep");
});

test("fix gives a plain doc hashes, and keeps its line ends and its links' form", async () => {
  const { verify, write, remove, root } = await withDocument("See [tax](../src/tax.py#L4-L6).\r\n");
  await verify({ fix: true });
  remove("src/tax.py");
  write("lib/vat.py", `\n${tax}`);
  await verify({ fix: true });
  expect(readFileSync(join(root, "docs/a.md"), "utf8")).toMatch(
    /^See \[tax]\(..\/lib\/vat.py#L5-L7\).\r\n\r\n<!-- cairn-citations 1\r\n/,
  );
  expect((await verify()).render()).toBe("docs/a.md: 1 citation, 1 current.");
});

test("a missing file, a folder and a newer format are each a clear error", async () => {
  const { run, verify } = await withDocument("<!-- cairn-citations 2\n-->\n");
  await expect(run("verify", { files: ["none.md"] })).rejects.toThrow("There is no file none.md");
  await expect(run("verify", { files: ["docs"] })).rejects.toThrow("not a regular file");
  await expect(verify()).rejects.toThrow("newer Cairn");
});

test("hashes inside a code block are an example, and are left alone", () => {
  const markdown = "```\n<!-- cairn-citations 9\n-->\n```\n";
  expect([parsePins(markdown), withoutPins(markdown)]).toEqual([[], markdown]);
});

test("any pin survives its comment", () => {
  const name = fc.string({ unit: fc.constantFrom(..."a /%,+=é\n<!->"), minLength: 2 });
  const anchor = fc.record({ word: fc.constantFrom("aa", "größe"), offset: fc.nat(99) });
  const fields = {
    path: name,
    startLine: fc.nat(999),
    endLine: fc.nat(999),
    hash: fc.constant("0123456789ab"),
    symbol: name,
    anchor,
  };
  const pin = fc.record(fields, { requiredKeys: ["path", "startLine", "endLine", "hash"] });
  const property = fc.property(pin, (pin) => {
    const markdown = withPins("Text\n", [pin]);
    expect([parsePins(markdown), withoutPins(markdown)]).toEqual([[pin], "Text\n"]);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

test("places never overlap, so rewriting them keeps the rest of any text", () => {
  const scraps = fc.constantFrom("`", "```", "\n", "a.py", ":", "#L", "3", "-", " ", "(", "/");
  const property = fc.property(fc.array(scraps, { maxLength: 40, size: "max" }), (parts) => {
    const text = parts.join("");
    const places = placesIn(text);
    expect(places.every(({ from }, at) => from >= (places[at - 1]?.to ?? 0))).toBe(true);
    expect(replacePlaces(text, (place) => place).replace(/[\dL-]/g, "")).toBe(text.replace(/[\dL-]/g, ""));
  });
  fc.assert(property, { seed: 8, numRuns: 2000 });
});

test("a back-ticked path that is gone fails, but not an ignored file, a pattern or another project's file", async () => {
  const { verify, write } = await withDocument(
    "`src/tax.py`, `../src/cart.py`, `src/built.js`, `src/*.py`, `lib/theirs.py`, `setup.py`\n\n`src/gone.py`, `../src/old.py`\n",
  );
  write(".gitignore", "built.js\n");
  write("src/built.js", "");
  const { failed, result, render } = await verify();
  expect(result.documents[0].missingPaths.map(({ path }) => path)).toEqual(["src/gone.py", "../src/old.py"]);
  expect([failed, render().split("\n")[0]]).toEqual([true, "docs/a.md:3: src/gone.py: there is no such file"]);
});
