import { expect, test } from "vitest";
import { commentLines } from "../src/languages/profiles";

// Each line starts with `c` if it is a comment, and with `.` if it is not.
test.each([
  ["c", ".#include <a.h>", "c/* one", "ctwo */", "./* size */ int a;", "c// three", ".*p = 1; // four"],
  ["java", "cthe end of a comment", "c */", ".int a;"],
  ["typescript", "c * the middle of a comment"],
  ["python", "c#one", 'cr"""Two', "cthree", 'c"""', '.sql = """', ".# kept", '."""', ".// 2", "c'''Four.'''\r"],
  ["rust", ".#[test]", "c/// One."],
  ["php", ".#[Route]", "c# one", "c#"],
  ["lua", "c--[[ one", "ctwo ]]", "c-- three", ".a = 1"],
  ["markdown", ".# Title", ".* item", "c<!-- one -->"],
  [undefined, "c# one", "c// two", ".#define A", 'c"""Three."""', ".a = 1"],
])("finds the comments of %s", (language, ...marked) => {
  const lines = marked.map((line) => line.slice(1));
  expect(commentLines(lines, language).map((is, at) => (is ? "c" : ".") + lines[at])).toEqual(marked);
});
