// The order of folders inside a package, as ARCHITECTURE.md draws it. imports.test.ts holds the order of packages.
import { posix } from "node:path";
import { describe, expect, test } from "vitest";
import { workspaces } from "../scripts/checkout.mjs";
import { cyclesAcrossFolders, importsOf, importsWithin } from "./support/import-graph";
import { filesUnder } from "./support/sandbox";

/**
 * The layers of a folder, from the top. A part may import those in lower layers, types included, and none in its own.
 * "." stands for the files that lie directly in the folder and are not listed by name.
 */
const orders = {
  "packages/research/src": [
    ["."],
    ["app"],
    ["commands"],
    ["answer", "config"],
    ["navigation", "memory"],
    ["citations"],
    ["document"],
  ],
  "packages/research/src/answer": [
    ["brief", "bug-report", "explain", "history"],
    ["report", "investigation"],
    ["synthesis"],
    ["evidence", "reading"],
    ["model"],
  ],
  "packages/graph/src": [
    ["index.ts", "internal.ts", "browser.ts"],
    ["builtin"],
    ["languages", "frameworks"],
    ["standalone"],
    ["update"],
    ["query"],
    ["store"],
    ["resolve"],
    ["facts"],
    ["profile", "walk"],
    ["."],
  ],
  "packages/indexer/src": [
    ["."],
    ["live"],
    ["embedded", "postgres"],
    ["freshness"],
    ["generations"],
    ["prepare"],
    ["discovery"],
    ["git"],
    // The worker's address has to be worked out by a file that is built beside it.
    ["model", "worker-script.ts"],
  ],
};

/** The part of `order` that a file belongs to. */
function partOf(order, path) {
  const [first, ...rest] = path.split("/");
  return rest.length > 0 || order.flat().includes(first) ? first : ".";
}

function importsAgainst(order, imports) {
  const layerOf = (path) => order.findIndex((layer) => layer.includes(partOf(order, path)));
  return imports.filter(({ from, to }) => partOf(order, from) !== partOf(order, to) && layerOf(from) >= layerOf(to));
}

const described = (imports) => imports.map(({ from, to }) => `${from} -> ${to}`);
const isUnder = (path, ...folders) => folders.some((folder) => path.startsWith(`${folder}/`));

describe.each(Object.entries(orders))("%s", (folder, order) => {
  test("has exactly the parts that its order lists", () => {
    const parts = filesUnder(folder, /\.ts$/).map((file) => partOf(order, posix.relative(folder, file)));
    expect([...new Set(parts)].sort()).toEqual(order.flat().sort());
  });

  test("imports only downwards", () => {
    const inside = importsWithin(folder).filter(({ to }) => !isUnder(to, ".."));
    expect(described(importsAgainst(order, inside))).toEqual([]);
  });
});

test("research's features take plain options, and never read the configuration", () => {
  const readers = importsWithin("packages/research/src").filter(({ to }) => isUnder(to, "config"));
  const features = readers.filter(({ from }) => from.includes("/") && !isUnder(from, "app", "commands", "config"));
  expect(described(features)).toEqual([]);
});

test("the graph's engine imports no language", () => {
  const users = importsWithin("packages/graph/src").filter(({ to }) => isUnder(to, "languages"));
  expect(users).not.toEqual([]);
  const isEngine = (path) => !/^(index|internal)\.ts$/.test(path) && !isUnder(path, "builtin", "languages");
  expect(described(users.filter(({ from }) => isEngine(from)))).toEqual([]);
});

test.each(workspaces)("no cycle of value imports crosses folders in $folder", ({ folder }) => {
  expect(cyclesAcrossFolders(importsWithin(`${folder}/src`))).toEqual([]);
});

describe("the checks", () => {
  const value = (from, to) => ({ from, to, isValue: true });

  test("notice an import that points up or sideways", () => {
    const imports = [value("top/a.ts", "left/b.ts"), value("left/b.ts", "top/a.ts"), value("left/b.ts", "right/c.ts")];
    expect(importsAgainst([["top"], ["left", "right"]], imports)).toEqual(imports.slice(1));
  });

  test("notice a cycle, unless it stays in one folder or passes through a type import", () => {
    const there = [value("a/1.ts", "a/2.ts"), value("a/2.ts", "a/1.ts"), value("a/2.ts", "b/3.ts")];
    expect(cyclesAcrossFolders([...there, { from: "b/3.ts", to: "a/1.ts", isValue: false }])).toEqual([]);
    expect(cyclesAcrossFolders([...there, value("b/3.ts", "a/1.ts")])).toContain(
      "a/2.ts -> b/3.ts -> a/1.ts -> a/2.ts",
    );
  });

  test.each([
    ['import type { A } from "./a"', false],
    ['import { type A } from "./a"', false],
    ['export type { A } from "./a"', false],
    ['type A = import("./a").A', false],
    ['import { type A, b } from "./a"', true],
    ['import "./a"', true],
    ['export * from "./a"', true],
    ['const load = () => import("./a")', true],
  ])("read `%s`", (text, isValue) => {
    expect(importsOf(text)).toEqual([{ specifier: "./a", isValue }]);
  });
});
