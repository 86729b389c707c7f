import { expect, it } from "vitest";
import { bestWindow, termCoverage, weighTerms } from "../src/best-lines";

const terms = weighTerms([
  { word: "signing", chunks: 1 },
  { word: "cookies", chunks: 61 },
]);
const lines = ["# signs a cookie", "cookie = read()", "", "log()", "sign(cookie)", "send()"];

it("weighs a rare word above a common one", () => {
  expect(termCoverage("sign()", terms)).toBeCloseTo(0.75);
});

it("picks the first lines that hold the most terms", () => {
  expect([bestWindow(lines, terms, { size: 1 }), bestWindow(lines.slice(1), terms, { size: 1 })]).toEqual([0, 3]);
});

it("quotes code from the start of its block, and passes over comments", () => {
  expect(bestWindow(lines, terms, { size: 3, isCode: (at) => /^\w/.test(lines[at]) })).toBe(3);
});
