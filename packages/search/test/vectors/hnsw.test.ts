import { readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { openVectorSearch } from "../../src/vectors";
import { Graph } from "../../src/vectors/hnsw/graph";
import * as library from "../../src/vectors/hnsw/library";
import { embed, keysOf, listener, openDatabase, recallOf, scratchFolder, textsOf, vectorOf } from "./support";

const texts = textsOf(1500);
const scopeOf = (generation) => ({ model: "fake", keys: keysOf(generation) });

async function setUp({ skip }) {
  skip(!library.loadHnswlib(), "hnswlib-node is not installed");
  const [database, cacheFolder] = [await openDatabase(), scratchFolder()];
  await embed(database, texts);
  const [adds, walks] = [vi.spyOn(Graph.prototype, "add"), vi.spyOn(Graph.prototype, "nearest")];
  onTestFinished(() => vi.restoreAllMocks());
  const open = (method = "hnsw") => {
    const search = openVectorSearch({ method, cacheFolder });
    onTestFinished(() => search.close());
    return search;
  };
  return { database, cacheFolder, adds, walks, open };
}

it("answers at once by scanning, and from the graph once that is built", async (context) => {
  const { database, adds, walks, open } = await setUp(context);
  const view = await open().view(database, scopeOf(texts));
  const ask = () => view.nearest(vectorOf(texts[9]), { limit: 5 });
  const scanned = await ask();
  expect(adds).not.toHaveBeenCalled();
  await vi.waitFor(async () => expect((await ask()) && walks).toHaveBeenCalled(), { timeout: 60_000 });
  expect(await ask()).toEqual(scanned);
});

it("adds only new texts to a saved graph, and never returns a deleted one", async (context) => {
  const { database, adds, walks, open } = await setUp(context);
  await open().prepare(database, scopeOf(texts));
  const next = [...textsOf(10, "new"), ...texts.slice(100)];
  await embed(database, next);
  adds.mockClear();
  const [search, scope] = [open(), scopeOf(next)];
  await search.prepare(database, scope);
  expect(adds).toHaveBeenCalledTimes(10);
  expect(await recallOf(await search.view(database, scope), next)).toBeGreaterThanOrEqual(0.95);
  expect(walks).toHaveBeenCalledTimes(20);
});

it.for(["graph", "keys"])("builds again when the %s file is damaged", async (ending, context) => {
  const { database, cacheFolder, adds, open } = await setUp(context);
  await open().prepare(database, scopeOf(texts));
  truncateSync(
    join(
      cacheFolder,
      readdirSync(cacheFolder).find((file) => file.endsWith(ending)),
    ),
    800,
  );
  await open().prepare(database, scopeOf(texts));
  expect(adds).toHaveBeenCalledTimes(3000);
});

it("replaces a graph that is mostly out of use", async (context) => {
  const { database, cacheFolder, adds, open } = await setUp(context);
  const search = open();
  for (const generation of [texts, texts.slice(0, 500)]) await search.prepare(database, scopeOf(generation));
  expect(adds).toHaveBeenCalledTimes(2000);
  expect(readdirSync(cacheFolder)).toHaveLength(2);
});

it.for(["auto", "exact"])("builds no graph for a small index with %s", async (method, context) => {
  const { database, cacheFolder, open } = await setUp(context);
  await open(method).prepare(database, scopeOf(texts));
  expect(readdirSync(cacheFolder)).toEqual([]);
});

it("says once that the addon is missing, and scans", async () => {
  vi.spyOn(library, "loadHnswlib").mockReturnValue(undefined);
  onTestFinished(() => vi.restoreAllMocks());
  const [database, { onEvent, notices }] = [await openDatabase(), listener()];
  await embed(database, texts);
  const view = await openVectorSearch({ method: "hnsw", onEvent }).view(database, scopeOf(texts));
  expect(await recallOf(view, texts)).toBeGreaterThanOrEqual(0.95);
  expect(notices()).toEqual([expect.stringContaining("npm install hnswlib-node")]);
});
