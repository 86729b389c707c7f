import { parseFile } from "@x/chunker/internal";
import { expect, test } from "vitest";
import { prepareWith } from "../src/facts/prepare";
import { java } from "../src/languages/java";
import { javascript } from "../src/languages/javascript";
import { python } from "../src/languages/python";
import { Registry } from "../src/profile/profile";
import { viewOf } from "../src/query/view";
import { resolveWith } from "../src/resolve/resolve-sources";
import { memoryStore } from "../src/store/memory-store";
import { filesOf, render } from "./resolution/check";

test("an extractor that throws is reported as our fault, and other files keep their edges", async () => {
  const extract = () => {
    throw new Error("no such child");
  };
  const languages = new Registry([python, { ...java, extract }]);
  const sound = { path: "A.java", text: "class A { void run() {} }" };
  const failure = "a fault in Cairn's java extractor left it out of the graph: no such child";
  expect(prepareWith(languages, { ...sound, generated: false, parsed: await parseFile(sound) }).failure).toBe(failure);

  const files = await resolveWith(languages, [sound, { path: "a.py", text: "def go(): pass\ngo()\n" }]);
  expect(render(files, "calls")).toEqual(["a.py -> go"]);
  const graph = viewOf(memoryStore(files), languages);
  const { coverage } = await graph.callees([await graph.fileSymbol("A.java")]);
  expect(coverage.gaps).toMatchObject([{ path: "A.java", reason: "unparsed", failure }]);
});

test("two languages of one family call each other, each by its own rules", async () => {
  const languages = new Registry([
    { ...javascript, names: ["javascript"] },
    { ...javascript, names: ["typescript"], staticallyTyped: true },
  ]);
  const project = `
    //- a.js
    import { Door } from "./b";
    export class Bell { ring() { new Door().open(); Door.absent(); } }
    //- b.ts
    import { Bell } from "./a";
    export class Door { open() { new Bell().ring(); Bell.absent(); } }`;
  expect(render(await resolveWith(languages, filesOf(project)), "calls").sort()).toEqual([
    "Bell.ring -> Door",
    "Bell.ring -> Door.open",
    "Bell.ring -> absent (external)",
    "Door.open -> Bell",
    "Door.open -> Bell.ring",
    "Door.open -> absent (pending)",
  ]);
});
