// Deletes and replaces `.cairn` and the root while two MCP servers update and answer. Each round writes its number into
// every probe file, so an answer that is old, empty or mixed shows it.
import assert from "node:assert/strict";
import { cpSync, existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { report, seeded } from "../scale/measure.mjs";
import { connect } from "../scale/server.mjs";

const probes = ["probe_a.py", "probe_b.py", "probe_c.py"];
const rootIsGone = /has been deleted or moved/;
const stillBuilding = /still being built|Another process is updating/;

/** A server may add or remove a file in the folder meanwhile, which also happens to a user's `rm` and `cp`. */
function racing(action) {
  try {
    action();
    return true;
  } catch (error) {
    if (!/^(ENOTEMPTY|ENOENT|EEXIST)$/.test(error.code)) throw error;
    return false;
  }
}

const remove = (path) => racing(() => rmSync(path, { recursive: true, force: true }));

/** Each fault is given a pause of random length, and a function that asks both servers. */
function faultsOf(root) {
  const [index, backup, oldRoot, newRoot] = [join(root, ".cairn"), `${root}.backup`, `${root}.old`, `${root}.new`];
  const copyRoot = () => cpSync(root, newRoot, { recursive: true, filter: (path) => basename(path) !== ".cairn" });
  return {
    "index deleted": () => remove(index),
    async "index deleted twice"(pause) {
      remove(index);
      await pause();
      remove(index);
    },
    "lock deleted": () => remove(join(index, "writer.lock")),
    "database deleted": () => remove(join(index, "index.db")),
    "index restored"() {
      // The copy is put back at this fault's next turn, when it is several generations old.
      const copied = racing(() => cpSync(index, `${backup}.next`, { recursive: true }));
      do remove(index);
      while (existsSync(backup) && !racing(() => renameSync(backup, index)));
      if (copied) renameSync(`${backup}.next`, backup);
      else remove(`${backup}.next`);
    },
    "root replaced"() {
      copyRoot();
      renameSync(root, oldRoot);
      renameSync(newRoot, root);
      remove(oldRoot);
    },
    async "root deleted"(_pause, askBoth) {
      copyRoot();
      renameSync(root, oldRoot);
      remove(oldRoot);
      for (const answer of await askBoth()) assert.match(answer, rootIsGone);
      assert.ok(!existsSync(root), "the root was made again");
      renameSync(newRoot, root);
    },
  };
}

export async function deletions(root, _sources, { count }) {
  const random = seeded(13);
  const faults = Object.entries(faultsOf(root));
  const servers = [await connect(root), await connect(root)];
  const tally = { deletions: 0, "right answers": 0, restarts: 0, "said the root is gone": 0, "said to be behind": 0 };
  const search = (server, input) => server.call("search", input).catch((error) => `Failed: ${error.message}`);
  const askBoth = () =>
    Promise.all([
      search(servers[0], { query: "zqround\\d+", mode: "regex" }),
      search(servers[1], { query: "zqprobe" }),
    ]);

  function judge(answer, round, name, rootMayBeGone) {
    const where = `round ${round}, ${name}: ${answer}`;
    assert.doesNotMatch(answer, /SQLITE_|no such table|ENOENT/, where);
    if (answer.includes("starts again")) tally.restarts += 1;
    if (rootMayBeGone && rootIsGone.test(answer)) return "said the root is gone";
    const behind = stillBuilding.test(answer);
    if (behind && !answer.includes("probe_a.py")) return "said to be behind";
    const rounds = new Set(Array.from(answer.matchAll(/zqround(\d+)/g), ([, number]) => Number(number)));
    assert.ok(
      probes.every((path) => answer.includes(path)) && rounds.size === 1 && (behind || rounds.has(round)),
      where,
    );
    return behind ? "said to be behind" : "right answers";
  }

  try {
    for (let round = 1, updateMs = 100; round <= count; round += 1) {
      const [name, fault] = faults[round % faults.length];
      for (const path of probes) writeFileSync(join(root, path), `def zqprobe():\n    return "zqround${round}"\n`);
      const started = performance.now();
      const during = askBoth();
      // An answer that meets a fault takes about twice as long as an update.
      const pause = () => setTimeout((random() * updateMs) / 2);
      await pause();
      await fault(pause, askBoth);
      for (const answer of await during) tally[judge(answer, round, name, name.startsWith("root"))] += 1;
      updateMs = 0.8 * updateMs + 0.2 * (performance.now() - started);
      for (const answer of await askBoth()) tally[judge(answer, round, name, false)] += 1;
      tally.deletions = round;
      if (round % 50 === 0 && round < count) report("Deletions so far", tally);
    }
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }
  report("Deletions under two servers, none wrong", tally);
}
