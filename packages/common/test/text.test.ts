import { expect, it } from "vitest";
import { clip, editDistance, plural, someOf } from "../src";

it("counts with separators", () => {
  const counted = [1, 999, 1_234_567].map((count) => plural(count, "file"));
  expect(counted).toEqual(["1 file", "999 files", "1,234,567 files"]);
});

it("says how many names it leaves out", () => {
  expect([someOf(["a", "b"], 2), someOf(["a", "b"], 1, 5)]).toEqual(["a, b", "a and 4 more"]);
});

it("never clips inside a character", () => {
  expect([clip("abcd", 4), clip("ab🔥d", 4)]).toEqual(["abcd", "ab…"]);
});

it("counts a swap as one edit, and gives up past the limit", () => {
  expect([editDistance("model", "mdoel", 2), editDistance("model", "wheat", 2)]).toEqual([1, Number.POSITIVE_INFINITY]);
});
