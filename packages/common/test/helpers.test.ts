import { setTimeout } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { CairnError, mapConcurrently, roleOf } from "../src";

it.each([
  ["src/app.py", "source"],
  ["src/contest.py", "source"],
  ["src/main/java/com/example/App.java", "source"],
  ["src/test/java/AppTest.java", "test"],
  ["pkg/router_test.go", "test"],
  ["ui/button.spec.tsx", "test"],
  ["docs/conf.py", "docs"],
  ["examples/hello.rs", "example"],
  ["third_party/zlib/test/a.c", "vendored"],
])("%s is %s", (path, role) => {
  expect(roleOf(path)).toBe(role);
});

it("recognises an error from another copy of the class", async () => {
  vi.resetModules();
  const other = await import("../src/errors");
  expect(other.CairnError).not.toBe(CairnError);
  expect(new other.CairnError("not_found", "")).toBeInstanceOf(CairnError);
  expect(new Error("")).not.toBeInstanceOf(CairnError);
});

it("maps in order, and starts nothing after a failure", async () => {
  expect(await mapConcurrently([30, 1, 10], 2, (ms) => setTimeout(ms, ms))).toEqual([30, 1, 10]);
  const started = [];
  const failing = mapConcurrently([1, 2, 3], 1, async (n) => started.push(n) === 2 && Promise.reject(new Error("two")));
  await expect(failing).rejects.toThrow("two");
  expect(started).toEqual([1, 2]);
});
