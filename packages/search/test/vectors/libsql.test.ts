import { readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { collectVectors, countEmbedded, openVectorSearch, salvageVectors } from "../../src/vectors";
import { vectorConformance } from "./conformance";
import { embed, fakeEmbedder, keysOf, openDatabase, scratchFolder, textsOf, vectorOf } from "./support";

vectorConformance(openDatabase);

const scopeOf = (texts) => ({ model: "fake", keys: keysOf(texts) });
const wide = () => fakeEmbedder({ width: 256 });

it("stays near its fresh size through many edits", async () => {
  const file = join(scratchFolder(), "index.db");
  const [database, texts] = [await openDatabase(file), textsOf(2000)];
  await sql`pragma journal_mode = wal`.execute(database.kysely);
  const size = async () => {
    await sql`pragma wal_checkpoint(truncate)`.execute(database.kysely);
    return statSync(file).size;
  };
  await embed(database, texts, wide());
  const fresh = await size();
  for (let edit = 0; edit < 150; edit++) {
    texts.splice(0, 20, ...textsOf(20, `edit ${edit}`));
    await embed(database, texts, wide());
    await collectVectors(database, scopeOf(texts));
  }
  expect(await size()).toBeLessThan(fresh * 1.5);
});

it("reads only new packs for a new generation", async () => {
  const [database, search, texts] = [await openDatabase(), openVectorSearch(), textsOf(1000)];
  let vectorsRead = 0;
  const counter = {
    transformQuery: ({ node }) => node,
    async transformResult({ result }) {
      for (const row of result.rows) vectorsRead += (row.vectors?.length ?? 0) / 32;
      return result;
    },
  };
  const counted = { ...database, kysely: database.kysely.withPlugin(counter) };
  for (const generation of [texts, [...texts, "one more"]]) {
    await embed(database, generation);
    await (await search.view(counted, scopeOf(generation))).vectors([0]);
  }
  expect(vectorsRead).toBe(1001);
});

it.each([24, 32])("finds the same in its first, streamed search as in later ones (%i dimensions)", async (width) => {
  const [database, texts] = [await openDatabase(), textsOf(3000)];
  await embed(database, texts, fakeEmbedder({ width }));
  // The query's own cluster is gone from this generation, and one text is shared by many chunks.
  const generation = [...texts.map((text, at) => (at % 23 === 5 ? undefined : text)), ...Array(40).fill(texts[6])];
  for (const accept of [undefined, (at) => at % 500 === 0, (at) => at > 2990]) {
    for (const query of [texts[5], texts[6]].map((text) => vectorOf(text, width))) {
      const view = await openVectorSearch().view(database, scopeOf(generation));
      const streamed = await view.nearest(query, { limit: 10, accept });
      expect(streamed.length).toBeGreaterThan(4);
      expect(streamed).toEqual(await view.nearest(query, { limit: 10, accept }));
    }
  }
});

it("embeds again what is in a pack that it cannot read", async () => {
  const [database, texts] = [await openDatabase(), textsOf(600)];
  await embed(database, texts);
  await sql`update vector_packs set format = 99 where id = 1`.execute(database.kysely);
  await sql`update vector_packs set vectors = x'00' where id = 2`.execute(database.kysely);
  expect(await embed(database, texts)).toEqual({ added: 512, missing: 0 });
});

describe("salvage", () => {
  const texts = textsOf(4096);
  const overwrite = (at, length) => (file) => writeFileSync(file, readFileSync(file).fill(0x5a, at, at + length));

  it.each([
    ["nothing", () => {}, 4096, 4096],
    ["a cut at half its size", (file) => truncateSync(file, statSync(file).size >> 1), 1024, 2048],
    ["a few changed bytes", overwrite(500_000, 4), 3840, 3840],
    ["a run of overwritten pages", overwrite(300_000, 200_000), 2048, 3584],
    ["an overwritten header", overwrite(0, 100), 0, 0],
  ])("copies the intact vectors of a file that suffered %s", async (_, damage, least, most) => {
    const file = join(scratchFolder(), "index.db");
    const original = await openDatabase(file);
    await embed(original, texts, wide());
    await original.kysely.destroy();
    damage(file);

    const fresh = await openDatabase(`${file}.new`);
    const salvaged = await salvageVectors(file, fresh);
    expect(salvaged).toBeGreaterThanOrEqual(least);
    expect(salvaged).toBeLessThanOrEqual(most);
    expect(await countEmbedded(fresh, scopeOf(texts))).toBe(salvaged);
    const view = await openVectorSearch().view(fresh, scopeOf(texts));
    const [nearest] = await view.nearest(vectorOf(texts[5], 256), { limit: 1 });
    expect(nearest?.ordinal).toBe(salvaged > 0 ? 5 : undefined);
  });
});
