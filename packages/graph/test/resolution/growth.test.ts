import { expect, test } from "vitest";
import { unpackBody, unpackOutline } from "../../src/facts/unpack";
import { frameworks } from "../../src/frameworks";
import { languages } from "../../src/languages";
import { resolveFile } from "../../src/resolve/resolve-file";
import { prepareAll } from "../../src/resolve/resolve-sources";
import { World } from "../../src/resolve/world";
import { programs, shapes } from "./growth-shapes";

/** Resolves a project, and counts the steps that it takes and the keys that an index would store. */
async function measure(project) {
  const sources = Object.entries(project).map(([path, text]) => ({ path, text }));
  const prepared = await prepareAll(languages, sources, frameworks);
  const world = new World(languages);
  const outlines = prepared.map(({ path, outline }) => unpackOutline(path, outline));
  for (const outline of outlines) world.catalogue.add(outline);
  const groups = new Map();
  const paths = new Map();
  let keys = 0;
  const edges = outlines.flatMap((outline, at) => {
    if (!prepared[at].body) return [];
    const { edges, symbols } = resolveFile(world, outline, unpackBody(outline, prepared[at].body));
    for (const { id, path } of symbols) paths.set(id, path);
    const lookups = world.tracker.collect();
    keys += lookups.keys.length;
    for (const group of lookups.groups) groups.set(group.key, group.keys.length);
    return edges;
  });
  for (const size of groups.values()) keys += size;
  const calls = edges.filter(({ kind }) => kind === "calls");
  return {
    steps: world.tracker.steps,
    keys,
    calls,
    paths,
    resolved: calls.filter(({ state }) => state === "resolved").length,
  };
}

// Quadratic work would cost each item a step and a key for each of the others.
const size = 300;

test.each(Object.entries(shapes))("%s: each item costs less than a look at each other one", async (_, shape) => {
  const [small, large] = [await measure(shape(2)), await measure(shape(size))];
  expect(large.steps / size).toBeLessThan(size / 2);
  expect(large.keys / size).toBeLessThan(size / 2);
  expect(large.resolved / size).toBe(small.resolved / 2);
});

test.each(Object.entries(programs))(
  "%s: each of many like programs calls its own code, as cheaply",
  async (_, files) => {
    const copies = (count) =>
      Object.fromEntries(
        Array.from({ length: count }, (_, at) =>
          Object.entries(files(at)).map(([path, text]) => [`p${at}/${path}`, text]),
        ).flat(),
      );
    const [small, large] = [await measure(copies(70)), await measure(copies(140))];
    const programOf = (id) => large.paths.get(id).split("/")[0];
    const resolved = large.calls.filter(({ state }) => state === "resolved");
    expect(resolved.map(({ target }) => programOf(target))).toEqual(resolved.map(({ source }) => programOf(source)));
    expect(resolved).toHaveLength(140);
    expect(large.steps / small.steps).toBeLessThan(2.2);
    expect(large.keys / small.keys).toBeLessThan(2.2);
  },
);

test("a site that needs too much work is ambiguous, and the rest of its file is resolved", async () => {
  // Every overload may take the argument, and each has to be compared with every other.
  const types = Array.from({ length: 200 }, (_, at) => `T${at}`);
  const { calls } = await measure({
    "a.kt": `${types.map((type) => `class ${type}\nfun show(t: ${type}) {}\n`).join("")}fun done() {}\nfun main() { show(missing); done() }\n`,
  });
  expect(calls).toMatchObject([
    { name: "show", state: "ambiguous", doubt: "limit" },
    { name: "done", state: "resolved" },
  ]);
});

test.each([
  ["more options than are listed", [9, 9], true],
  ["an option whose own list was cut", [20, 0], true],
  ["no more options than are listed", [8, 8], undefined],
])("a call on a union with %s says whether it has more candidates", async (_, counts, moreCandidates) => {
  // No overload can be ruled out, since the argument's type is unknown.
  const overloads = (count) => Array.from({ length: count }, (_, at) => `void run(T${at} t) {}\n`).join("");
  const types = Array.from({ length: 20 }, (_, at) => `class T${at} {}\n`).join("");
  const { calls } = await measure({
    "Main.java": `${types}class A {\n${overloads(counts[0])}}\nclass B {\n${overloads(counts[1])}}
      class Main { void go(boolean c, A a, B b) { (c ? a : b).run(missing); } }`,
  });
  expect(calls).toMatchObject([{ name: "run", state: "ambiguous" }]);
  expect(calls[0].candidates).toHaveLength(16);
  expect(calls[0].moreCandidates).toBe(moreCandidates);
});
