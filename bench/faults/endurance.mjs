// Disk use over many updates, and a server's memory over many queries.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openCodebase } from "@x/research";
import { cairn, megabytesIn, memoryOf, mustRun, report, seeded } from "../scale/measure.mjs";
import { connect } from "../scale/server.mjs";

export async function updates(root, sources) {
  const folder = join(root, ".cairn");
  rmSync(folder, { recursive: true, force: true });
  await mustRun(cairn(root, "index"));
  const fresh = megabytesIn(folder);
  const [writer, ...idle] = await Promise.all(Array.from({ length: 4 }, () => openCodebase({ root })));
  for (const reader of idle) await reader.search({ query: "error" });

  const originals = sources.map((path) => readFileSync(join(root, path), "utf8"));
  const random = seeded(5);
  let most = 0;
  for (let update = 0; update < 500; update += 1) {
    const at = Math.floor(random() * sources.length);
    writeFileSync(join(root, sources[at]), `${originals[at]}\nedit_${update}\n`);
    await writer.index();
    most = Math.max(most, megabytesIn(folder));
  }
  report("500 updates, three idle readers", {
    "fresh MB": fresh,
    "final x": megabytesIn(folder) / fresh,
    "most x": most / fresh,
  });
  await Promise.all([writer, ...idle].map((codebase) => codebase.close()));
}

export async function queries(root, sources) {
  const words = [
    ...new Set(sources.flatMap((path) => readFileSync(join(root, path), "utf8").match(/\b[a-z]{4,}\b/g) ?? [])),
  ];
  const random = seeded(3);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const kinds = [
    () => ["search", { query: `${pick(words)} ${pick(words)}` }],
    () => ["search", { query: pick(words), mode: "regex" }],
    () => ["code_graph", { query: pick(["outline", "deps"]), target: pick(sources) }],
  ];
  const server = await connect(root);
  const memory = {};
  for (let query = 1; query <= 10_000; query += 1) {
    await server.call(...kinds[query % kinds.length]());
    if (query % 2000 === 0) memory[`after ${query}:`] = Math.round(memoryOf(server.pid, "VmRSS"));
  }
  await server.close();
  report("Server memory in MB", memory);
}
