import { expect, test } from "vitest";
import { project } from "./project";

const notes = {
  "package.json": '{ "dependencies": { "express": "*" } }',
  "server.js": `const express = require("express");
function erase() {}
function remove() { erase(); }
function show() {}
function mount() {
  const app = express();
  app.delete("/api/notes/:id", remove);
  app.get("/api/notes/:id", show);
}
function main() { mount(); }
`,
  "web/main.js": 'export function drop(id) { fetch("/api/notes/" + id, { method: "DELETE" }); }\n',
  "test/notes.test.js": 'function deletes() { fetch("/api/notes/1", { method: "DELETE" }); }\n',
  ...Object.fromEntries(["A", "B", "C"].map((name) => [`web/${name}.jsx`, `export const ${name} = () => <b />;\n`])),
  "web/locales/de.json": `{\n${'"a": "b",\n'.repeat(100)}"z": "y"\n}\n`,
};

test("an application is asked about by its routes", async () => {
  const { ask } = await project(notes);

  for (const symbol of [
    "DELETE /api/notes/:id",
    "DELETE /api/notes/{key}",
    "delete http://localhost/api/notes/7.json?a=1",
  ]) {
    expect((await ask("callers", { symbol })).shown).toMatch(/web\/main.js:1 +drop .*\[HTTP request\]/);
  }
  expect((await ask("callers", { symbol: "show" })).shown).toContain(
    "Coverage complete. Outside clients, and requests whose URL is not known, can also reach it by GET /api/notes/:id.",
  );
  await expect(ask("callers", { symbol: "POST /api/notes/7" })).rejects.toThrow("No route matches");
  expect((await ask("path", { from: "drop", to: "erase" })).shown).toContain("→ remove  server.js:3  [HTTP request]");
  expect((await ask("explain", { from: "drop", to: "erase" })).shown).toContain("wired by HTTP request");

  const handlers = async (filter) => (await ask("routes", { filter })).routes.map(({ handler }) => handler.name);
  expect(await handlers("get notes")).toEqual(["show"]);
  expect(await handlers("/api/notes/7")).toEqual(["remove", "show"]);
  expect(await handlers("users")).toEqual([]);

  const impact = await ask("impact", { symbol: "erase" });
  expect(impact.dependents.map(({ from }) => from.name)).toEqual(["remove", "drop"]);
  expect(impact.shown).toContain("Reached from 1 entry point:\n  server.js:7  DELETE /api/notes/:id  remove");
  expect(impact.tests.map(({ path }) => path)).toEqual(["test/notes.test.js"]);

  const map = await ask("map", {});
  expect(map.languages[0].language).toBe("javascript");
  expect(map.shown).toMatch(/server.js:7 +2 routes: DELETE \/api\/notes\/:id/);
  expect(map.shown).toMatch(/web\/main.js:1 +front end, with 3 component files/);
});

test("examples and the files of tools do not lead the map, and an inline handler is not named twice", async () => {
  const { ask } = await project({
    "server.js": 'const app = require("express")();\napp.get("/ping", () => {});\n',
    "extra/push-examples/main.go": "package main\nfunc main() {}\n",
    ".mvn/Wrapper.java": "class Wrapper { public static void main(String[] args) {} }\n",
  });
  const { entryPoints } = await ask("map", {});
  expect(entryPoints.map(({ path }) => path)).toEqual(["server.js", "extra/push-examples/main.go"]);
  expect((await ask("routes", {})).shown).toMatch(/GET +\/ping +server.js:2 +\(inline\)/);
});
