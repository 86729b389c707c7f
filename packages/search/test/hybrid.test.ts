import { openLibsql } from "@x/storage/libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { createSearcher, prepareDocument, searchStore } from "../src/internal";
import { documentOf, documentsOf, indexOf, paths, places, topicEmbedder } from "./support";

const embedder = topicEmbedder(["car|automobile|engine", "bread|loaf|oven"]);
const files = { "a.py": "def start(engine): pass", "b.py": "def bake(loaf): pass", "c.py": "automobile = 1" };
const failing = async () => {
  throw new Error("no route");
};

describe("vectors", () => {
  test("hybrid search adds meaning to words, and each mode uses its own", async () => {
    const index = await indexOf(files, { embedder });
    expect(paths(await index.search("automobile"))).toEqual(["c.py", "a.py"]);
    expect(paths(await index.search("automobile", { mode: "lexical" }))).toEqual(["c.py"]);
    expect(paths(await index.search("start bread", { mode: "semantic" }))).toEqual(["b.py"]);
    expect(paths(await index.search("car", { paths: ["c.py"] }))).toEqual(["c.py"]);
    expect(await index.counts()).toEqual({ chunks: 3, embedded: 3 });
  });

  test("hits that share no word with the query come with a notice", async () => {
    const page = await (await indexOf(files, { embedder })).search("bread");
    expect([paths(page), page.notices]).toEqual([["b.py"], [expect.stringContaining("only the nearest")]]);
    expect(page.noticeDetails).toEqual([{ code: "only_by_meaning", message: page.notices[0] }]);
  });

  test("a semantic search without a model is refused", async () => {
    await expect((await indexOf(files)).search("car", { mode: "semantic" })).rejects.toThrow("embedding model");
  });

  test("a query that cannot be embedded costs a notice", async () => {
    const embed = (texts, { kind }) => (kind === "query" ? failing() : embedder.embed(texts));
    const index = await indexOf(files, { embedder: { ...embedder, embed } });
    const page = await index.search("automobile");
    expect([paths(page), page.notices]).toEqual([["c.py"], [expect.stringContaining("no route")]]);
    await expect(index.search("automobile", { mode: "semantic" })).rejects.toThrow("no route");
  });

  test("missing vectors are reported, and moving a chunk down its file keeps its vector", async () => {
    const database = openLibsql();
    onTestFinished(() => database.kysely.destroy());
    const searcher = createSearcher();
    await searchStore.createTables(database);
    const publish = async (generation, changed) => {
      const stage = await searchStore.stage(database, { generation, fromScratch: false });
      await stage.add(documentsOf(changed).map(prepareDocument));
      await stage.finish();
      return { database, generation, embedder };
    };
    await searcher.embedMissing(await publish(1, files));
    const next = await publish(2, { "a.py": `car = 1\n\ncar = 2\n\n${files["a.py"]}` });
    expect((await searcher.at(next).search("car")).notices).toEqual([expect.stringContaining("2 of 5 chunks")]);
    expect(await searcher.embedMissing({ ...next, atMost: 1 })).toEqual({ added: 0, missing: 2 });
    expect(await searcher.embedMissing(next)).toEqual({ added: 2, missing: 0 });
    expect((await searcher.at(next).search("car")).notices).toEqual([]);
  });

  test("a document's vector is the mean of its chunks'", async () => {
    const vectors = await (await indexOf({ "a.py": "car\n\nloaf" }, { embedder })).documentVectors(["a.py", "no.py"]);
    expect([...vectors].map(([path, vector]) => [path, [...vector]])).toEqual([
      ["a.py", [expect.closeTo(0.5), expect.closeTo(0.5)]],
    ]);
  });
});

