import { expect, it } from "vitest";
import { contents, modules, scratch } from "./scratch";

// Python is the largest family, so it is resolved first, and C while JavaScript is still to be parsed.
const polyglot = {
  ...modules(150),
  "native/mill.c": `#include "table.js"\nint sift(void);\nint grind(void) { return sift(); }\n${"/* padding */\n".repeat(50)}`,
  "native/sift.c": "int sift(void) { return 1; }\n",
  "native/table.js": "export class Table { fill() {} }\n",
  "tools/fill": "#!/usr/bin/env node\nfunction run(thing) { thing.fill(); }\n",
};

it("resolves one family while parsing the next, and gets what a single pass gets", async () => {
  const whole = await contents(await scratch(polyglot).open());
  const folder = scratch({ "m0.py": polyglot["m0.py"] });
  const updated = await folder.open();
  await updated.update();
  folder.write(polyglot);

  expect(whole.edges).toEqual((await contents(updated)).edges);
  const from = (path) => whole.edges.filter((edge) => edge.path === path && /calls|imports/.test(edge.kind));
  expect(from("native/mill.c").map(({ target }) => target?.path)).toEqual(["native/table.js", "native/sift.c"]);
  expect(from("tools/fill")).toMatchObject([{ state: "ambiguous", candidates: [{ path: "native/table.js" }] }]);
});
