// Eight reader processes beside continuous edits and forced rebuilds.
import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { openIndex } from "@x/indexer";
import { cairn, mustRun, report } from "../scale/measure.mjs";

const script = fileURLToPath(import.meta.url);
const probes = ["probe_a.py", "probe_b.py", "probe_c.py"];

/** Each edit renames a function and changes the file's length, so the file list, text, postings and graph must agree. */
async function checkOneGeneration({ generation, files, search, graph }) {
  for (const path of probes) {
    const text = await search.text(path);
    const [, name] = /def (\w+)/.exec(text);
    await setTimeout(20);
    assert.equal((await files()).find((file) => file.path === path).bytes, text.length);
    assert.equal((await search.search(name, { paths: [path] })).hits[0].symbol, name);
    assert.ok((await graph.outline(path)).some((symbol) => symbol.name === name));
  }
  return generation;
}

async function readUntil(root, deadline) {
  const index = await openIndex({ root });
  const generations = [];
  while (Date.now() < deadline) generations.push(await index.read(checkOneGeneration));
  await index.close();
  console.log(JSON.stringify(generations));
}

export async function readers(root, _sources, { seconds = 40 }) {
  const edit = (n, path = probes[n % probes.length]) => {
    writeFileSync(`${root}.next`, `${"\n".repeat(n % 50)}def version${n}():\n    pass\n`);
    renameSync(`${root}.next`, join(root, path));
  };
  for (const path of probes) edit(0, path);
  const deadline = Date.now() + seconds * 1000;
  const repeat = async (step) => {
    let count = 0;
    while (Date.now() < deadline) await step(++count);
    return count;
  };
  const [edits, rebuilds, ...results] = await Promise.all([
    repeat((n) => setTimeout(200, edit(n))),
    repeat(() => mustRun(cairn(root, "index", "--force", "--no-embeddings"))),
    ...Array.from({ length: 8 }, () => mustRun([process.execPath, script, root, String(deadline)])),
  ]);
  const answers = results.flatMap(({ stdout }) => JSON.parse(stdout));
  report("Eight readers, no error, none mixed", {
    edits,
    rebuilds,
    answers: answers.length,
    generations: new Set(answers).size,
  });
}

if (process.argv[1] === script) await readUntil(process.argv[2], Number(process.argv[3]));
