import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createEmbedder } from "../src";
import { isolate, scratch } from "./support";

const { CAIRN_TEST_PYTHON: python = "", CAIRN_TEST_STATIC_MODEL: trained } = process.env;
const script = fileURLToPath(new URL("reference.py", import.meta.url));

const ordinary = ["", "readFile(café)", "Reading 温度の file_s", "read ".repeat(900), readFileSync(script, "utf8")];
const fragments = ["read", "FILE", "ing", " ", "\n", "[PAD]", "[pad]", "[UNK]", "ΟΔΟΣ", "x".repeat(60)];
const awkward = fc.string({ unit: fc.constantFrom(...fragments, ...'éİ—温😀\u200b\u00a0\u0085\0\v\ufeff_."\\{≠') });
const texts = [...ordinary, "😀 a ".repeat(600), ...fc.sample(awkward, { seed: 1, numRuns: 400 })];

test("vectors equal those of Python's model2vec", async ({ skip }) => {
  skip(!python, "CAIRN_TEST_PYTHON does not name a Python that has model2vec");
  isolate();
  const output = execFileSync(python, [script, scratch(), ...(trained ? [trained] : [])], {
    input: JSON.stringify(texts),
    maxBuffer: 1 << 28,
  });
  const results: Record<string, { folder: string; vectors: number[][] }> = JSON.parse(output.toString());
  expect(Object.keys(results).length).toBeGreaterThanOrEqual(6);
  for (const [variant, { folder, vectors }] of Object.entries(results)) {
    // The awkward texts are for our own tokenizer; these two variants use the library's.
    const compared = ["cased", "unigram"].includes(variant) ? ordinary : texts;
    const ours = await (await createEmbedder({ model: folder })).embed(compared, { kind: "document" });
    const tolerance = variant === "float16" ? 1e-3 : 1e-5;
    const differing = compared.filter(
      (_, row) => !vectors[row]?.every((value, column) => Math.abs(value - Number(ours[row]?.[column])) < tolerance),
    );
    expect.soft(differing, variant).toEqual([]);
  }
});
