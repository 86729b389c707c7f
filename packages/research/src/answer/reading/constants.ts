// Code that says `sleep(RETRY_DELAY)` raises the question of the value. Showing that line unasked saves a round.
import type { SourceRange } from "@x/common";
import type { GraphSymbol } from "@x/graph";
import { lengthOf } from "./ranges";
import type { ReadContext } from "./types";

const longestConstant = 3;
const mostNames = 40;
const upperCaseName = /\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b/g;
/** A number, string or Boolean that is assigned, declared as a default, or defined as a macro. */
const hasValue = /^[^=]*=\s*[-(]?(\d|["'`]|true\b|false\b)|\bdefault\b|#\s*define\b|=.*\b\d+\b/i;

/** The short definitions of the constants and settings that some code names. */
export async function constantsUsedBy(
  { snapshot, scope }: ReadContext,
  ranges: readonly SourceRange[],
): Promise<SourceRange[]> {
  const textOf = async ({ path, startLine, endLine }: SourceRange) =>
    (await snapshot.lines(path))?.slice(startLine - 1, endLine).join("\n") ?? "";
  const symbols: GraphSymbol[] = [];
  const names = new Set<string>();
  for (const range of ranges) {
    for (const { target } of await snapshot.graph.edgesIn(range)) if (target) symbols.push(target);
    for (const [name] of (await textOf(range)).matchAll(upperCaseName)) names.add(name);
  }
  for (const { name } of symbols) names.delete(name);
  for (const name of await snapshot.graph.definedNames([...names].slice(0, mostNames))) {
    const matches = (await snapshot.graph.find(name)).filter(({ path }) => !scope.asideAs(path));
    if (matches.length === 1) symbols.push(...matches);
  }
  const constants: SourceRange[] = [];
  for (const symbol of new Map(symbols.map((each) => [each.id, each])).values()) {
    const { path, kind, line, endLine } = symbol;
    const range = { path, startLine: line, endLine };
    const isShort = ["variable", "field", "macro"].includes(kind) && lengthOf(range) <= longestConstant;
    if (isShort && scope.files.has(path) && !scope.asideAs(path) && hasValue.test(await textOf(range)))
      constants.push(range);
  }
  return constants;
}
