import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openLibsql } from "@x/storage/libsql";
import fc from "fast-check";
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { createGraphReader } from "../src/builtin/stored";
import { packOccurrences } from "../src/facts/occurrences/model";
import { profiles } from "../src/languages/profiles";
import { viewOf } from "../src/query/view";
import { edgeStore } from "../src/store";
import { memoryStore } from "../src/store/memory-store";
import { pack, unpack } from "../src/store/packing";
import { packForStore } from "../src/store/stored-file";
import { slotCount } from "../src/store/tables";

const idOf = (file, member) => 2 ** 53 - 1 - file * 7919 * 2 ** 20 - member;

/** File `number` defines `f<number>`, which calls the function of each of `callees`. */
function fileOf(number, callees, shift = 0) {
  const path = `src/m${number}.py`;
  const symbol = (member, kind, name, line) => ({
    id: idOf(number, member),
    path,
    kind,
    name,
    qualifiedName: name,
    line,
    startLine: line,
    endLine: 40,
  });
  const source = idOf(number, 1);
  const calls = callees.map((callee, at) => ({
    kind: "calls",
    state: "resolved",
    source,
    name: `f${callee}`,
    line: shift + at + 3,
    target: idOf(callee, 1),
  }));
  const unsure = {
    kind: "calls",
    state: "ambiguous",
    source,
    name: "f0",
    line: 30,
    doubt: "receiver",
    candidates: [idOf(0, 1)],
  };
  return {
    path,
    language: "python",
    symbols: [
      symbol(0, "file", path, 1),
      { ...symbol(1, "function", `f${number}`, shift + 2), signature: `def f${number}()` },
    ],
    edges: shift % 2 ? [...calls, unsure] : calls,
    damaged: shift % 3 ? [] : [{ startLine: 35, endLine: 36, names: ["f1"] }],
  };
}

async function answersOf(view) {
  const edges = [];
  for await (const edge of view.edges()) edges.push(edge);
  const links = await view.fileLinks();
  const each = [...links.keys()].sort().map(async (path) => {
    const symbols = await view.outline(path);
    return [
      await view.callers(symbols),
      await view.deps(path),
      await view.impact(symbols),
      await view.symbolUsage([path]),
    ];
  });
  return { edges, links, usage: await view.fileUsage(), stats: await view.stats(), each: await Promise.all(each) };
}

const countRows = async ({ kysely }, table) =>
  (await sql`select count(*) as n from ${sql.table(table)}`.execute(kysely)).rows[0].n;

async function opened(file = undefined, { create = true } = {}) {
  const database = openLibsql(file);
  if (create) await edgeStore.createTables(database);
  const write = async (generation, files, { removed = [], fromScratch = false } = {}) => {
    const sink = await edgeStore.openSink(database, { generation, fromScratch });
    await sink.remove(removed);
    await sink.putPacked(files.map(packForStore));
    await sink.finish();
  };
  const sizes = () =>
    Promise.all(
      ["files", "contents", "summaries", "index", "usage", "symbols", "edges", "doubts"].map((name) =>
        countRows(database, `graph_${name}`),
      ),
    );
  return { database, write, sizes };
}

test("a file comes back from its packing as it went in", () => {
  const file = fileOf(3, [1, 3, 1], 3);
  file.edges.push({ kind: "references", state: "external", source: idOf(3, 0), name: "窯\0", line: 1, asValue: true });
  expect({ ...unpack(pack(file)) }).toEqual(file);
});

