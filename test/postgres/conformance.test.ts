import { rmSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { grep, modules, scratch } from "../../packages/indexer/test/scratch";
import { fakeEmbedder } from "../../packages/search/test/vectors/support";
import { describeWithServer, freshDatabase } from "./support";

const longName = Array.from({ length: 900 }, (_, at) => `x${(at * 7919).toString(36)}`).join("");
const project = {
  ...modules(4),
  "src/Oven.ts": 'import { heat } from "./_heat";\nexport class Oven {\n  bake() { return heat(200); }\n}\n',
  "src/_heat.ts": "export function heat(degrees: number) { return degrees; }\n",
  "src/gas-oven.ts": 'import { Oven } from "./Oven";\nexport class Gas extends Oven { bake() { return missing(); } }\n',
  "src/100%_it's.py": `# 窯の温度を記録する 🔥\ndef ${longName}(): pass\n${longName}()\n`,
  "données/Tarif.py": "def rate():\n    return base()\n\ndef base():\n    return 1\n",
  "late-nul.md": `${"A line of prose.\n".repeat(600)}# kiln\0heading\nafter the nul\n`,
  "logo.png": Buffer.from([0x89, 0x50, 0, 0, 0, 1]),
};

/** Every kind of answer, as plain data. Vectors are rounded differently, so their hits are checked elsewhere. */
const answers = (index) =>
  index.read(async ({ files, search, graph, status }) => {
    const { generation: _, ...counts } = await status();
    const paths = (await files()).map(({ path }) => path);
    const edges = [];
    for await (const edge of graph.edges()) edges.push(edge);
    const ask = (queries, call) => Promise.all(queries.map(call));
    return {
      counts,
      paths,
      edges,
      texts: await ask(paths, (path) => search.text(path)),
      chunks: await ask(paths, (path) => search.chunks(path)),
      words: await ask(["oven bake()?", "温度", "rate", "kiln\0"], (text) => search.search(text, { mode: "lexical" })),
      scoped: await search.search("heat", { mode: "lexical", paths: ["src"], languages: ["typescript"] }),
      lines: await ask([String.raw`\bheat\b`, "(?i)RATE", "🔥$"], (pattern) => search.regex(pattern)),
      outlines: await ask(paths, (path) => graph.outline(path)),
      found: await ask(["bake", "Oven.bake", "oven", "%", longName], (name) => graph.find(name)),
      callers: await ask(["heat", "base", "f1"], (name) => graph.callers(name)),
      deps: await ask(["src", "données"], (path) => graph.deps(path)),
      others: [await graph.implementations("Oven"), await graph.impact("heat"), await graph.path("f3", "f0")],
      summaries: [
        await graph.stats(),
        await graph.fileUsage(),
        await graph.fileLinks(),
        await graph.symbolUsage(paths),
      ],
    };
  });

function edit({ write, at }) {
  write({ "src/_heat.ts": "\n\nexport function heat() { return cool(); }\nfunction cool() {}\n", "new.py": "n = 1\n" });
  rmSync(at("m2.py"));
}

/** `settings` gives the options that open a new, empty index. */
function conformance(settings) {
  it("gives an update the answers of a fresh build", async () => {
    const folder = scratch(project);
    const index = await folder.open(await settings());
    expect(await index.update()).toMatchObject({ generation: 1, files: 10, skipped: [{ path: "logo.png" }] });
    expect((await answers(index)).callers[0].edges).toMatchObject([{ path: "src/Oven.ts", line: 3 }]);
    edit(folder);
    const fresh = scratch(project);
    edit(fresh);
    expect(await answers(index)).toEqual(await answers(await fresh.open(await settings())));
  });

  it("keeps a reader on its generation through a rebuild", async () => {
    const [folder, options] = [scratch({ "a.py": "old = 1\n" }), await settings()];
    const [reader, writer] = [await folder.open(options), await folder.open(options)];
    await reader.read(async ({ search }) => {
      folder.write({ "a.py": "new = 1\n" });
      await writer.update({ force: true });
      expect(await search.text("a.py")).toBe("old = 1\n");
    });
    expect(await grep(reader, "new")).toEqual(["a.py:1"]);
  });

  it("lets one of several writers build, and the rest read", async () => {
    const [folder, options] = [scratch(modules(20)), await settings()];
    const indexes = await Promise.all([1, 2, 3].map(() => folder.open(options)));
    const statuses = await Promise.all(indexes.map((index) => index.update()));
    expect(statuses).toMatchObject(Array(3).fill({ generation: 1, files: 20 }));
  });

  it("pays for each text once when several processes embed", async () => {
    const [folder, options] = [scratch(modules(20)), await settings()];
    const embedder = fakeEmbedder({ local: false, limits: { inputsPerBatch: 4 }, before: () => setTimeout(20) });
    const indexes = await Promise.all([1, 2, 3].map(() => folder.open({ ...options, embedder: async () => embedder })));
    const statuses = await Promise.all(indexes.map((index) => index.update()));
    expect(statuses.map(({ embedded }) => embedded)).toEqual(Array(3).fill(embedder.accepted.length));
  });

  it("drops what a cancelled writer staged", async () => {
    const [folder, options] = [scratch(modules(100)), await settings()];
    const cancelled = await folder.open(options);
    const onEvent = ({ done }) => done > 0 && cancelled.close();
    await expect(cancelled.update({ onEvent })).rejects.toThrow(/closed/);
    const index = await folder.open(options);
    expect(await index.update()).toMatchObject({ generation: 1, files: 100 });
    expect(await grep(index, "def f")).toHaveLength(100);
  });

  it("searches by vector, and embeds no text twice", async () => {
    const [folder, embedder] = [scratch(project), fakeEmbedder()];
    const index = await folder.open({ ...(await settings()), embedder: async () => embedder });
    const { chunks, embedded } = await index.update();
    expect(embedded).toBe(chunks);
    edit(folder);
    await index.update();
    expect(new Set(embedder.accepted).size).toBe(embedder.accepted.length);
    const query = embedder.accepted.find((text) => text.includes("def base"));
    const { hits } = await index.read(({ search }) => search.search(query, { mode: "semantic" }), { vectors: true });
    expect(hits[0].path).toBe("données/Tarif.py");
  });
}

describe("libSQL", () => conformance(async () => ({})));

describeWithServer("PostgreSQL", () => {
  const settings = async () => ({ database: { url: await freshDatabase(), repository: "Shop/app" } });
  conformance(settings);

  it("gives the same answers as libSQL", async () => {
    const folder = scratch(project);
    const [embedded, shared] = [await folder.open(), await folder.open(await settings())];
    expect(await answers(shared)).toEqual(await answers(embedded));
    edit(folder);
    expect(await answers(shared)).toEqual(await answers(embedded));
  });
});
