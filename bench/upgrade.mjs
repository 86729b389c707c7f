// Lets an earlier release index a real folder, with vectors, a finding and a note, and then opens them with this build.
// It fails if anything is lost, or if a text is embedded a second time. The folder is copied, and left as it is.
// Usage: node bench/upgrade.mjs OLDER_CAIRN_JS FOLDER [POSTGRES_URL]
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { hash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import pg from "pg";

const [olderBin, source, url] = process.argv.slice(2);
if (!source) throw new Error("Usage: node bench/upgrade.mjs OLDER_CAIRN_JS FOLDER [POSTGRES_URL]");
const question = "How are errors handled?";

/** Every text that the stand-in embedding service has been sent since this list was last emptied. */
const received = [];
const service = createServer(async (request, response) => {
  const texts = [(await json(request)).input].flat();
  received.push(...texts);
  const vectorOf = (text) => [...hash("sha256", text, "buffer")].map((byte) => byte / 128 - 1);
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ data: texts.map((text, index) => ({ index, embedding: vectorOf(text) })) }));
}).listen(0, "127.0.0.1");
await once(service, "listening");

const scratch = mkdtempSync(join(tmpdir(), "cairn-upgrade-"));
const [root, empty, config] = ["project", "empty", "config.json"].map((name) => join(scratch, name));
const repository = `upgrade_${randomUUID().slice(0, 8)}`;
cpSync(source, root, { recursive: true, filter: (path) => ![".git", ".cairn"].includes(basename(path)) });
mkdirSync(empty);
const embedding = {
  provider: "openai-compatible",
  model: "stand-in",
  base_url: `http://127.0.0.1:${service.address().port}/v1`,
};
writeFileSync(config, JSON.stringify({ embedding, ...(url && { database: { url, repository } }) }));

function commandOf(bin, folder, settings = {}) {
  const options = {
    env: { PATH: process.env.PATH, HOME: scratch, CAIRN_CONFIG: config, ...settings },
    maxBuffer: 2 ** 28,
  };
  return async (...words) =>
    JSON.parse((await promisify(execFile)(process.execPath, [bin, "-C", folder, ...words, "--json"], options)).stdout);
}

const ourBin = resolve(import.meta.dirname, "../apps/cli/bin/cairn.js");
const [older, ours] = [commandOf(olderBin, root), commandOf(ourBin, root)];
const queryServer = commandOf(ourBin, empty, { CAIRN_DATABASE_READ_ONLY: "true" });

const memoriesOf = async (cairn) =>
  (await cairn("memory", "list")).memories.map(({ id, kind, text, state }) => ({ id, kind, text, state }));
const callersOf = async (cairn, symbol) =>
  (await cairn("callers", symbol, "--limit", "1000")).edges.map(({ path, line }) => `${path}:${line}`).sort();
const nearestOf = async (cairn) =>
  (await cairn("search", "--semantic", question)).hits.map(({ path, startLine }) => `${path}:${startLine}`);

try {
  const before = await older("index");
  const paidFor = new Set(received.splice(0));
  assert.equal(before.embedded, before.chunks);
  const { id, markdown, sources } = await older("research", "--no-llm", question);
  const place = `${sources[0].path}:${sources[0].startLine}`;
  await older("memory", "add", "Errors pass through here.", "--kind", "pitfall", "--cite", place);
  const memories = await memoriesOf(older);
  assert.deepEqual(memories.map(({ kind }) => kind).sort(), ["finding", "pitfall"]);

  if (url) {
    // A query server is upgraded first, and has to answer from the older index.
    assert.deepEqual(await nearestOf(queryServer), await nearestOf(older));
    assert.deepEqual(await callersOf(queryServer, sources[0].path), await callersOf(older, sources[0].path));
  }

  received.length = 0;
  const after = await ours("index");
  const [again, added] = [true, false].map((isKnown) => received.filter((text) => paidFor.has(text) === isKnown));
  for (const [label, { files, chunks, embedded }] of Object.entries({ before, after })) {
    console.log(`${label}: ${files} files, ${chunks} chunks, ${embedded} with vectors`);
  }
  console.log(
    `Of ${paidFor.size} texts, ${again.length} were embedded again. ${added.length} new texts were embedded.`,
  );
  // A text starts with its file's name. Where a kind of file is now cut differently, its chunks are new texts.
  const extensions = added.map((text) => extname(text.split(/\s/, 1)[0]));
  for (const kind of new Set(extensions)) console.log(`  ${kind} ${extensions.filter((one) => one === kind).length}`);
  assert.equal(again.length, 0);
  assert.equal(after.embedded, after.chunks);
  assert.deepEqual(await memoriesOf(ours), memories);
  assert.equal((await ours("report", id)).markdown, markdown);
  assert.notDeepEqual(await nearestOf(ours), []);
  console.log("The note and the finding are whole and current.");
} finally {
  service.close();
  rmSync(scratch, { recursive: true });
  if (url) {
    const client = new pg.Client(url);
    await client.connect();
    await client.query(`drop schema if exists cairn_${repository} cascade`).finally(() => client.end());
  }
}