describe("rerankers", () => {
  const many = Array.from({ length: 40 }, (_, n) => documentOf(`m${n}.py`, `kiln ${"x ".repeat(n)}`));
  const preferring = (path, scale = 1, shift = 0) => ({
    rerank: async (_query, texts) => texts.map((text) => shift + scale * (text.includes(path) ? 1 : -1 / text.length)),
  });

  test("a favourite rises, whatever the scale of the scores", async () => {
    const ranking = async (reranker) => paths(await (await indexOf(many, { reranker })).search("kiln", { limit: 40 }));
    const reranked = await ranking(preferring("m9.py"));
    expect(reranked.indexOf("m9.py")).toBeLessThan(3);
    expect(await ranking(preferring("m9.py", 0.001, -12))).toEqual(reranked);
    expect(reranked.toSorted()).toEqual((await ranking(undefined)).toSorted());
  });

  test.each([failing, async () => [1], async (_query, texts) => texts.map(() => Number.NaN)])(
    "failure %# costs one notice",
    async (rerank) => {
      const page = await (await indexOf(many, { reranker: { rerank } })).search("kiln", { multiHop: true });
      expect([page.hits[0].path, page.notices]).toEqual(["m0.py", [expect.stringContaining("not reranked")]]);
    },
  );

  test("a multi-hop search sends each chunk once, with the original query", async () => {
    const sent = [];
    const rerank = async (query, texts) => texts.map((text) => -sent.push(`${query}: ${text}`));
    await (await indexOf(many, { reranker: { rerank } })).search("kiln", { multiHop: true });
    expect(new Set(sent).size).toBe(sent.length);
    expect(sent.filter((each) => each.startsWith("kiln: ")).length).toBeGreaterThanOrEqual(30);
  });
});

describe("similar", () => {
  const helpers = {
    "a.py": "x = 1\n\ndef slug(title):\n  return title.lower().replace(space, dash)",
    "b.py": "def add(a, b):\n  return a + b\n\ndef to_url(name):\n  return name.lower().replace(space, dash)",
  };

  test("finds the twin of the chunk at a line, and not the chunk itself", async () => {
    const index = await indexOf(helpers);
    for (const line of [2, 4])
      expect(places(await index.similar({ path: "./a.py", line }))).toEqual(["b.py:4", "b.py:1"]);
  });

  test("uses vectors when words differ", async () => {
    expect(paths(await (await indexOf(files, { embedder })).similar({ path: "c.py", line: 1 }))).toEqual(["a.py"]);
  });

  test.each([
    { path: "no.py", line: 1 },
    { path: "a.py", line: 99 },
    { path: "a.py", line: 0 },
  ])("%j is not found", async (place) => {
    await expect((await indexOf(helpers)).similar(place)).rejects.toMatchObject({ code: "not_found" });
  });
});

describe("multi-hop", () => {
  const links = ["login password", "password bcrypt", "bcrypt salt", "salt entropy", "entropy device", "teapot"];
  const chain = Object.fromEntries(links.map((text, at) => [`m${at}.py`, text]));
  const hops = ({ hits }) => hits.map(({ path, hop }) => `${path} ${hop}`);

  test("follows shared words for three hops, and records each", async () => {
    const index = await indexOf(chain);
    expect(hops(await index.search("login"))).toEqual(["m0.py undefined"]);
    expect(hops(await index.search("login", { multiHop: true }))).toEqual(["m0.py 0", "m1.py 1", "m2.py 2", "m3.py 3"]);
  });

  test("follows vectors", async () => {
    const index = await indexOf({ "a.py": "start engine", "b.py": "automobile", "c.py": "loaf" }, { embedder });
    expect(hops(await index.search("start", { multiHop: true }))).toEqual(["a.py 0", "b.py 1"]);
  });

  test("stops when a hop brings nothing into the leading hits", async () => {
    const strong = Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`s${n}.py`, "login password"]));
    const page = await (await indexOf({ ...chain, ...strong })).search("login", { multiHop: true, limit: 50 });
    expect(hops(page)).toContain("m1.py 1");
    expect(paths(page)).not.toContain("m3.py");
  });

  test("stays inside a filter", async () => {
    const page = await (await indexOf(chain)).search("login", { multiHop: true, paths: ["m0.py", "m2.py"] });
    expect(paths(page)).toEqual(["m0.py"]);
  });
});
