import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { samples } from "../../packages/chunker/test/helpers";
import { published, readJson, root } from "../../scripts/checkout.mjs";
import { codeBlocks } from "../support/pages";
import { bakery, output, run, writeFiles } from "../support/sandbox";
import { testHosts } from "./hosts";
import { bareMachine, megabytesIn } from "./support";

const { folder, env, npmEnv, install, expectResearch } = bareMachine();
const packed = folder();
const tarballOf = (name) =>
  join(
    packed,
    readdirSync(packed).find((file) => file.startsWith(`x-${name}-`)),
  );
const tool = (name, args, cwd = root) => output(join(root, "node_modules/.bin", name), args, { cwd });

/** Runs a program that imports from the folder's node_modules, in a small project. */
const runFrom = (app, program) =>
  output("node", [join(writeFiles(app, { "program.mjs": program }), "program.mjs")], { cwd: folder(bakery), env });

beforeAll(() => output("npm", ["run", "pack", "--", packed], { cwd: root, env: npmEnv }));

describe("all the tarballs in one project", () => {
  let app: string;
  beforeAll(async () => {
    app = await install(...readdirSync(packed).map((file) => join(packed, file)));
  });

  test("none of our packages comes from a registry, and nothing has an install script", () => {
    const installed = Object.entries(readJson(join(app, "package-lock.json")).packages);
    const ours = installed.filter(([path]) => /node_modules\/@x\/[^/]+$/.test(path));
    expect(ours.map(([, { resolved }]) => resolved.split(":")[0])).toEqual(published.map(() => "file"));
    expect(installed.filter(([, { hasInstallScript }]) => hasInstallScript)).toEqual([]);
  });

  test("the command researches", () => expectResearch(join(app, "node_modules/.bin/cairn")));

  test("the library researches", async () => {
    expect(await runFrom(app, codeBlocks("packages/research/README.md", "js")[0])).toContain("settings.py:4");
  });

  testHosts(() => app, { folder, env });

  test("a strict TypeScript project gets real types", async () => {
    const imports = published.map(({ manifest }, at) => `export * as package${at} from "${manifest.name}";`);
    const host = `import { CairnError, openCodebase } from "@x/research";
      const { hits } = await (await openCodebase()).search({ query: "heat" });
      // @ts-expect-error A path is a string.
      hits[0].path satisfies number;
      // @ts-expect-error There is no such code.
      new CairnError("no_such_code", "");
      import { buildGraph, type Graph, type HostEdge, loadGraph } from "@x/graph";
      const edges: HostEdge[] = [{ from: "pay", to: "ship" }];
      const graph: Graph = await loadGraph(await (await buildGraph([], { edges })).save());
      // @ts-expect-error A file has a text.
      await graph.update({ add: [{ path: "a.ts" }] });`;
    writeFiles(app, { "host.mts": [...imports, host].join("\n") });
    const types = ["--types", "node", "--typeRoots", join(root, "node_modules/@types")];
    await tool("tsc", ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", ...types, "host.mts"], app);
  });

  describe.each(published.map(({ manifest }) => manifest.name.slice("@x/".length)))("@x/%s", (name) => {
    test("has its README, licence and types, and no sources or tests", () => {
      const files = readdirSync(join(app, "node_modules/@x", name), { recursive: true });
      expect(files).toEqual(
        expect.arrayContaining(["README.md", "LICENSE", expect.stringMatching(/^dist.index\.d\.c?ts$/)]),
      );
      expect(files.filter((file) => /^(src|test)\b/.test(file))).toEqual([]);
    });

    test("passes publint", () => tool("publint", ["run", "--strict", tarballOf(name)]));
    test("passes attw", () => tool("attw", ["--profile", "esm-only", "--no-definitely-typed", tarballOf(name)]));
  });
});

describe("the chunker alone", () => {
  let app: string;
  beforeAll(async () => {
    app = await install(tarballOf("chunker"));
  });

  test("brings only the guesser of encodings: no native code and no install script", () => {
    const { packages } = readJson(join(app, "package-lock.json"));
    expect(Object.keys(packages)).toEqual(["", "node_modules/@x/chunker", "node_modules/chardet"]);
    expect(Object.values(packages).filter(({ hasInstallScript }) => hasInstallScript)).toEqual([]);
    expect(readdirSync(app, { recursive: true }).filter((file) => /\.(node|gyp)$/.test(file))).toEqual([]);
  });

  test("runs its README's example", async () => {
    expect(await runFrom(app, codeBlocks("packages/chunker/README.md", "js")[0])).toContain("def area(radius)");
  });

  test("loads every grammar that it ships", async () => {
    const program = `import { chunkFile } from "@x/chunker";
      for (const [path, text] of Object.entries(${JSON.stringify(samples)})) {
        const { chunks, diagnostics } = await chunkFile({ path, text });
        if (diagnostics.length === 0 && chunks.some(({ symbol }) => symbol)) console.log(path);
      }`;
    const parsed = (await runFrom(app, program)).trim().split("\n");
    const shipped = readdirSync(join(app, "node_modules/@x/chunker/grammars")).filter((file) =>
      /^tree-sitter-.*\.wasm\.gz$/.test(file),
    );
    expect(parsed).toEqual(Object.keys(samples));
    expect(parsed).toHaveLength(shipped.length);
  });
});

test("the command installs globally from its tarball alone in under 100 MB, and says so when libSQL's binary is gone", async () => {
  const prefix = folder();
  await install("--global", "--prefix", prefix, tarballOf("cli"));
  const cairn = join(prefix, "bin/cairn");
  await expectResearch(cairn);
  expect(megabytesIn(prefix)).toBeLessThan(100);

  rmSync(join(prefix, "lib/node_modules/@x/cli/node_modules/@libsql"), { recursive: true });
  const { status, stderr } = await run(cairn, ["search", "settings"], { cwd: folder(bakery), env });
  expect(status).toBe(1);
  expect(stderr).toMatch(/libSQL has no binary.*--omit=optional/s);
});
