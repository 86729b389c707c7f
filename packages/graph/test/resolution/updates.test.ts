import { parseFile } from "@x/chunker/internal";
import { openLibsql } from "@x/storage/libsql";
import fc from "fast-check";
import { expect, test } from "vitest";
import { prepareGraphFile, resolveSources } from "../../src/builtin/sources";
import { languages } from "../../src/languages";
import { unpack } from "../../src/store/packing";
import { packForStore } from "../../src/store/stored-file";
import { batchResolver } from "../../src/update/batches";
import { GraphStage } from "../../src/update/stage";
import { createOwnTables } from "../../src/update/tables";
import { filesOf, render } from "./check";
import { projects } from "./projects";

const unpacked = ({ packed }) => ({ ...unpack(packed) });
const freshBuild = async (files) => (await resolveSources(files)).map(packForStore).map(unpacked);

/** An index whose stored facts are real, and whose edges are kept where a test can read them. */
async function openIndex(options = {}) {
  const database = openLibsql();
  await createOwnTables(database);
  const stored = new Map();
  let generation = 0;
  async function update(changed, removed = []) {
    const resolved = [];
    const sink = {
      async putPacked(files) {
        for (const file of files) stored.set(file.path, unpacked(file));
        resolved.push(...files.map(({ path }) => path));
      },
      async remove(paths) {
        for (const path of paths) stored.delete(path);
      },
      async finish() {},
      occurrences: { async add() {}, async remove() {} },
    };
    const stage = new GraphStage(languages, database, sink, {
      generation: ++generation,
      fromScratch: generation === 1,
      ...options,
    });
    for (const { path, text } of changed) {
      await stage.add([prepareGraphFile({ path, text, generated: false, parsed: await parseFile({ path, text }) })]);
    }
    await stage.remove(removed);
    await stage.finish();
    return resolved.sort();
  }
  const files = () => [...stored.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  async function lookups() {
    const rows = await database.kysely.selectFrom("graph_lookups").selectAll().where("retired", "is", null).execute();
    const keys = rows.reduce((sum, { hashes }) => sum + hashes.length / 4, 0);
    return { keys, groups: rows.filter(({ path }) => path.startsWith("/")).length };
  }
  return { update, files, lookups, close: () => database.kysely.destroy() };
}

const shop = filesOf(`
  //- vat.ts
  export class Rate { apply(): number { return 1; } }
  export function rate(): Rate { return new Rate(); }
  //- till.ts
  import { rate, round } from "./vat";
  export function total(x) { rate().apply(); round(); x.apply(); }
  //- report.ts
  import { total } from "./till";
  total();`);

test("editing a function's body re-resolves no other file", async () => {
  const index = await openIndex();
  await index.update(shop);
  const text = `\n\n${shop[0].text.replace("return 1;", "const half = () => ({ n: 2 }); return half().n;")}`;
  expect(await index.update([{ path: "vat.ts", text }])).toEqual(["vat.ts"]);
  expect(render(index.files(), "calls")).toContain("total -> Rate.apply");
  await index.close();
});

test("a new declaration re-resolves only the files that looked for it", async () => {
  const index = await openIndex();
  await index.update(shop);
  const withFunction = (name) => [{ path: "vat.ts", text: `${shop[0].text}export function ${name}() {}` }];
  expect(await index.update(withFunction("unused"))).toEqual(["vat.ts"]);
  expect(render(index.files(), "calls")).toContain("total -> round (pending)");
  expect(await index.update(withFunction("round"))).toEqual(["till.ts", "vat.ts"]);
  expect(render(index.files(), "calls")).toContain("total -> round");
  await index.close();
});

test("a long list of candidates keeps the nearest, whether or not their files are in memory", async () => {
  const drains = Array.from({ length: 40 }, (_, at) => ({
    path: `${at % 4 === 0 ? "near" : "far"}/p${at}.py`,
    text: "class Pipe:\n    def drain(self): pass\n",
  }));
  const caller = { path: "near/run.py", text: "def run(x): x.drain()\n" };
  const index = await openIndex();
  await index.update(drains);
  await index.update([caller]);
  expect(index.files()).toEqual(await freshBuild([...drains, caller]));
  const [call] = render(index.files(), "calls");
  expect([call.match(/@near/g).length, call.match(/@far/g).length]).toEqual([10, 6]);
  await index.close();
});

const edit = fc.record({
  action: fc.constantFrom("drop line", "drop line", "swap word", "swap word", "restore", "restore", "delete", "rename"),
  file: fc.nat(),
  first: fc.nat(),
  second: fc.nat(),
});

function applyEdit(disk, original, { action, file, first, second }) {
  const pick = (items, at) => items[at % items.length];
  const restored = pick(original, file);
  const path = pick([...disk.keys()], file);
  if (action === "restore" || !path) return void disk.set(restored.path, restored.text);
  const text = disk.get(path);
  if (action === "drop line") {
    const lines = text.split("\n");
    disk.set(path, lines.toSpliced(first % lines.length, 1).join("\n"));
  } else if (action === "swap word") {
    const names = original.flatMap((one) => one.text.match(/\b[A-Z]\w+|\w+(?=\()/g) ?? []);
    const own = names.filter((name) => text.includes(name));
    disk.set(path, text.replace(pick(own, first), pick(names, second)));
  } else {
    disk.delete(path);
    if (action === "rename") disk.set(pick(original, first).path.replace(/[^/]*$/, path.split("/").at(-1)), text);
  }
}

test.each(Object.entries(projects))(
  "after any edits, renames and deletions, %s equals a fresh build",
  async (_, project) => {
    const original = filesOf(project);
    const holdsAfter = async (updates) => {
      const index = await openIndex();
      const disk = new Map(original.map(({ path, text }) => [path, text]));
      await index.update(original.toReversed());
      for (const edits of updates) {
        const before = new Map(disk);
        for (const one of edits) applyEdit(disk, original, one);
        const files = [...disk].map(([path, text]) => ({ path, text }));
        const removed = [...before.keys()].filter((path) => !disk.has(path));
        await index.update(
          files.filter(({ path, text }) => before.get(path) !== text),
          removed,
        );
        expect(index.files()).toEqual(await freshBuild(files));
      }
      await index.close();
    };
    const updates = fc.array(fc.array(edit, { minLength: 1, maxLength: 2 }), { minLength: 6, maxLength: 10 });
    await fc.assert(fc.asyncProperty(updates, holdsAfter), {
      seed: 3,
      numRuns: Number(process.env.CAIRN_TEST_RUNS ?? 6),
    });
  },
);

const moduleAt = (at, extra = "") => ({
  path: `m/${at}.ts`,
  text: `import { f${at + 1}, late } from "../index";\nexport function f${at}() { f${at + 1}(); late(); }\n${extra}`,
});
const barrelOf = (count) => ({
  path: "index.ts",
  text: Array.from({ length: count }, (_, at) => `export * from "./m/${at}";\n`).join(""),
});

test("the files behind a large barrel store its keys once, and still notice what it gains and loses", async () => {
  const count = 410;
  const disk = new Map(Array.from({ length: count }, (_, at) => moduleAt(at)).map((file) => [file.path, file]));
  const index = await openIndex();
  const update = async (...files) => {
    for (const file of files) disk.set(file.path, file);
    return index.update(files);
  };
  await update(barrelOf(count), ...disk.values());
  const { keys, groups } = await index.lookups();
  expect([keys < 50 * count, groups]).toEqual([true, 1]);

  expect(await index.update([moduleAt(7, "export function unused() {}")])).toEqual(["m/7.ts"]);
  const renamed = { path: "m/7.ts", text: "export function g7() {}" };
  expect(await update(renamed)).toEqual(["m/6.ts", "m/7.ts"]);
  expect(await update(moduleAt(9, "export function late() {}"))).toHaveLength(count - 1);
  await update(barrelOf(count - 5));
  expect(JSON.stringify(index.files())).toBe(JSON.stringify(await freshBuild([...disk.values()])));
  expect((await index.lookups()).groups).toBe(1);
  await update(barrelOf(3));
  expect((await index.lookups()).groups).toBe(0);
  await index.close();
});

test.each(Object.entries(projects))("%s is resolved alike however it is shared out", async (_, project) => {
  const files = filesOf(project);
  const index = await openIndex({
    startResolvers: async (outlines) => {
      // Each file gets a resolver that has seen nothing before it.
      const alone = (task) => batchResolver(languages, structuredClone(outlines))([task]);
      const resolve = async (tasks) => structuredClone((await Promise.all(tasks.map(alone))).flat());
      return { resolvers: [resolve, resolve], async close() {} };
    },
  });
  await index.update(files);
  expect(index.files()).toEqual(await freshBuild(files));
  await index.close();
});
