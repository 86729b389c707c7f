import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openPins } from "../../src/citations/pin";
import { checkDocument } from "../../src/memory/check-document";
import { openProject, shop } from "../report/project";

const note = readFileSync(join(import.meta.dirname, "fixtures/format-1/rounding-happens-once-dfb40b4b.md"), "utf8");

const scrap = fc.oneof(
  fc.constantFrom("\n", "`", "```\n", "> ", "- ", "---\n", "-->", "<!--", "<<<<<<< ", "%", "(", "[", "\\", "../", "\0"),
  fc.constantFrom("src/tax.py", ":0", ":9-2", "#L4", "9".repeat(30), "0", "+", "@0/0", "@9/2", ",", "=", " ", "-"),
  fc.string({ unit: "binary", maxLength: 3 }),
);

/** A real note after a few edits, each of which replaces a short stretch with a scrap. */
const damagedNote = fc
  .array(fc.tuple(fc.nat(note.length), fc.nat(4), scrap), { minLength: 1, maxLength: 4 })
  .map((edits) => edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), note));

test("any damaged document is checked, or refused with a next step", async () => {
  const { read } = await openProject(shop);
  await read((_, snapshot) => {
    const options = { pins: openPins(snapshot), paths: new Set(Object.keys(shop)), folder: "" };
    const property = fc.asyncProperty(damagedNote, (markdown) =>
      checkDocument(markdown, options).then(
        ({ citations }) => void expect(JSON.stringify(citations)).not.toMatch(/:null|NaN|undefined/),
        (error) =>
          void expect(error).toMatchObject({
            code: "invalid_input",
            message: expect.stringMatching(/\. (Restore|Upgrade)/),
          }),
      ),
    );
    return fc.assert(property, { seed: 14, numRuns: 400 });
  });
});

test("any damaged note is listed, or named with its fault, and hides no other", async () => {
  const notes = fc.sample(damagedNote, { seed: 13, numRuns: 200 });
  const files = Object.fromEntries(notes.map((text, index) => [`.cairn-memory/${index}.md`, text]));
  const { result, notices } = await (await openProject({ ...shop, ...files })).run("memoryList");
  expect(result.total + notices.length).toBe(notes.length);
  for (const notice of notices) expect(notice).toMatch(/\d\.md: .*(damaged|merge conflict|newer Cairn|not text)/);
});

test.each([
  ["lists", "- ".repeat(3000)],
  ["emphasis", `${"*".repeat(24_000)}a${"*".repeat(24_000)}`],
])("absurdly nested %s are refused clearly", async (_, text) => {
  const { run } = await openProject({ "a.md": `${text} a.md:1` });
  await expect(run("verify", { files: ["a.md"] })).rejects.toThrow(/Cannot verify a\.md\. .*Flatten/);
});
