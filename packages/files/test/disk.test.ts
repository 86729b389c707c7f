import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { replaceFile, within } from "../src/disk";

it("tells a path outside a folder from a name that starts with dots", () => {
  const paths = ["a/..b/c", "a", "ab", "."].map((path) => within(resolve("a"), resolve(path)));
  expect(paths).toEqual(["..b/c", "", undefined, undefined]);
});

it("leaves no draft behind when a file cannot be replaced", () => {
  const folder = mkdtempSync(join(tmpdir(), "cairn-files-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "taken"));
  expect(() => replaceFile(join(folder, "taken"), "text")).toThrow(/Cannot write .*taken/);
  expect(readdirSync(folder)).toEqual(["taken"]);
});
