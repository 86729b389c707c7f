import { setTimeout } from "node:timers/promises";
import { CairnError, estimateTokens } from "@x/common";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { countEmbedded, textKey } from "../../src/vectors";
import { embed, fakeEmbedder, keysOf, listener, openDatabase, textsOf } from "./support";

const rejected = () => new CairnError("provider_rejected_input", "400: too large");
const busy = (retryAfterMs) => new CairnError("provider_rate_limited", "429", { retryAfterMs });
const failWhen = (test, error, options = {}) =>
  fakeEmbedder({
    ...options,
    before(texts, call) {
      if (test(texts, call)) throw error();
    },
  });
const embeddedOf = (database, texts) => countEmbedded(database, { model: "fake", keys: keysOf(texts) });

it("compares only the segments that are not tallied, until the stored vectors change", async () => {
  const database = await openDatabase();
  const segmentsOf = (...tokens) => tokens.map((token, at) => ({ token, start: 2 * at, end: 2 * at + 2 }));
  const count = (texts, segments) => countEmbedded(database, { model: "fake", keys: keysOf(texts), segments });
  await embed(database, ["a", "b"], fakeEmbedder(), { segments: segmentsOf("first") });
  // A real segment never changes its texts. Here that shows which keys were looked up.
  expect(await count(["x", "y", "a", "z"], segmentsOf("first", "second"))).toBe(3);

  const both = { segments: segmentsOf("first", "second") };
  expect(await embed(database, ["a", "b", "a", "c"], fakeEmbedder(), both)).toEqual({ added: 1, missing: 0 });
  expect(await count(["x", "y", "z", undefined], both.segments)).toBe(3);

  await sql`delete from vector_packs where count = 2`.execute(database.kysely);
  expect(await embed(database, ["a", "b", "a", "c"], fakeEmbedder(), both)).toEqual({ added: 2, missing: 0 });
});

it("keeps the text key that stored vectors depend on", () => {
  expect(textKey("abc")).toBe(0xba7816bf8f01c + 1);
});

describe("batches", () => {
  it("stay within the embedder's limits and concurrency", async () => {
    let [running, most] = [0, 0];
    let allRunning = () => {};
    const gate = new Promise((resolve) => (allRunning = resolve));
    const embedder = fakeEmbedder({
      limits: { inputsPerBatch: 7, tokensPerBatch: 100, concurrency: 3 },
      async before() {
        most = Math.max(most, ++running);
        if (running === 3) allRunning();
        await gate;
        await setTimeout(1);
        running--;
      },
    });
    const texts = [...textsOf(40), ...textsOf(4, "long ".repeat(35))];
    expect(await embed(await openDatabase(), texts, embedder)).toEqual({ added: 44, missing: 0 });
    expect(most).toBe(3);
    expect(Math.max(...embedder.requests.map((batch) => batch.length))).toBe(7);
    expect(
      Math.max(...embedder.requests.map((batch) => batch.reduce((sum, text) => sum + estimateTokens(text), 0))),
    ).toBeLessThanOrEqual(100);
  });

  it("shrink until a service with lower limits accepts them, and stay small", async () => {
    const texts = textsOf(400).map((text, at) => (at % 9 ? text : text + "窯の温度を記録する".repeat(100)));
    const embedder = failWhen((batch) => batch.length > 8 || batch.join("").length > 2000, rejected);
    expect(await embed(await openDatabase(), texts, embedder)).toEqual({ added: 400, missing: 0 });
    expect(embedder.accepted).toEqual(texts);
    expect(embedder.requests.length).toBeLessThan(80);
  });

  it("send a repeated text once, a blank one as words, and nothing for a hole", async () => {
    const [database, embedder] = [await openDatabase(), fakeEmbedder()];
    const texts = ["a", undefined, "a", " \n"];
    await embed(database, texts, embedder);
    expect(embedder.accepted).toEqual(["a", "(blank)"]);
    expect(await embeddedOf(database, texts)).toBe(3);
  });
});

describe("a text that is rejected alone", () => {
  it("is shortened between characters, and reported", async () => {
    const { onEvent, notices } = listener();
    const embedder = failWhen((batch) => batch.some((text) => text.length > 500), rejected);
    const result = await embed(await openDatabase(), ["short", "🔥".repeat(701)], embedder, { onEvent });
    expect(result).toEqual({ added: 2, missing: 0 });
    expect(embedder.accepted[1]).toMatch(/^(🔥)+$/u);
    expect(notices()).toEqual(["fake accepted only the beginning of 1 long chunk."]);
  });

  it("is given up when no length helps, while the rest go on in full batches", async () => {
    const { onEvent, notices } = listener();
    const embedder = failWhen((batch) => batch.some((text) => text.startsWith("poison")), rejected);
    const result = await embed(await openDatabase(), ["poison ".repeat(99), ...textsOf(511)], embedder, { onEvent });
    expect(result).toEqual({ added: 511, missing: 1 });
    expect(embedder.requests.at(-1)).toHaveLength(256);
    expect(notices()).toEqual([expect.stringMatching(/refused 1 chunk.*400: too large/)]);
  });

  it.each([2, 5000])("fails the run soon when all %i are", async (count) => {
    const embedder = failWhen(() => true, rejected);
    await expect(embed(await openDatabase(), textsOf(count), embedder)).rejects.toThrow(/refuses.*400: too large/);
    expect(embedder.requests.length).toBeLessThan(30);
  });
});

