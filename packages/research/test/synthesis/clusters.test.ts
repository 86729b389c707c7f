import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { clusterSources, tokensOf } from "../../src/answer/synthesis/clusters";
import { distance, hdbscan } from "../../src/answer/synthesis/hdbscan";
import reference from "./fixtures/hdbscan.json";

/** Numbers clusters in order of first appearance, so that equal partitions are equal lists. */
function canonical(labels) {
  const order = [...new Set(labels.filter((label) => label !== -1))];
  return labels.map((label) => order.indexOf(label));
}

/** A point that reaches two clusters at exactly its core distance may go to either, or to neither. */
function isTied(points, point, labels, minSamples) {
  const coreOf = (a) => points.map((b) => distance(a, b)).sort((x, y) => x - y)[minSamples - 1];
  const reached = labels.filter(
    (_, at) => points[at] !== point && Math.max(distance(point, points[at]), coreOf(points[at])) <= coreOf(point),
  );
  return new Set(reached).size > 1;
}

describe.each(reference.cases)("HDBSCAN on $name", ({ points, runs }) => {
  test.each(runs)(
    "gives scikit-learn's labels at size $minClusterSize and $minSamples samples",
    async ({ labels, ...options }) => {
      const ours = await hdbscan(points, options);
      const untied = (_, at) => !isTied(points, points[at], labels, options.minSamples);
      expect(labels.filter(untied).length).toBeGreaterThan(0.8 * points.length);
      expect(canonical(ours.filter(untied))).toEqual(canonical(labels.filter(untied)));
    },
  );
});

test("equal points cluster, and too few points are all outliers", async () => {
  expect(canonical(await hdbscan([[0], [0], [0], [9], [9], [9]], { minClusterSize: 3 }))).toEqual([0, 0, 0, 1, 1, 1]);
  expect(await hdbscan([[0], [1]], { minClusterSize: 3 })).toEqual([-1, -1]);
});

const sourcesOf = (files) =>
  files.map(([path, tokens, text = ""], at) => ({ number: at + 1, tokens, excerpt: { path, text } }));
const pathsOf = (clusters) => clusters.map((cluster) => cluster.map(({ excerpt }) => excerpt.path).join(" "));
const noVectors = async () => new Map();
const byFirstLetter = (angles) => async (paths) =>
  new Map(
    paths.map((path) => [path, Float32Array.from([Math.cos, Math.sin], (f) => f(angles[path[0]] + path[1] / 100))]),
  );

test("natural groups stay whole, and an outlier joins the nearest", async () => {
  const sources = sourcesOf(["a1", "b1", "z1", "a2", "b2", "a3", "b3"].map((path) => [path, 10]));
  const clusters = await clusterSources(sources, { maxTokens: 40, vectorsOf: byFirstLetter({ a: 0, b: 1, z: 2.5 }) });
  expect(pathsOf(clusters)).toEqual(["a1 a2 a3", "b1 z1 b2 b3"]);
});

test("a group that is too large splits at its widest gap", async () => {
  const sources = sourcesOf(
    ["a1", "a8", "a2", "a9", "b1", "b2", "b3"].map((path) => [path, path[0] === "a" ? 15 : 10]),
  );
  const clusters = await clusterSources(sources, { maxTokens: 30, vectorsOf: byFirstLetter({ a: 0, b: 2 }) });
  expect(pathsOf(clusters)).toEqual(["a1 a2", "a8 a9", "b1 b2 b3"]);
});

test("with no vectors, files group by their words", async () => {
  const texts = ["socket.listen(port)", "parseToken(lexer)"];
  const sources = sourcesOf([..."abcdef"].map((path, at) => [path, 10, texts[at % 2]]));
  expect(pathsOf(await clusterSources(sources, { maxTokens: 30, vectorsOf: noVectors }))).toEqual(["a c e", "b d f"]);
});

test("every source lands in exactly one cluster, and none is over the limit", async () => {
  const file = fc.tuple(
    fc.nat(25).map((n) => `dir${n % 4}/file${n}.ts`),
    fc.integer({ min: 1, max: 100 }),
    fc.lorem(),
  );
  const property = fc.asyncProperty(fc.array(file, { minLength: 1, maxLength: 60, size: "max" }), async (files) => {
    const sources = sourcesOf(files);
    const clusters = await clusterSources(sources, { maxTokens: 200, vectorsOf: noVectors });
    expect(clusters.flat().sort((a, b) => a.number - b.number)).toEqual(sources);
    expect(Math.max(...clusters.map(tokensOf))).toBeLessThanOrEqual(200);
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});
