import { loadTokenCounter } from "@x/providers";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chooseSamples } from "../../src/answer/brief/patterns";
import { asksToAdd } from "../../src/answer/evidence/question";
import { openProject, scriptedModel, shop } from "../report/project";

const question = "How is tax added?";
const noServers = { config: { language_servers: { enabled: false } } };

async function openBriefs(files, overrides = {}) {
  const project = await openProject(files, { ...noServers, ...overrides });
  const brief = async (asked = question) => (await project.run("research", { question: asked, brief: true })).result;
  return { ...project, brief };
}

const sectionOf = (markdown, title) => markdown.split("\n## ").find((part) => part.startsWith(title)) ?? "";

test("gives findings, callers, docs, the project and unknowns", async () => {
  const { brief } = await openBriefs({
    ...shop,
    "AGENTS.md": "# Tax\n\nTax is added by `add_tax`, never by `apply_vat`.\n",
    "pyproject.toml": '[project.scripts]\nshop = "main:run_shop"\n',
  });
  const { markdown, id } = await brief();
  expect(markdown).toMatch(new RegExp(`Read \\d of \\d matching files\\. Full report: ${id}`));
  expect(sectionOf(markdown, "Findings")).toContain("`add_tax` (`src/tax.py:4-6`): Adds tax at the standard rate.");
  expect(sectionOf(markdown, "Connections")).toContain("`add_tax` is called by `cart_total` (`src/cart.py:7`)");
  expect(sectionOf(markdown, "Docs")).toContain('`AGENTS.md:1-3` "Tax": names `add_tax`, which the code defines.');
  expect(sectionOf(markdown, "Project")).toContain("command shop (`src/main.py:5`)");
  expect(markdown).toContain("## Unknowns");
});

describe("how do I add X?", () => {
  test.each([
    ["How do I add a CSV exporter?", true],
    ["what is the best way to support YAML?", true],
    ["Add a retry option", true],
    ["I want to let customers pay later. What can I build on?", true],
    ["I want to understand refunds", false],
    ["How is tax added?", false],
    ["What does the cart call to add tax?", false],
    ["How does the cart add tax?", false],
  ])("%j asks to add: %s", (asked, expected) => {
    expect(asksToAdd(asked)).toBe(expected);
  });

  test("names the closest example, its base and the registrar, and samples the shape", async () => {
    const exporter = (name) =>
      `from base import Exporter\n\n\nclass ${name}Exporter(Exporter):\n    def export_rows(self, rows):\n        return rows\n`;
    const { brief } = await openBriefs({
      "base.py": "class Exporter:\n    def export_rows(self, rows):\n        raise NotImplementedError\n",
      "registry.py": "def register_exporter(name, exporter):\n    known[name] = exporter\n",
      "as_csv.py": exporter("Csv"),
      "as_json.py": exporter("Json"),
    });
    const { markdown } = await brief("How do I add an exporter for a CSV dialect?");
    const advice = sectionOf(markdown, "An example to follow");
    expect(advice).toContain("The closest existing code is `CsvExporter` (`as_csv.py:4`).");
    expect(advice).toContain("It extends `Exporter` (`base.py:1`), like `JsonExporter`.");
    expect(markdown).toContain("`register_exporter` (`registry.py:1-2`)");
    expect(sectionOf(markdown, "Same shape")).toContain("`JsonExporter` (`as_json.py:4-6`): leaf; 6 lines, read whole");
  });
});

test("samples the most imported, the newest and an entry point before a leaf", () => {
  const files = ["leaf", "main", "fresh", "hub"].map((path) => ({ path, modifiedMs: path === "fresh" ? 1e6 : 0 }));
  const samples = chooseSamples(
    files,
    new Map([
      ["hub", 9],
      ["fresh", 1],
    ]),
    new Set(["main"]),
  );
  expect(samples.map(({ file, reason }) => `${file.path}: ${reason}`)).toEqual([
    "hub: most imported",
    "fresh: newest",
    "main: entry point",
  ]);
});

describe("an earlier finding", () => {
  async function answered(utility) {
    const model = scriptedModel(() => "## Overview\n`add_tax` (`src/tax.py:4-6`) applies the rate.");
    const project = await openBriefs(shop, { model: async (role) => (role === "synthesis" ? model : utility) });
    await project.brief();
    return { ...project, calls: () => model.requests.filter(({ prompt }) => !prompt.includes("Statement 1:")).length };
  }

  test("costs the utility model no call until a relevant file appears", async () => {
    const utility = scriptedModel(() => "standard rate");
    const { brief, write } = await answered(utility);
    const spent = utility.requests.length;
    expect([typeof (await brief()).reused, utility.requests.length]).toEqual(["string", spent]);
    write("src/duty.py", "def add_import_tax(amount):\n    return amount\n");
    expect((await brief()).reused).toBeUndefined();
  });

  test("is the answer while its code only moves", async () => {
    const { brief, write, calls } = await answered();
    write("src/tax.py", `\n\n${shop["src/tax.py"]}`);
    write("src/paint.py", "def paint():\n    pass\n");
    const { markdown, reused } = await brief();
    expect([calls(), typeof reused]).toEqual([1, "string"]);
    expect(sectionOf(markdown, "Answer")).toContain("`add_tax` (`src/tax.py:6-8`) applies the rate.");
  });

  test.each([
    ["cited code changes", "src/tax.py", shop["src/tax.py"].replace("round", "floor")],
    ["a relevant file appears", "src/duty.py", "def add_import_tax(amount):\n    return amount\n"],
  ])("is not reused once %s", async (_, path, text) => {
    const { brief, write, calls } = await answered();
    write(path, text);
    expect([(await brief()).reused, calls()]).toEqual([undefined, 2]);
  });
});

test("shows a note, and only counts it once it is stale", async () => {
  const { brief, run, write } = await openBriefs(shop);
  await brief();
  await run("memoryAdd", { text: "Tax is rounded twice.", kind: "pitfall", citations: ["src/tax.py:6"] });
  expect((await brief()).markdown).toContain("pitfall: Tax is rounded twice. (`src/tax.py:6`)");
  write("src/tax.py", shop["src/tax.py"].replace("round", "floor"));
  const { markdown } = await brief();
  expect(markdown).not.toContain("rounded twice");
  expect(markdown).toContain("1 stale note left out");
});

test("stays under 2,000 tokens on text that tokenizes badly", async () => {
  const noise = fc.sample(fc.stringMatching(/^[\u{3400}-\u{4db5}]{60}$/u), { seed: 1, numRuns: 14 });
  const files = noise.map((word, at) => [
    `${word}/${at}.py`,
    `def tax_${word}():\n    """Adds tax ${word.repeat(4)}"""\n`,
  ]);
  const { brief } = await openBriefs(Object.fromEntries(files));
  const { markdown } = await brief(`${noise.join(" ")} tax`);
  expect((await loadTokenCounter())(markdown)).toBeLessThan(2000);
  expect(markdown).toMatch(/left out for length[\s\S]*## Findings/);
});
