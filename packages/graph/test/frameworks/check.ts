import { expect } from "vitest";
import { resolveSources } from "../../src/builtin/sources";
import { filesOf } from "../resolution/check";

/**
 * Compares all of an inline project's entry points, and all of its wired calls, with one line for each:
 *
 *     entries   GET /notes/:id -> show [auth]        job nightly -> Backup.run
 *     calls     dropNote -> remove (DELETE /notes/:id)        load -> ambiguous (GET /{?})
 */
export async function checkWiring(project, expected) {
  const files = await resolveSources(filesOf(project));
  expect(files.flatMap(({ damaged }) => damaged)).toEqual([]);
  const names = new Map(files.flatMap(({ symbols }) => symbols.map(({ id, qualifiedName }) => [id, qualifiedName])));
  const found = {
    entries: files
      .flatMap(({ entries = [] }) => entries)
      .map(({ kind, method, name, handler, middleware, test }) =>
        [
          test ? `test ${method}` : (method ?? kind),
          name,
          "->",
          names.get(handler) ?? "?",
          middleware && `[${middleware.join(", ")}]`,
        ]
          .join(" ")
          .trim(),
      ),
    calls: files
      .flatMap(({ edges }) => edges.filter(({ kind, via }) => kind === "calls" && via))
      .map(({ source, target, state, name }) => `${names.get(source)} -> ${names.get(target) ?? state} (${name})`),
  };
  for (const [kind, lines] of Object.entries(expected)) {
    const wanted = lines.split("\n").map((line) => line.trim());
    expect(found[kind].sort(), kind).toEqual(wanted.filter(Boolean).sort());
  }
}
