import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../../scripts/checkout.mjs";
import { filesUnder } from "../../../test/support/sandbox";

test.each(["cli", "mcp"])("apps/%s builds on public exports alone", (app) => {
  const sources = filesUnder(`apps/${app}/src`, /\.ts$/);
  const reachesInside = (file) => /"@x\/\w+\/(internal|dist|src)\b/.test(readFileSync(join(root, file), "utf8"));
  expect(sources).not.toEqual([]);
  expect(sources.filter(reachesInside)).toEqual([]);
});
