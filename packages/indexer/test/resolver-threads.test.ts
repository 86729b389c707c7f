import { pathToFileURL } from "node:url";
import { expect, it, vi } from "vitest";
import { createResolverThreads, startResolvers } from "../src/prepare/resolver-threads";
import { contents, modules, scratch } from "./scratch";

// These projects are far too small to be given threads, so a test chooses them.
vi.mock("../src/prepare/resolver-threads", { spy: true });

const polyglot = {
  ...modules(140),
  "native/mill.c": '#include "table.js"\nint sift(void);\nint grind(void) { return sift(); }\n',
  "native/sift.c": "int sift(void) { return 1; }\n",
  "native/table.js": "export class Table { fill() {} }\n",
  "tools/fill": "#!/usr/bin/env node\nfunction run(thing) { thing.fill(); }\n",
};

it("resolves on several threads what one thread resolves", async () => {
  const alone = await contents(await scratch(polyglot).open());
  expect(vi.mocked(startResolvers).mock.results).toEqual([{ type: "return", value: undefined }]);
  vi.mocked(startResolvers).mockImplementationOnce((outlines) => createResolverThreads(outlines, 2));
  const shared = await contents(await scratch(polyglot).open());

  expect(startResolvers).toHaveBeenCalledTimes(2);
  expect(shared.edges).toEqual(alone.edges);
  const from = (path) => shared.edges.filter((edge) => edge.path === path && /calls|imports/.test(edge.kind));
  expect(from("native/mill.c").map(({ target }) => target?.path)).toEqual(["native/table.js", "native/sift.c"]);
  expect(from("tools/fill")).toMatchObject([{ state: "ambiguous", candidates: [{ path: "native/table.js" }] }]);
});

it("publishes nothing when a thread is lost, and builds on the next try", async () => {
  const script = pathToFileURL(scratch({ "worker.mjs": "process.exit(3);" }).at("worker.mjs"));
  vi.mocked(startResolvers).mockImplementationOnce((outlines) => createResolverThreads(outlines, 2, script));
  const index = await scratch({ "a.py": "def f(): pass\nf()\n" }).open();
  await expect(index.update()).rejects.toMatchObject({ code: "worker_failed" });
  expect((await contents(index)).edges).toContainEqual(expect.objectContaining({ kind: "calls", state: "resolved" }));
});