describe("a failing service", () => {
  const limits = { inputsPerBatch: 5 };

  it("is left alone for as long as it asks, by every lane", async () => {
    const times = [];
    const embedder = failWhen(
      (_, call) => times.push(performance.now()) && call === 4,
      () => busy(300),
      {
        limits: { ...limits, concurrency: 2 },
      },
    );
    expect(await embed(await openDatabase(), textsOf(50), embedder)).toEqual({ added: 50, missing: 0 });
    expect(times[5] - times[3]).toBeGreaterThanOrEqual(300);
  });

  it("loses no finished batch when the wait is cancelled", async () => {
    const [database, texts, stop] = [await openDatabase(), textsOf(50), new AbortController()];
    const onEvent = ({ step }) => step?.startsWith("Waiting 120 s") && stop.abort();
    const first = failWhen(
      (_, call) => call >= 4,
      () => busy(120_000),
      { limits },
    );
    await expect(embed(database, texts, first, { signal: stop.signal, onEvent })).rejects.toThrow(/abort/);
    const second = fakeEmbedder({ limits });
    await embed(database, texts, second);
    expect(second.accepted).toEqual(texts.slice(15));
  });

  it.each([
    ["stays busy", () => busy(1), 10],
    ["asks for an hour", () => busy(3_600_000), 1],
    ["never worked", () => new CairnError("provider_failed", "404"), 1],
  ])("is given up when it %s", async (_, error, requests) => {
    const [database, embedder] = [await openDatabase(), failWhen(() => true, error, { limits })];
    await expect(embed(database, textsOf(50), embedder)).rejects.toThrow(error().message);
    expect(embedder.requests).toHaveLength(requests);
    expect(await embeddedOf(database, textsOf(50))).toBe(0);
  });

  it("is tried again when it has worked before", async () => {
    const embedder = failWhen(
      (_, call) => call === 2,
      () => new CairnError("timed_out", "slow"),
      { limits },
    );
    expect(await embed(await openDatabase(), textsOf(20), embedder)).toEqual({ added: 20, missing: 0 });
  });

  it.each([
    [[[1, 2]], /1 vectors for 2 texts/],
    [[[1, 2], [1]], /both 2 and 1 dimensions/],
    [[[], []], /0 dimensions/],
    [[[1], [Number.NaN]], /not finite/],
  ])("stores nothing from the reply %j", async (reply, message) => {
    const database = await openDatabase();
    const embedder = { ...fakeEmbedder(), embed: async () => reply.map((vector) => Float32Array.from(vector)) };
    await expect(embed(database, ["a", "b"], embedder)).rejects.toThrow(message);
    expect(await embeddedOf(database, ["a", "b"])).toBe(0);
  });
});

describe("the caller", () => {
  it("hears the token count before a large run leaves the machine, and only then", async () => {
    const large = textsOf(300, "word ".repeat(500));
    const firstEvent = async (texts, local) => {
      const { onEvent, events } = listener();
      await embed(await openDatabase(), texts, fakeEmbedder({ local }), { onEvent });
      expect(events.at(-1)).toMatchObject({ done: texts.length, total: texts.length });
      return events[0];
    };
    expect((await firstEvent(large, false)).message).toMatch(/^Sending 300 chunks, about 150,000 tokens, to fake/);
    expect((await firstEvent(large, true)).type).toBe("progress");
    expect((await firstEvent(textsOf(5), false)).type).toBe("progress");
  });

  it("that cannot wait gets no long run and no retry", async () => {
    const [database, embedder] = [
      await openDatabase(),
      failWhen(
        () => true,
        () => busy(50_000),
      ),
    ];
    expect(await embed(database, textsOf(11), embedder, { ifAtMost: 10 })).toEqual({ added: 0, missing: 11 });
    await expect(embed(database, textsOf(10), embedder, { ifAtMost: 10 })).rejects.toThrow("429");
  });

  it("gets a turn of the event loop between batches", async () => {
    let turned = true;
    const embedder = fakeEmbedder({
      limits: { inputsPerBatch: 2 },
      before() {
        expect(turned).toBe(true);
        turned = false;
        setImmediate(() => (turned = true));
      },
    });
    expect((await embed(await openDatabase(), textsOf(10), embedder)).added).toBe(10);
  });
});
