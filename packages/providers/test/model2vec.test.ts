import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { createEmbedder } from "../src";
import { readVocabulary } from "../src/model2vec/vocabulary";
import { failureOf, isolate, scratch, tinyModel, writeFiles } from "./support";

beforeEach(() => void isolate());

async function embed(files: Record<string, Buffer>, ...texts: string[]) {
  const embedder = await createEmbedder({ model: writeFiles(scratch(), files) });
  return (await embedder.embed(texts, { kind: "document" })).map((vector) => [...vector]);
}

test("a vector is the mean of the known tokens, or zero when there are none", async () => {
  expect(await embed(tinyModel(), "Read read(FILES) zebra", "", "zebra")).toEqual([
    [0.5, 0.25, 0.25],
    [0, 0, 0],
    [0, 0, 0],
  ]);
});

test("the id follows the weights, not the folder", async () => {
  const idOf = async (model: string) => (await createEmbedder({ model })).id;
  const folder = writeFiles(scratch(), tinyModel());
  const before = await idOf(folder);
  expect(await idOf(writeFiles(scratch(), tinyModel()))).toBe(before);
  expect(await idOf(writeFiles(folder, tinyModel({ length: 2 })))).not.toBe(before);
});

test("weights replaced under a running embedder are refused, not mixed", async () => {
  const model = writeFiles(scratch(), tinyModel());
  const embedder = await createEmbedder({ model });
  writeFiles(model, { "model.safetensors": Buffer.alloc(500) });
  await expect(embedder.embed(["read"], { kind: "query" })).rejects.toThrow(/changed while/);
});

test("a folder that is not a model says what it lacks", async () => {
  const error = await failureOf(embed({ "config.json": Buffer.from("{}") }));
  expect(error.code).toBe("invalid_config");
  expect(error.message).toContain("lacks tokenizer.json, model.safetensors");
});

test("any file cut short is reported as a damaged model", async () => {
  const file = fc.constantFrom(...Object.entries(tinyModel()));
  const property = fc.asyncProperty(file, fc.nat(), async ([name, bytes], size) => {
    const error = await failureOf(embed({ ...tinyModel(), [name]: bytes.subarray(0, size % bytes.length) }, "read"));
    expect(error.code).toBe("model_unavailable");
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a vocabulary agrees with JSON.parse, whether its saved table is sound or cut short", () => {
  const piece = fc.string({ unit: fc.constantFrom(...'ab#"\\{}:, \n1é窯😀'), maxLength: 4 });
  const property = fc.property(fc.dictionary(piece, fc.nat()), fc.array(piece), fc.nat(2), (vocab, others, indent) => {
    const spec = { added: '"vocab"', model: { vocab, after: 1 } };
    const file = Buffer.from(JSON.stringify(spec, null, indent));
    const saved = readVocabulary(file)?.table;
    const vocabulary = readVocabulary(file, indent === 1 ? Buffer.alloc(3) : saved && new Uint8Array(saved.buffer));
    for (const key of [...Object.keys(vocab), ...others]) expect(vocabulary?.idOf(key)).toBe(vocab[key]);
    expect(JSON.parse(vocabulary?.rest ?? "").model).toEqual({ vocab: {}, after: 1 });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