test("after any run of writes, abandoned or published, every answer equals that of a graph in memory", async () => {
  const change = fc.record({
    number: fc.nat(5),
    callees: fc.array(fc.nat(3), { maxLength: 4 }),
    shift: fc.nat(5),
    remove: fc.boolean(),
  });
  const generation = fc.record({
    changes: fc.uniqueArray(change, { selector: ({ number }) => number }),
    abandon: fc.boolean(),
    fromScratch: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(generation, { maxLength: 5 }), async (generations) => {
    const { database, write, sizes } = await opened();
    const reader = createGraphReader();
    let files = new Map([0, 1, 2, 3].map((number) => [number, fileOf(number, [0])]));
    let published = 1;
    await write(1, [...files.values()]);
    const check = async () =>
      expect(await answersOf(reader.at(database, published))).toEqual(
        await answersOf(viewOf(memoryStore([...files.values()]), profiles)),
      );
    for (const { changes, abandon, fromScratch } of generations) {
      const next = new Map(files);
      // Only the files that nothing calls may go.
      for (const { number, callees, shift, remove } of changes) {
        if (remove && number > 3) next.delete(number);
        else next.set(number, fileOf(number, callees, shift));
      }
      const changed = [...next]
        .filter(([number, file]) => fromScratch || files.get(number) !== file)
        .map(([, file]) => file);
      const removed = [...files].filter(([number]) => !next.has(number)).map(([, { path }]) => path);
      await write(published + 1, changed, { removed, fromScratch });
      await check();
      if (abandon) await edgeStore.rollBack(database, published);
      else [files, published] = [next, published + 1];
      await edgeStore.collect(database, published);
      await check();
    }
    const fresh = await opened();
    await fresh.write(1, [...files.values()]);
    expect(await sizes()).toEqual(await fresh.sizes());
    for (const each of [database, fresh.database]) await each.kysely.destroy();
  });
  await fc.assert(property, { seed: 11, numRuns: 15 });
});

test("a large rebuild leaves nothing of the generation before it", async () => {
  const { database, write, sizes } = await opened();
  const files = Array.from({ length: 400 }, (_, number) => fileOf(number, [0, number >> 1], 2));
  await write(1, files);
  const before = await sizes();
  await write(2, files, { fromScratch: true });
  await edgeStore.collect(database, 2);
  expect(await sizes()).toEqual(before);
  expect((await createGraphReader().at(database, 2).fileUsage()).get("src/m0.py")).toBe(399);
});

test("occurrences follow their generation, and leave no rows when it is dropped", async () => {
  const { database } = await opened();
  const write = async (generation, line) => {
    const sink = await edgeStore.openSink(database, { generation, fromScratch: false });
    const found = ["glaze", "kiln"].map((name) => ({ name, line, origin: "config", form: "name", qualifier: "" }));
    await sink.occurrences.remove(["a.yml"]);
    await sink.occurrences.add([{ path: "a.yml", occurrences: packOccurrences("yaml", found) }]);
    await sink.finish();
  };
  const linesAt = async (generation) =>
    (await createGraphReader().at(database, generation).occurrences(["kiln"])).map(({ line }) => line);
  const sizes = () =>
    Promise.all(["files", "contents", "index"].map((name) => countRows(database, `graph_occurrence_${name}`)));
  await write(1, 10);
  await write(2, 20);
  expect([await linesAt(1), await linesAt(2)]).toEqual([[10], [20]]);
  await edgeStore.rollBack(database, 1);
  expect([await linesAt(1), await sizes()]).toEqual([[10], [1, 1, 2]]);
  await write(2, 30);
  await edgeStore.collect(database, 2);
  expect([await linesAt(2), await sizes()]).toEqual([[30], [1, 1, 2]]);
});

test("slots are used again once they run high", async () => {
  const { database, write } = await opened();
  await write(1, [fileOf(0, [])]);
  await sql`insert into graph_files values (${slotCount - 1}, 'old.py', 'python', '', 0, 0, 0, 0, 0, 0, 0, 1)`.execute(
    database.kysely,
  );
  await write(2, [fileOf(1, [0])]);
  expect((await createGraphReader().at(database, 2).callers("f0")).edges).toMatchObject([{ path: "src/m1.py" }]);
});

test("a level of a walk is one statement, and a hub's users are read only as far as the walk goes", async () => {
  const { database, write } = await opened();
  // f3 calls f2, which calls f1. All the others call f0 three times.
  const callees = (number) => (number === 2 || number === 3 ? [number - 1] : [0, 0, 0]);
  await write(
    1,
    Array.from({ length: 350 }, (_, number) => fileOf(number, callees(number), 2)),
  );
  const statements = [];
  const kysely = database.kysely.withPlugin({
    transformQuery: ({ node }) => node,
    async transformResult({ result }) {
      statements.push(result.rows[0]);
      return result;
    },
  });
  const graph = createGraphReader().at({ ...database, kysely }, 1);
  const [f0, f3] = [await graph.find("f0"), await graph.find("f3")];
  const counted = async (ask) => {
    statements.length = 0;
    return [await ask, statements.length];
  };
  expect(await counted(graph.path(f3, f0))).toMatchObject([{ hops: { length: 3 } }, 3]);
  const users = (limit) => graph.neighbours(f0, { direction: "in", kinds: ["calls"], limit });
  expect(await counted(users(20))).toMatchObject([{ length: 24 }, 1]);
  expect(await counted(users(1000))).toMatchObject([{ length: 348 }, 2]);
});

test("an index of version 0.1.0 answers until it is rebuilt, and then leaves nothing behind", async () => {
  const folder = mkdtempSync(join(tmpdir(), "cairn-older-"));
  cpSync(new URL("../../../test/fixtures/stored/0.1.0/dot-cairn", import.meta.url), folder, { recursive: true });
  const older = await opened(join(folder, "index.db"), { create: false });
  onTestFinished(async () => {
    await older.database.kysely.destroy();
    rmSync(folder, { recursive: true });
  });
  const callers = async () => (await createGraphReader().at(older.database, 1).callers("limit_heat")).edges;
  expect(await callers()).toMatchObject([{ path: "kiln.py", line: 7 }]);
  await edgeStore.createTables(older.database);
  const files = [fileOf(0, [1], 3), fileOf(1, [0], 1)];
  await older.write(2, files, { fromScratch: true });
  expect(await callers()).toMatchObject([{ path: "kiln.py", line: 7 }]);

  await edgeStore.collect(older.database, 2);
  const fresh = await opened();
  await fresh.write(1, files);
  expect(await older.sizes()).toEqual(await fresh.sizes());
});
