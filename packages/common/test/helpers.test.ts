import { setTimeout } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { CairnError, mapConcurrently, memoize, parsePlace } from "../src";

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

it("computes once for each key, and tries again after a rejection", async () => {
  const compute = vi.fn(async (key) => (compute.mock.calls.length === 1 ? Promise.reject(new Error("busy")) : key));
  const cached = memoize(compute);
  await expect(cached("a")).rejects.toThrow("busy");
  expect(await Promise.all([cached("a"), cached("a"), cached("b")])).toEqual(["a", "a", "b"]);
  expect(compute).toHaveBeenCalledTimes(3);
});

it.each([
  ["a.ts", { path: "a.ts" }],
  ["a.ts:3", { path: "a.ts", startLine: 3, endLine: 3 }],
  ["a.ts:3:14", { path: "a.ts", startLine: 3, endLine: 3 }],
  ["C:/a b.ts:3-9", { path: "C:/a b.ts", startLine: 3, endLine: 9 }],
  ["a.ts#L3-L9", { path: "a.ts", startLine: 3, endLine: 9 }],
])("reads the place %s", (text, place) => {
  expect(parsePlace(text)).toEqual(place);
});
