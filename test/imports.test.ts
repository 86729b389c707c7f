// packages/graph/test/light-import.test.ts holds one more rule: `trace` loads no parser and no driver.
import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { buildSync } from "esbuild";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { published, readJson, root, workspaces } from "../scripts/checkout.mjs";
import { filesUnder } from "./support/sandbox";

/** The diagram of ARCHITECTURE.md. Any package may also use the private ones, which are inlined. */
const mayUse = {
  "@x/common": [],
  "@x/files": [],
  "@x/programs": [],
  "@x/storage": [],
  "@x/chunker": [],
  "@x/search": [],
  "@x/providers": [],
  "@x/graph": ["@x/chunker"],
  "@x/indexer": ["@x/chunker", "@x/graph", "@x/search"],
  "@x/research": ["@x/chunker", "@x/graph", "@x/search", "@x/indexer", "@x/providers"],
  "@x/mcp": ["@x/research"],
  "@x/cli": ["@x/research", "@x/mcp"],
};

const keptTo = [
  ["model vendors", /^(ai$|@ai-sdk\/)/, ["@x/providers"]],
  ["MCP", /^@modelcontextprotocol\//, ["@x/mcp"]],
  ["starting processes", /^((node:)?(child_process|cluster)|cross-spawn|execa)$/, ["@x/programs"]],
  ["the parser", /tree-sitter/, ["@x/chunker"]],
  ["terminals", /^(commander|node:tty)$/, ["@x/cli"]],
  ["SQL", /^(kysely|@x\/storage\/sql)$/, ["@x/storage", "@x/graph", "@x/search", "@x/indexer"]],
  ["libSQL", /libsql/, ["@x/storage", "@x/search", "@x/indexer"]],
  ["PostgreSQL", /^pg(-boss)?$/, ["@x/indexer"]],
];

const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];
const isRelative = (specifier) => specifier.startsWith(".");

const importsUnder = (folder, pattern) =>
  filesUnder(folder, pattern).flatMap((file) =>
    ts
      .preProcessFile(readFileSync(join(root, file), "utf8"), true, true)
      .importedFiles.map(({ fileName }) => ({ file, specifier: fileName })),
  );

const undeclared = (imports, declared) =>
  imports.filter(
    ({ specifier }) => !isRelative(specifier) && !isBuiltin(specifier) && !(packageOf(specifier) in declared),
  );

const sources = workspaces.map(({ folder, manifest }) => ({
  name: manifest.name,
  folder,
  manifest,
  imports: importsUnder(`${folder}/src`, /\.ts$/),
}));

describe.each(sources)("$name", ({ name, folder, manifest, imports }) => {
  test("uses only the packages below it", () => {
    const allowed = ["@x/common", "@x/files", "@x/programs", "@x/storage", ...mayUse[name]];
    const ours = imports.filter(({ specifier }) => specifier.startsWith("@x/"));
    expect(ours.filter(({ specifier }) => !allowed.includes(packageOf(specifier)))).toEqual([]);
  });

  test("reaches no file outside its folder", () => {
    const leaves = ({ file, specifier }) => !posix.join(file, "..", specifier).startsWith(`${folder}/`);
    expect(imports.filter(({ specifier }) => isRelative(specifier)).filter(leaves)).toEqual([]);
  });

  test("declares what its source imports", () => {
    const { dependencies, peerDependencies, devDependencies } = manifest;
    const declared = { ...dependencies, ...peerDependencies, ...devDependencies };
    // A module that is only types, such as `mdast`, is declared as `@types/mdast`.
    const hasTypes = ({ specifier }) => `@types/${specifier}` in declared;
    expect(undeclared(imports, declared).filter((each) => !hasTypes(each))).toEqual([]);
  });
});

test.each(keptTo)("knowledge of %s stays in its packages", (_, pattern, allowed) => {
  const users = sources.filter(({ imports }) => imports.some(({ specifier }) => pattern.test(specifier)));
  expect(users).not.toEqual([]);
  expect(allowed).toEqual(expect.arrayContaining(users.map(({ name }) => name)));
});

test.each(published)("what $folder imports once it is built is installed with it", ({ folder, manifest }) => {
  const declared = { ...manifest.dependencies, ...manifest.peerDependencies };
  // A real parser reads these, since bundled libraries hold `require` calls in strings.
  const entryPoints = filesUnder(`${folder}/dist`, /\.c?js$/);
  const options = { bundle: true, external: ["*"], platform: "node", format: "esm", outdir: "unused", write: false };
  const { inputs } = buildSync({
    ...options,
    absWorkingDir: root,
    entryPoints,
    metafile: true,
    logLevel: "error",
  }).metafile;
  const imports = entryPoints.flatMap((file) => inputs[file].imports.map(({ path }) => ({ file, specifier: path })));
  expect(imports).not.toEqual([]);
  expect(undeclared(imports, { ...declared, "<runtime>": true })).toEqual([]);
});

test("the root, which a git install takes for the command, has the command's dependencies", () => {
  const dependenciesOf = (folder) => readJson(join(root, folder, "package.json")).dependencies;
  expect(dependenciesOf(".")).toEqual(dependenciesOf("apps/cli"));
});
