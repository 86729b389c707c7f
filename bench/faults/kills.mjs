// Kills a writer at random moments of its update, then checks what is served and what the next run makes of it. Two
// readers stay open throughout, with their caches, as servers do. They do not watch, so that the writer has work to do.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { openIndex } from "@x/indexer";
import { report, seeded } from "../scale/measure.mjs";

const script = fileURLToPath(import.meta.url);

async function digest({ files, search, graph }) {
  const hash = createHash("sha256");
  for (const { path } of await files()) hash.update(JSON.stringify(await search.chunks(path)));
  for await (const edge of graph.edges()) hash.update(JSON.stringify(edge));
  return hash.update(JSON.stringify((await search.search("return value error")).hits)).digest("hex");
}

async function read(root, options) {
  const index = await openIndex({ root });
  return index.read(digest, options).finally(() => index.close());
}

/** What a reader gets before any recovery: the writer's lock is held, so it cannot repair or update anything. */
async function served(root) {
  if (!existsSync(join(root, ".cairn"))) return undefined;
  const lock = createClient({ url: pathToFileURL(join(root, ".cairn/writer.lock")).href });
  const held = await lock.transaction("write");
  try {
    return await read(root, { waitMs: 1 });
  } catch (error) {
    if (error.code !== "index_busy") throw error;
  } finally {
    held.close();
    lock.close();
  }
}

/** The writer says when it has the lock, so that no kill is spent on Node's start. */
async function write(root, kind) {
  const index = await openIndex({ root });
  const onEvent = ({ code, done }) => code === "indexing" && done === 0 && console.log("writing");
  await index.update({ force: kind === "rebuild", onEvent });
  await index.close();
}

/** Whether the kill came before the writer had finished. */
async function killWriter(root, kind, afterMs) {
  const env = { ...process.env, NODE_COMPILE_CACHE: `${root}.compiled` };
  const child = spawn(process.execPath, ["--liftoff-only", script, root, kind], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  await Promise.race([exited, once(child.stdout, "data").then(() => setTimeout(afterMs))]);
  child.kill("SIGKILL");
  const [status, signal] = await exited;
  assert.ok(status === 0 || signal === "SIGKILL", "the writer failed by itself");
  return signal === "SIGKILL";
}

export async function kills(root, sources, { count }) {
  const random = seeded(11);
  const edited = sources
    .filter((_, at) => at % 2 === 0)
    .map((path) => [join(root, path), readFileSync(join(root, path))]);
  const setState = (state) => {
    for (const [at, [file, text]] of edited.entries()) {
      if (state === 1 && at === 0) rmSync(file, { force: true });
      else writeFileSync(file, state === 1 ? `\n${text}` : text);
    }
  };
  const dropIndex = () => rmSync(join(root, ".cairn"), { recursive: true, force: true });
  const fresh = [];
  for (const state of [1, 0]) {
    setState(state);
    dropIndex();
    fresh[state] = await read(root);
  }

  const servers = [await openIndex({ root }), await openIndex({ root })];
  const onEvent = ({ code, message }) => assert.notEqual(code, "index_damaged", message);
  // The window follows the machine's speed, so that about one writer in seven finishes.
  let windowMs = 300;
  const tally = { kills: 0, "served the old generation": 0, "the new one": 0, "none yet": 0 };
  for (let round = 0, state = 0; tally.kills < count; round += 1) {
    const [kind, before] = [["update", "build", "update", "rebuild"][round % 4], fresh[state]];
    state = 1 - state;
    setState(state);
    if (kind === "build") dropIndex();
    const killed = await killWriter(root, kind, random() * windowMs);
    windowMs *= killed ? 1.04 : 0.8;
    if (!killed) continue;

    tally.kills += 1;
    const found = await served(root);
    assert.ok(
      [fresh[state], kind === "build" ? undefined : before].includes(found),
      `kill ${tally.kills}: a partial index`,
    );
    tally[found === undefined ? "none yet" : found === before ? "served the old generation" : "the new one"] += 1;
    for (const answer of await Promise.all(servers.map((server) => server.read(digest, { onEvent })))) {
      assert.equal(answer, fresh[state], `kill ${tally.kills}: the next run differs from a fresh build`);
    }
    if (tally.kills % 50 === 0 && tally.kills < count) report("Kills so far", tally);
  }
  await Promise.all(servers.map((server) => server.close()));
  setState(0);
  report("Kills, each recovered to a fresh build", tally);
}

if (process.argv[1] === script) await write(process.argv[2], process.argv[3]);
