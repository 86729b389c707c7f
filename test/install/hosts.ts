// What a host does with the installed packages: the examples, CommonJS, bundles and a browser.
import { once } from "node:events";
import { cpSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/checkout.mjs";
import { bakery, output, writeFiles } from "../support/sandbox";
import { onPath } from "./support";

const executablePath = ["chromium", "chromium-browser", "google-chrome"].map(onPath).find(Boolean);

/** Adds the tests to the current suite. `appOf` gives the project in which every tarball is installed. */
export function testHosts(appOf: () => string, { folder, env }) {
  const node = (args, cwd) => output("node", args, { cwd, env });
  const example = (name, cwd, ...args) => node([join(appOf(), "examples", name, "index.mjs"), ...args], cwd);
  const grammars = () => join(appOf(), "node_modules/@x/chunker/grammars");
  const bundle = (contents, options) =>
    build({ stdin: { contents, resolveDir: appOf() }, bundle: true, logLevel: "silent", ...options });

  beforeAll(() => {
    cpSync(join(root, "examples"), join(appOf(), "examples"), { recursive: true });
    // The host's own bundler. The link lies beside the examples, so the project's node_modules stays as npm left it.
    writeFiles(appOf(), { "examples/node_modules/.keep": "" });
    symlinkSync(join(root, "node_modules/esbuild"), join(appOf(), "examples/node_modules/esbuild"), "junction");
  });

  test.each(["outline.cjs", "outline.mjs"])("the bundled chunker runs as %s, with nothing installed", async (file) => {
    const cwd = folder(bakery);
    await example("bundled-chunker", cwd, file);
    expect(await node([file, "settings.py"], cwd)).toMatch(/^4-6\t\w{8}\tdef read_settings\(path\)$/m);
  });

  test("the saved search index follows its folder from one run to the next", async () => {
    const cwd = folder({ ...bakery, "old.md": "Nothing." });
    expect(await example("saved-search", cwd)).toMatch(/^3 added.*\nsettings\.py:4\tcode\tread_settings\n/);
    rmSync(join(writeFiles(cwd, { "main.py": "def bake_rye(): pass\n" }), "old.md"));
    expect(await example("saved-search", cwd, "rye")).toBe(
      "0 added, 1 updated, 1 unchanged, 1 removed\nmain.py:1\tcode\tbake_rye\n",
    );
  });

  test("the agent reads the code through a tool, and says that its model is scripted", async () => {
    const answer = await example("agent", folder(bakery), ".", "where are settings read?");
    expect(answer).toMatch(/^\[Scripted model.*return json\.load/s);
  });

  const graphProgram = `const { buildGraph, loadGraph } = require("@x/graph");
    const wasm = process.argv[2];
    buildGraph(Object.entries(${JSON.stringify(bakery)}).map(([path, text]) => ({ path, text })), { wasm })
      .then(async (graph) => (await loadGraph(await graph.save())).callers("read_settings"))
      .then(({ edges }) => console.log(edges[0].source.name));`;

  test("CommonJS can require every library", async () => {
    const libraries = ["chunker", "search", "indexer", "providers", "research", "mcp"];
    const program = [...libraries.map((name) => `require("@x/${name}");`), graphProgram].join("\n");
    expect(await node(["host.cjs"], writeFiles(appOf(), { "host.cjs": program }))).toBe("main\n");
  });

  test.each([
    ["cjs", "graph.cjs"],
    ["esm", "graph.mjs"],
  ] as const)("the graph works in a bundle of format %s, given the grammars", async (format, file) => {
    const cwd = folder();
    await bundle(graphProgram, { platform: "node", format, outfile: join(cwd, file) });
    expect(await node([file, grammars()], cwd)).toBe("main\n");
  });

  test("search works in a bundle that leaves out its driver", async () => {
    const program = `import { indexDocuments } from "@x/search";
      console.log((await (await indexDocuments({ documents: [{ path: "a", text: "rye" }] })).search("rye")).total);`;
    const outfile = join(appOf(), "search.mjs");
    await bundle(program, { platform: "node", format: "esm", external: ["libsql"], outfile });
    expect(await node([outfile], folder())).toBe("1\n");
  });

  describe.skipIf(!executablePath)("in a browser (skipped unless chromium is on PATH)", () => {
    let browser: Browser;
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    });
    afterAll(() => browser?.close());

    test("the page walks its edges", async () => {
      const cwd = folder();
      await example("browser-walk", cwd);
      const page = await browser.newPage({ offline: true });
      await page.goto(pathToFileURL(join(cwd, "walk-page/page.html")).href);
      await page.getByText("More lies deeper.").waitFor();
      expect(await page.getByRole("listitem").count()).toBe(5);
      await page.getByLabel("Depth").fill("3");
      await page.getByText("That is all.").waitFor();
      expect(await page.getByRole("listitem").last().textContent()).toBe("checkout → payments → ledger → archive");
    });

    test("the chunker fetches its grammars, and gives the chunks that it gives in Node", async () => {
      const server = createServer(({ url }, response) =>
        response.end(url.endsWith(".gz") ? readFileSync(join(grammars(), basename(url))) : "<!doctype html>"),
      );
      await once(server.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void server.close());
      const file = { path: "settings.py", text: bakery["settings.py"] };
      const script = 'import { chunkFile } from "@x/chunker"; globalThis.chunkFile = chunkFile;';
      const { outputFiles } = await bundle(script, { platform: "browser", write: false });
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      await page.addScriptTag({ content: outputFiles[0].text });
      const inBrowser = await page.evaluate(`chunkFile(${JSON.stringify({ ...file, wasm: "/assets/grammars" })})`);

      const print = `${script} console.log(JSON.stringify(await chunkFile(${JSON.stringify(file)})));`;
      expect(inBrowser).toEqual(JSON.parse(await node(["--input-type=module", "-e", print], appOf())));
      expect(inBrowser).toMatchObject({ chunks: [{}, { symbol: "read_settings" }] });
    });
  });
}
