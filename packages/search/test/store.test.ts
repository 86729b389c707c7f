import { openLibsql } from "@x/storage/libsql";
import fc from "fast-check";
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { createSearcher, prepareDocument, searchStore } from "../src/internal";
import { documentsOf, indexOf, paths } from "./support";

/** Drives the store as the indexer does. In `changes`, null removes a file. */
async function openStore() {
  const database = openLibsql();
  const searcher = createSearcher();
  onTestFinished(() => database.kysely.destroy());
  await searchStore.createTables(database);
  let published = 0;
  async function stage(changes, fromScratch = false) {
    const entries = Object.entries(changes);
    const staged = await searchStore.stage(database, { generation: published + 1, fromScratch });
    await staged.remove(entries.filter(([, text]) => text === null).map(([path]) => path));
    const documents = documentsOf(Object.fromEntries(entries.filter(([, text]) => text !== null)));
    await staged.add(structuredClone(documents.map(prepareDocument)));
    await staged.finish();
  }
  const number = async (query) => Object.values((await sql.raw(query).execute(database.kysely)).rows[0])[0];
  return {
    database,
    stage,
    number,
    view: (generation = published, fileUsage = undefined) => searcher.at({ database, generation, fileUsage }),
    rollBack: () => searchStore.rollBack(database, published),
    async publish(changes, fromScratch = false) {
      await stage(changes, fromScratch);
      await searchStore.collect(database, ++published);
    },
  };
}

const answers = async (view) => [
  await view.search("kiln glaze", { limit: 50 }),
  await view.search("fireKiln", { multiHop: true }),
  await view.regex("gla.e", { limit: 50 }),
  await view.termFrequencies("kiln clay"),
  await view.counts(),
];

test("any run of updates and abandoned updates equals a fresh build", async () => {
  const text = fc
    .array(fc.constantFrom("kiln ", "glaze ", "def fireKiln ", "clay\n", "\n\n"), { maxLength: 12 })
    .map((words) => words.join(""));
  const path = fc.constantFrom("a.py", "b.py", "kiln.py", "tests/c.py", "glaze/d.py", "e.py", "f.py", "g.py", "h.py");
  const changes = fc.dictionary(path, fc.option(text), { maxKeys: 3 });
  const step = fc.record({ changes, fate: fc.constantFrom(...Array(8).fill("publish"), "abandon", "rebuild") });
  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 25 }), async (steps) => {
    const store = await openStore();
    let files = {};
    for (const { changes, fate } of steps) {
      if (fate === "abandon") {
        await store.stage(changes);
        await store.rollBack();
        continue;
      }
      files = Object.fromEntries(Object.entries({ ...files, ...changes }).filter(([, text]) => text !== null));
      await (fate === "rebuild" ? store.publish(files, true) : store.publish(changes));
      await store.view().search("kiln");
    }
    expect(await answers(store.view())).toEqual(await answers(await indexOf(files)));
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test("a staged generation is invisible, and rolling it back leaves nothing", async () => {
  const store = await openStore();
  await store.publish({ "a.py": "kiln", "b.py": "glaze" });
  const blocks = await store.number("select count(*) from search_blocks");
  await store.stage({ "a.py": null, "c.py": "kiln" });
  expect(paths(await store.view(1).search("kiln"))).toEqual(["a.py"]);
  expect(paths(await store.view(2).search("kiln"))).toEqual(["c.py"]);
  await store.rollBack();
  expect(await store.number("select count(*) from search_blocks")).toBe(blocks);
  expect(paths(await store.view(2).regex("kiln"))).toEqual(["a.py"]);
});

test("of two equal hits, the more widely used file comes first", async () => {
  const store = await openStore();
  await store.publish({ "a.py": "kiln", "b.py": "kiln" });
  expect(paths(await store.view().search("kiln"))).toEqual(["a.py", "b.py"]);
  await store.publish({});
  expect(paths(await store.view(2, async () => new Map([["b.py", 3]])).search("kiln"))).toEqual(["b.py", "a.py"]);
});

test("hundreds of updates leave few segments and little waste", async () => {
  const store = await openStore();
  const textOf = (n) => Array.from({ length: 30 }, (_, at) => `def step${(n * 31 + at) % 997}(): pass`).join("\n\n");
  const size = () =>
    store.number(`select (select sum(length(data)) from search_blocks)
      + (select sum(length(text) + length(outline)) from search_documents)`);
  await store.publish(Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`m${n}.py`, textOf(n)])));
  const fresh = await size();
  for (let n = 0; n < 300; n++) await store.publish({ [`m${(n * 7) % 100}.py`]: textOf(n) });
  expect(await size()).toBeLessThan(fresh * 1.5);
  expect(await store.number("select count(*) from search_segments")).toBeLessThan(16);
});

test.each([
  "delete from search_blocks",
  "update search_blocks set data = x'7b'",
  "delete from search_documents",
  "update search_documents set text = x'ff'",
])("damage is reported after: %s", async (statement) => {
  const store = await openStore();
  await store.publish({ "a.py": "kiln" });
  await sql.raw(statement).execute(store.database.kysely);
  await expect(store.view().search("kiln")).rejects.toMatchObject({ code: "storage_failed" });
});
