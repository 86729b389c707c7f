import { parseFile } from "@x/chunker/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { prepareGraphFile, resolveSources } from "../../src/builtin/sources";
import { filesOf, render } from "./check";
import { projects } from "./projects";

test.each(Object.entries(projects))(
  "mangled %s is extracted without failing, and no edge dangles",
  async (_, project) => {
    const files = filesOf(project);
    const mangle = async (which, cuts) => {
      const { path, text } = files[which % files.length];
      const tokens = text.match(/\w+|\s+|./g);
      for (const [from, to] of cuts) tokens[to % tokens.length] = tokens[from % tokens.length];
      const mangled = { path, text: tokens.join("") };
      const resolved = await resolveSources([...files, mangled]);
      expect(resolved.flatMap(({ damaged }) => damaged.flatMap(({ failure }) => failure ?? []))).toEqual([]);
      const ids = new Set(resolved.flatMap(({ symbols }) => symbols.map(({ id }) => id)));
      const ends = resolved.flatMap(({ edges }) =>
        edges.flatMap(({ source, target = source, candidates = [] }) => [source, target, ...candidates]),
      );
      expect(ends.filter((id) => !ids.has(id))).toEqual([]);
    };
    await fc.assert(fc.asyncProperty(fc.nat(), fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 5 }), mangle), {
      seed: 5,
      numRuns: Number(process.env.CAIRN_TEST_RUNS ?? 40),
    });
  },
);

test("a region that does not parse is recorded with its names, and the rest is resolved", async () => {
  const files = await resolveSources([{ path: "a.py", text: "def fine(): pass\nfine()\n) broken ( ]\n" }]);
  expect(render(files, "calls")).toContain("a.py -> fine");
  expect(files[0].damaged.flatMap(({ names }) => names)).toContain("broken");
});

test("a bundle has no symbols or edges", async () => {
  const source = { path: "lib.js", text: "function render(){}render()" };
  expect(prepareGraphFile({ ...source, generated: true, parsed: await parseFile(source) }).body).toBeUndefined();
});

test.each([
  ["a.ts", `class A extends B {} class B extends A {} type T = T[]; declare const t: T; new A().go(); t[0].go();`],
  [
    "a.ts",
    `const v0 = 1; ${Array.from({ length: 3000 }, (_, at) => `const v${at + 1} = v${at};`).join("")} v3000.go();`,
  ],
  ["a.py", `def f(x):\n${"    x = x.next()\n".repeat(3000)}    return x\nf(1).go()\n`],
  ["a.rs", "struct A<T>(T); impl<T> Deref for A<T> { type Target = A<A<T>>; } fn f(a: A<u8>) { a.go() }"],
  ["A.java", "class A<T extends A<A<T>>> extends A<A<T>> { void f(T t) { t.go(); } }"],
])("circular and very long definitions end (%s, %#)", async (path, text) => {
  const [file] = await resolveSources([{ path, text }]);
  expect(file.edges.find(({ name }) => name === "go").state).toBe("external");
});
