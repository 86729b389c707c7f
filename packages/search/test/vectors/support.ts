import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openLibsql } from "@x/storage/libsql";
import { onTestFinished } from "vitest";
import { createVectorTables, embedMissing, textKey } from "../../src/vectors";

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "cairn-vectors-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function openDatabase(file = undefined) {
  const database = openLibsql(file);
  onTestFinished(() => database.kysely.destroy());
  await createVectorTables(database);
  return database;
}

/** A direction that depends only on the seed. */
function direction(seed, width) {
  let state = textKey(seed) | 1;
  return Float32Array.from({ length: width }, () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state / 2 ** 31;
  });
}

/** Texts that start with the same word lie in one cluster. */
export function vectorOf(text, width = 32) {
  const centre = direction(text.split(" ")[0], width);
  return direction(text, width).map((value, at) => value * 0.7 + centre[at]);
}

export const textsOf = (count, label = "text") =>
  Array.from({ length: count }, (_, at) => `topic${at % 23} ${label} ${at}`);
export const keysOf = (texts) => Float64Array.from(texts, (text) => (text === undefined ? 0 : textKey(text)));

/** `before` sees each request first, and may throw as a service would. */
export function fakeEmbedder({
  id = "fake",
  width = 32,
  local = true,
  limits = {},
  before = (_texts, _call) => {},
} = {}) {
  const [requests, accepted] = [[], []];
  return {
    id,
    local,
    requests,
    accepted,
    limits: { inputsPerBatch: 256, tokensPerBatch: 100_000, tokensPerInput: 8000, concurrency: 1, ...limits },
    async embed(texts) {
      await before(texts, requests.push(texts));
      accepted.push(...texts);
      return texts.map((text) => vectorOf(text, width));
    },
  };
}

export const embed = (database, texts, embedder = fakeEmbedder(), options = {}) =>
  embedMissing(database, {
    embedder,
    keys: keysOf(texts),
    texts: async (ordinals) => ordinals.map((ordinal) => texts[ordinal]),
    ...options,
  });

export function cosine(a, b) {
  let [dot, squaresA, squaresB] = [0, 0, 0];
  for (let at = 0; at < a.length; at++) {
    dot += a[at] * b[at];
    squaresA += a[at] ** 2;
    squaresB += b[at] ** 2;
  }
  return dot / Math.sqrt(squaresA * squaresB);
}

/** The share of float32's ten nearest that the view finds, over twenty queries. */
export async function recallOf(view, texts, accept = undefined) {
  const vectors = texts.map((text) => text && vectorOf(text));
  let found = 0;
  for (const query of textsOf(20, "query").map((text) => vectorOf(text))) {
    const truth = vectors
      .flatMap((vector, ordinal) => (vector && (accept?.(ordinal) ?? true) ? [[cosine(query, vector), ordinal]] : []))
      .sort((a, b) => b[0] - a[0])
      .slice(0, 10);
    const hits = (await view.nearest(query, { limit: 10, accept })).map(({ ordinal }) => ordinal);
    found += truth.filter(([, ordinal]) => hits.includes(ordinal)).length;
  }
  return found / 200;
}

export function listener() {
  const events = [];
  const notices = () => events.flatMap((event) => (event.type === "notice" ? [event.message] : []));
  return { events, notices, onEvent: (event) => events.push(event) };
}
