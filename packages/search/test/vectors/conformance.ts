import { describe, expect, it, onTestFinished } from "vitest";
import { collectVectors, countEmbedded, openVectorSearch } from "../../src/vectors";
import { cosine, embed, fakeEmbedder, keysOf, listener, recallOf, textsOf, vectorOf } from "./support";

function openSearch(options = {}) {
  const search = openVectorSearch(options);
  onTestFinished(() => search.close());
  return search;
}

const scopeOf = (texts, model = "fake") => ({ model, keys: keysOf(texts) });
const ordinalsNear = async (view, text, limit, width = 32) =>
  (await view.nearest(vectorOf(text, width), { limit })).map(({ ordinal }) => ordinal);

/** What every store of vectors must do. `open` gives an empty database with the vector tables. */
export function vectorConformance(open) {
  describe("search", () => {
    it.each(["exact", "hnsw"])("by %s finds float32's neighbours, under filters and deletions", async (method) => {
      const [database, search, texts] = [await open(), openSearch({ method }), textsOf(3000)];
      await embed(database, texts);
      await search.prepare(database, scopeOf(texts));
      const thinned = texts.map((text, at) => (at % 4 ? text : undefined));
      for (const generation of [texts, thinned]) {
        const scope = scopeOf(generation);
        await search.prepare(database, scope);
        const view = await search.view(database, scope);
        for (const accept of [undefined, (at) => at % 3 === 0, (at) => at % 23 < 6, (at) => at > 2970]) {
          expect(await recallOf(view, generation, accept)).toBeGreaterThanOrEqual(0.95);
        }
      }
    });

    it("gives every chunk that shares a text, and no more than there are", async () => {
      const [database, texts] = [await open(), ["same", undefined, "other", "same", "unembedded"]];
      await embed(database, texts.slice(0, 4));
      const view = await openSearch().view(database, scopeOf(texts));
      expect(view.embedded).toBe(3);
      expect(await ordinalsNear(view, "same", 500)).toEqual([0, 3, 2]);
      expect(await view.nearest(vectorOf("same"), { limit: 5, accept: () => false })).toEqual([]);
      expect(await view.nearest(new Float32Array(32), { limit: 5 })).toEqual([]);
    });

    it.each([3, 24, 256, 3072])("scores and returns chosen vectors of %i dimensions", async (width) => {
      const [database, texts] = [await open(), ["a", "b", "unembedded"]];
      await embed(database, texts.slice(0, 2), fakeEmbedder({ width }));
      const view = await openSearch().view(database, scopeOf(texts));
      const [query, b] = [vectorOf("a b", width), vectorOf("b", width)];
      const expected = [cosine(query, b), cosine(query, vectorOf("a", width))].map((c) => expect.closeTo(c, 2));
      expect([...(await view.similarities(query, [1, 0, 2]))]).toEqual([...expected, Number.NaN]);
      const [stored, absent] = await view.vectors([1, 2]);
      expect([cosine(stored, b), Math.hypot(...stored)]).toEqual([expect.closeTo(1, 3), expect.closeTo(1, 2)]);
      expect(absent).toBeUndefined();
    });

    it("sees vectors that arrive later, while an older generation stays as it was", async () => {
      const [database, search] = [await open(), openSearch()];
      const [before, after] = [scopeOf(["a", "b"]), scopeOf(["c", "a"])];
      expect((await search.view(database, before)).embedded).toBe(0);
      await embed(database, ["a", "b"]);
      const old = await search.view(database, before);
      expect((await search.view(database, after)).embedded).toBe(1);
      await embed(database, ["c", "a"]);
      expect(await ordinalsNear(await search.view(database, after), "c", 5)).toEqual([0, 1]);
      expect(await ordinalsNear(old, "b", 5)).toEqual([1, 0]);
    });
  });

  describe("models", () => {
    const texts = textsOf(20);

    it("never mix, and going back to one costs nothing", async () => {
      const [database, search] = [await open(), openSearch()];
      const models = [
        { id: "narrow", width: 16 },
        { id: "wide", width: 24 },
        { id: "rival", width: 24 },
      ];
      for (const added of [20, 0]) {
        for (const model of models) {
          expect((await embed(database, texts, fakeEmbedder(model))).added).toBe(added);
          await collectVectors(database, scopeOf(texts, model.id));
          const view = await search.view(database, scopeOf(texts, model.id));
          expect(await ordinalsNear(view, texts[7], 1, model.width)).toEqual([7]);
        }
      }
      await embed(database, texts, fakeEmbedder({ id: "fourth" }));
      await collectVectors(database, scopeOf(texts, "fourth"));
      expect(await countEmbedded(database, scopeOf(texts, "narrow"))).toBe(0);
      expect(await countEmbedded(database, scopeOf(texts, "wide"))).toBe(20);
    });

    it("that change width under one name are embedded again", async () => {
      const [database, search, { onEvent, notices }] = [await open(), openSearch(), listener()];
      await embed(database, texts, fakeEmbedder({ width: 16 }));
      const stale = await search.view(database, scopeOf(texts));
      await expect(ordinalsNear(stale, "a", 1, 24)).rejects.toMatchObject({
        message: expect.stringMatching(/24 dimensions.*have 16/),
        advice: { operation: "index", option: "force" },
      });
      const result = await embed(database, texts, fakeEmbedder({ width: 24 }), { recheck: true, onEvent });
      expect(result).toEqual({ added: 20, missing: 0 });
      expect(notices()).toEqual([expect.stringContaining("24 dimensions, not 16")]);
      expect(await ordinalsNear(await search.view(database, scopeOf(texts)), texts[7], 1, 24)).toEqual([7]);
    });
  });

  describe("storage", () => {
    it("keeps the vectors of a large branch while a small one is checked out", async () => {
      const database = await open();
      for (const [texts, added] of [
        [textsOf(1000), 1000],
        [textsOf(10, "pages"), 10],
        [textsOf(1000), 0],
      ]) {
        expect((await embed(database, texts)).added).toBe(added);
        await collectVectors(database, scopeOf(texts));
      }
    });

    it("removes unused vectors past the allowance, and never one in use", async () => {
      const [database, kept, seen] = [await open(), textsOf(300), []];
      for (let round = 0; round < 12; round++) {
        const edited = textsOf(100, `round ${round}`);
        seen.push(...edited);
        expect((await embed(database, [...kept, ...edited])).added).toBe(round === 0 ? 400 : 100);
        await collectVectors(database, scopeOf([...kept, ...edited]));
        expect(await countEmbedded(database, scopeOf([...kept, ...edited]))).toBe(400);
        expect(await countEmbedded(database, scopeOf([...kept, ...seen]))).toBeLessThanOrEqual(600);
      }
    });

    it("is not harmed by two runs at once", async () => {
      const [database, texts] = [await open(), textsOf(500)];
      const run = async () => {
        await embed(database, texts, fakeEmbedder({ limits: { inputsPerBatch: 10 } }));
        await collectVectors(database, scopeOf(texts));
      };
      await Promise.all([run(), run()]);
      const view = await openSearch().view(database, scopeOf(texts));
      expect((await ordinalsNear(view, "a", 1000)).sort((a, b) => a - b)).toEqual([...texts.keys()]);
    });
  });
}
