import { expect } from "vitest";
import { resolveSources } from "../../src/builtin/sources";

/** Splits a project that is written inline. Each file starts with a line such as `//- src/a.ts`. */
export function filesOf(project) {
  const indent = /^ */.exec(project.replace(/^\n/, ""))[0];
  const parts = project
    .replaceAll(`\n${indent}`, "\n")
    .split(/^\/\/- (.*)\n/m)
    .slice(1);
  return parts.flatMap((path, at) => (at % 2 === 0 ? [{ path, text: parts[at + 1] }] : []));
}

/** One line for each edge of a kind. A symbol is its name, with its place if another has the same. */
export function render(files, kind) {
  const symbols = files.flatMap((file) => file.symbols);
  const label = (id) => {
    const { qualifiedName, path, line } = symbols.find((symbol) => symbol.id === id);
    const isUnique = symbols.filter((symbol) => symbol.qualifiedName === qualifiedName).length === 1;
    return isUnique ? qualifiedName : `${qualifiedName}@${path}:${line}`;
  };
  const describe = ({ source, name, state, target, candidates, doubt, asValue, exact }) => {
    const notes = [
      state === "resolved" ? "" : state === "external" ? state : (doubt ?? state),
      asValue && "as value",
      exact && "exact",
    ].filter(Boolean);
    const listed = candidates ? ` [${candidates.map(label).join(", ")}]` : "";
    return `${label(source)} -> ${target ? label(target) : name}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}${listed}`;
  };
  return files.flatMap((file) => file.edges.filter((edge) => edge.kind === kind).map(describe));
}

/** Compares all edges of each kind that is given. A string alone lists the calls. */
export async function check(project, expected) {
  const files = await resolveSources(filesOf(project));
  for (const [kind, lines] of Object.entries(typeof expected === "string" ? { calls: expected } : expected)) {
    const wanted = lines.split("\n").map((line) => line.trim());
    expect(render(files, kind).sort(), kind).toEqual(wanted.filter(Boolean).sort());
  }
}
