// test/fixtures/surface/ holds a frozen copy of test/surface/ for each release. Never edit one: what it promises has to
// stay in the current record, which surface.test.ts keeps true.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { root } from "../scripts/checkout.mjs";
import { brokenExports, brokenLines } from "./support/compatibility";

const read = (...path) => readFileSync(join(root, "test", ...path), "utf8");

describe.each(readdirSync(join(root, "test/fixtures/surface")))("the surface of release %s", (version) => {
  test.each([
    ["exports", brokenExports],
    ["commands", brokenLines],
    ["mcp-tools", brokenLines],
    ["settings", brokenLines],
  ])("keeps its %s", (name, breaksBetween) => {
    expect(breaksBetween(read("fixtures/surface", version, `${name}.txt`), read("surface", `${name}.txt`))).toEqual([]);
  });
});

describe("a change to the exports", () => {
  const record = `# @x/a (. ./extra)
find: (query: { limit?: number; text: string }) => Promise<Node>

# Types
Node = { children: Array<Node>; kind: "file" | "folder" }`;

  test.each([
    [/Node/g, "Entry", []],
    ["limit?", "cursor?: string; limit?", []],
    ['"file"', '"file" | "link"', []],
    ["kind:", "close: () => void; kind:", []],
    [" ./extra", "", ["@x/a ./extra is gone"]],
    ["find:", "search:", ["@x/a find is gone"]],
    ["limit?: number; ", "", ["@x/a find.query.limit is gone"]],
    ["limit?", "limit", ["@x/a find.query.limit is now required"]],
    ["limit?", "cursor: string; limit?", ["@x/a find.query.cursor is new and not optional"]],
    ["text: string", "text: number", ["@x/a find.query.text lost string"]],
    ['"file" | ', "", ['@x/a find().kind lost "file"']],
    ["kind:", "kind?:", ["@x/a find().kind is now optional"]],
    ["Promise<Node>", "Promise<Node | undefined>", ["@x/a find() may now be absent"]],
  ])("from %s to %s breaks %j", (from, to, breaks) => {
    expect(brokenExports(record, record.replace(from, to))).toEqual(breaks);
  });
});

test.each([
  ["tool\ntool mode: a | b | c\ntool path?: string\nother\nother id: string", []],
  ["tool\ntool mode?: a | b", []],
  ["tool\ntool mode: a", ["tool mode is gone or narrower"]],
  ["tool\ntool mode: a | b\ntool path: string", ["tool path is new and not optional"]],
])("a tool that becomes %j breaks %j", (current, breaks) => {
  expect(brokenLines("tool\ntool mode: a | b", current)).toEqual(breaks);
});
