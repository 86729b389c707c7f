import fc from "fast-check";
import { expect, test } from "vitest";
import { trace } from "../src/walk/trace";

function host(pairs) {
  const asked = [];
  const edges = pairs.map(([from, to]) => ({ from, to }));
  const neighbours = (nodes) => {
    asked.push(nodes.join(""));
    return edges.filter(({ from }) => nodes.includes(from));
  };
  return { neighbours, asked };
}

const ring = ["ab", "ac", "bd", "cd", "de", "ea"];

test("asks once for each level, and ends on a cycle", async () => {
  const edges = host(ring);
  const { nodes, stop } = await trace(edges, { from: ["a"], maxDepth: 10 });
  expect([...nodes].map(([node, { depth }]) => node + depth)).toEqual(["a0", "b1", "c1", "d2", "e3"]);
  expect([edges.asked, stop]).toEqual([["a", "bc", "d", "e"], "exhausted"]);
});

test.each([
  [{ maxDepth: 2 }, "depth", 4],
  [{ maxDepth: 3 }, "exhausted", 5],
  [{ maxNodes: 4 }, "nodes", 4],
  [{ maxNodes: 5 }, "exhausted", 5],
  [{ until: (node) => node === "d" }, "found", 4],
  [{ until: (node) => node === "a" }, "found", 1],
])("with %o it stops for the reason %s", async (limits, reason, size) => {
  const { nodes, stop } = await trace(host(ring), { from: ["a"], ...limits });
  expect([stop, nodes.size]).toEqual([reason, size]);
});

test("reads an endless source only as far as the bound", async () => {
  async function* neighbours([from]) {
    for (let to = 1; ; to++) yield { from, to };
  }
  expect((await trace({ neighbours }, { from: [0], maxNodes: 50 })).stop).toBe("nodes");
});

test("refuses a bad limit, and heeds its signal", async () => {
  await expect(trace(host(ring), { from: ["a"], maxDepth: -1 })).rejects.toMatchObject({ code: "invalid_input" });
  await expect(trace(host(ring), { from: ["a"], maxNodes: Number.NaN })).rejects.toThrow(/maxNodes/);
  await expect(trace(host(ring), { from: ["a"], signal: new AbortController() })).rejects.toThrow(/an AbortSignal/);
  await expect(trace(host(ring), { from: ["a"], signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
});

test("every path is a shortest one", async () => {
  const graphs = fc.array(fc.tuple(fc.nat(12), fc.nat(12)), { maxLength: 40 });
  const property = fc.asyncProperty(graphs, async (pairs) => {
    const { nodes, pathTo } = await trace(host(pairs), { from: [0], maxDepth: 20 });
    for (const [from, to] of pairs.filter(([from]) => nodes.has(from))) {
      expect(nodes.get(to).depth).toBeLessThanOrEqual(nodes.get(from).depth + 1);
      expect(pathTo(to)).toHaveLength(nodes.get(to).depth);
    }
  });
  await fc.assert(property, { seed: 7 });
});
