// Kills the indexer at random moments, then checks what is served and what the next run makes of it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { openIndex } from "@x/indexer";
import { cairn, mustRun, report, seeded } from "../scale/measure.mjs";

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
  const command = cairn(root, "index", "--no-embeddings");
  const fresh = [];
  let seconds = 0;
  for (const state of [1, 0]) {
    setState(state);
    dropIndex();
    ({ seconds } = await mustRun(command));
    fresh[state] = await read(root);
  }

  const tally = { kills: 0, "served the old generation": 0, "the new one": 0, "none yet": 0 };
  for (let round = 0, state = 0; tally.kills < count; round += 1) {
    const [kind, before] = [["update", "build", "update", "rebuild"][round % 4], fresh[state]];
    state = 1 - state;
    setState(state);
    if (kind === "build") dropIndex();
    const child = spawn(command[0], [...command.slice(1), ...(kind === "rebuild" ? ["--force"] : [])], {
      stdio: "ignore",
    });
    const exited = once(child, "exit");
    await Promise.race([exited, setTimeout(random() * seconds * 1000)]);
    child.kill("SIGKILL");
    if ((await exited)[1] !== "SIGKILL") continue;

    tally.kills += 1;
    const found = await served(root);
    assert.ok(
      [fresh[state], kind === "build" ? undefined : before].includes(found),
      `kill ${tally.kills}: a partial index`,
    );
    tally[found === undefined ? "none yet" : found === before ? "served the old generation" : "the new one"] += 1;
    assert.equal(await read(root), fresh[state], `kill ${tally.kills}: the next run differs from a fresh build`);
  }
  setState(0);
  report("Kills, each recovered to a fresh build", tally);
}
