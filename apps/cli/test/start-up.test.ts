import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import v8 from "node:v8";
import { expect, onTestFinished, test, vi } from "vitest";
import { tuneEngineFor } from "../src/tune-engine";
import { bin, scratch } from "./scratch";

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

test("bytecode goes to the user's cache, and a damaged or unwritable cache changes nothing", () => {
  const { root, home } = scratch();
  const run = (XDG_CACHE_HOME) =>
    execFileSync(process.execPath, [bin, "config", "show"], {
      cwd: root,
      env: { HOME: home, XDG_CACHE_HOME },
    }).toString();
  const installation = () => ["bin", "dist", "."].map((folder) => readdirSync(join(bin, "../..", folder)));
  const before = installation();
  const output = run(home);
  const saved = filesUnder(join(home, "cairn", "bytecode"));
  expect(saved).not.toEqual([]);
  for (const file of saved) writeFileSync(file, "damaged");
  expect(run(home)).toBe(output);
  expect(run(saved[0])).toBe(output);
  expect(installation()).toEqual(before);
});

test("V8 is tuned once, for a large update, with flags that it knows", ({ skip }) => {
  skip(Number.parseInt(process.versions.v8, 10) > 13, "this V8 is left as it is");
  const setFlags = vi.spyOn(v8, "setFlagsFromString").mockImplementation(() => {});
  onTestFinished(() => setFlags.mockRestore());
  const progress = (code, total) => tuneEngineFor({ type: "progress", code, step: "Any words", total });
  progress("indexing", 5);
  progress("embedding", 5000);
  expect(setFlags).not.toHaveBeenCalled();
  progress("indexing", 5000);
  progress("indexing", 5000);
  expect(setFlags).toHaveBeenCalledOnce();
  const flags = setFlags.mock.calls[0][0].split(" ");
  expect(
    execFileSync(process.execPath, [...flags, "-p", "1 + 1"])
      .toString()
      .trim(),
  ).toBe("2");
});
