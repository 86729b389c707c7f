import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { writeReport } from "../../src/answer/report/write-report";
import { findingById, recallFinding, saveFinding } from "../../src/memory/findings";
import { evidenceOf, openProject, scriptedModel, shop, tempFolder } from "../report/project";

const question = "How is tax added?";

async function withFinding({ overrides = {}, model = scriptedModel(["`add_tax` (`src/tax.py:1-6`) rounds."]) } = {}) {
  const project = await openProject(shop, overrides);
  const report = await writeReport({ ...(await evidenceOf(shop)), model });
  const finding = { report, brief: "Totals: `src/cart.py:4-7`.", relevantFiles: ["src/tax.py"] };
  const id = await project.read((context, snapshot) => saveFinding(context, snapshot, finding));
  const recall = (key = { question }) => project.read((context, snapshot) => recallFinding(context, snapshot, key));
  const byId = (wanted = id) => project.read((context, snapshot) => findingById(context, snapshot, wanted));
  return { ...project, id, report, recall, byId };
}

test("the same question recalls the same report, also after a rebuild; another does not", async () => {
  const { recall, report, run } = await withFinding();
  await run("index", { force: true });
  expect((await recall({ question: " how is  tax added" })).report).toEqual(report);
  expect(await recall({ question: "How is tax removed?" })).toBeUndefined();
  expect(await recall({ question, variant: "deeper" })).toBeUndefined();
});

test("moved code is cited at its new place everywhere, and changed evidence that was not cited is dropped", async () => {
  const { recall, write, remove, run } = await withFinding();
  remove("src/tax.py");
  write("src/vat.py", `\n${shop["src/tax.py"]}`);
  write("src/cart.py", `\n\n${shop["src/cart.py"]}`);
  write("src/main.py", "pass\n");
  const { report, brief } = await recall();
  expect(brief).toBe("Totals: `src/cart.py:6-9`.");
  expect(report.markdown).toContain("`add_tax` (`src/vat.py:2-7`) rounds.");
  expect(report.sources.map(({ path }) => path)).toEqual(["src/cart.py", "src/vat.py", "tests/test_tax.py"]);
  expect(JSON.stringify([report.sections[0], report.citations.map(({ path }) => path)])).not.toContain("src/tax.py");
  write("report.md", report.markdown);
  expect((await run("verify", { files: ["report.md"], strict: true })).failed).toBe(false);
});

test("a stale finding is neither recalled nor served by id", async () => {
  const { recall, byId, write, run, id } = await withFinding();
  write("src/cart.py", shop["src/cart.py"].replace("item.price", "item.cost"));
  expect(await recall()).toBeUndefined();
  await expect(byId()).rejects.toThrow("is stale: src/cart.py:4-7 changed");
  expect((await run("memoryList")).result.memories).toMatchObject([{ id, kind: "finding", state: "stale" }]);
  await run("memoryForget", { id });
  await expect(byId()).rejects.toThrow("No finding");
});

test("a report whose model failed is kept by id, but the question is asked afresh", async () => {
  const { recall, byId } = await withFinding({ model: scriptedModel([new Error("Down")]) });
  expect(await recall()).toBeUndefined();
  expect((await byId()).report.modelError).toContain("Down");
});

test("a damaged finding costs a notice, and an id is never a path", async () => {
  const { write, id, run, byId } = await withFinding();
  write(`.cairn/findings/${id}.json`, '{"version":1}');
  expect((await run("memoryList")).notices).toEqual([expect.stringContaining(`Skipped the finding ${id}`)]);
  await expect(byId("../../package")).rejects.toMatchObject({ code: "not_found" });
});

test("with no checkout, findings last as long as the process and touch no disk", async () => {
  const root = tempFolder();
  const { byId, report } = await withFinding({
    overrides: { root, config: { database: { url: "postgres://shared" } } },
  });
  expect((await byId()).report).toEqual(report);
  expect(readdirSync(root)).toEqual([]);
});

test("processes that save findings at once lose none, and damage none", async () => {
  const { root, run } = await openProject(shop);
  await run("index");
  const script = `
    const [entry, root, config, word] = process.argv.slice(1);
    const { openCodebase } = await import(entry);
    const codebase = await openCodebase({ root, env: { XDG_CONFIG_HOME: config }, config: { embedding: { provider: "none" } } });
    for (const question of ["tax", word, "tax", "tax"]) await codebase.research({ question });
    await codebase.close();`;
  const shared = [
    "--input-type=module",
    "-e",
    script,
    new URL("../../dist/index.js", import.meta.url).href,
    root,
    tempFolder(),
  ];
  await Promise.all(["cart", "shop"].map((word) => promisify(execFile)(process.execPath, [...shared, word])));
  const { result, notices } = await run("memoryList");
  expect([result.memories.map(({ text }) => text).sort(), notices]).toEqual([["cart", "shop", "tax"], []]);
});
