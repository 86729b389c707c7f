import { expect, test } from "vitest";
import { buildGraph } from "../src";

test("a missing path names first the place where the walk was lost, and no test", async () => {
  const files = {
    "click.py": "from .missing import send\ndef click():\n    send()\n",
    "job.py": "from clock import nightly\ndef save():\n    pass\n@nightly\ndef job():\n    save()\n",
    "test_job.py": "from clock import frozen\nfrom job import save\n@frozen\ndef test_save():\n    save()\n",
  };
  const graph = await buildGraph(Object.entries(files).map(([path, text]) => ({ path, text })));
  const { found, coverage } = await graph.path("click.py:2", "save");
  expect(found).toBe(false);
  expect(coverage.gaps.map(({ path, cause }) => `${path} ${cause}`)).toEqual(["click.py pending", "job.py outside"]);
});
