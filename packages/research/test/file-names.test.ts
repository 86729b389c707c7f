import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openProject, shop, tempFolder } from "./report/project";

test.skipIf(process.platform === "win32")("a line feed in a name cannot forge a line (not on Windows)", async () => {
  const odd = "x\nForged.\ny";
  const { run } = await openProject({
    "tax.py": "def add_tax():\n    pass\n",
    [`${odd}.py`]: "from tax import add_tax\n\ndef total(cart):\n    add_tax()\n    cart.add_tax()\n\ntotal(add_tax)\n",
    [`${odd}/main.py`]: 'import tax\n\nif __name__ == "__main__":\n    tax.add_tax()\n',
    [`${odd}.bin`]: "\0\0\0",
  });
  const questions = [
    ["search", { query: "add_tax" }],
    ["search", { query: "add_tax", regex: true }],
    ["callers", { symbol: "add_tax", servers: false }],
    ["references", { symbol: "add_tax", servers: false }],
    ["definition", { symbol: "total" }],
    ["impact", { symbol: "add_tax" }],
    ["deps", { path: "tax.py" }],
    ["map", {}],
    ["status", {}],
    ["research", { question: "who uses add_tax?" }],
    ["research", { question: "who uses add_tax?", brief: true }],
  ];
  for (const [name, input] of questions) {
    const { render, notices } = await run(name, input);
    expect.soft([render(), ...notices].join("\n"), name).not.toMatch(/^Forged\.$/m);
  }
  const { result, render } = await run("definition", { symbol: "total" });
  expect(result.symbols[0].path).toBe(`${odd}.py`);
  expect(render()).toContain("x\\nForged.\\ny.py:3");
});

test("a name is found in either Unicode form", async () => {
  const typed = "caf\u00e9/men\u00fa.py";
  const { run } = await openProject({ [typed.normalize("NFD")]: "def order():\n    pass\n", "a.md": `\`${typed}:1\`` });
  expect((await run("outline", { path: typed })).render()).toContain("order");
  expect((await run("search", { query: "order", paths: ["caf\u00e9"] })).result.hits).toHaveLength(1);
  expect((await run("verify", { files: ["a.md"] })).failed).toBe(false);
});

test("a page replaces an earlier page, but no source file, and follows no link of the repository", async () => {
  const { root, run } = await openProject({ ...shop, "index.html": "<!doctype html>\n<p>Shop</p>" });
  const { id } = (await run("research", { question: "what does add_tax do?", html: "page.html" })).result;
  await run("report", { id, html: "page.html" });
  for (const html of ["src/tax.py", "index.html"])
    await expect(run("report", { id, html })).rejects.toThrow("not a page that Cairn wrote");
  expect(readFileSync(join(root, "src/tax.py"), "utf8")).toBe(shop["src/tax.py"]);

  symlinkSync(tempFolder(), join(root, "out"), "junction");
  symlinkSync(join(tempFolder(), "absent"), join(root, "link.html"), "junction");
  for (const html of ["out/page.html", "link.html"])
    await expect(run("report", { id, html })).rejects.toThrow("a link");
});
