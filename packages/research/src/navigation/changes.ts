// Maps the hunks of a diff to the symbols that they change.
import type { GraphEdge, GraphSymbol } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import type { Diff, Hunk } from "./git-diff";
import { languageByPath } from "./languages";
import { isComment } from "./source-lines";

export interface Changes {
  symbols: GraphSymbol[];
  /** Changed files that the graph does not cover: deleted, or in a language that has none. */
  otherFiles: string[];
}

const codeIn = (lines: readonly string[], language?: string) => lines.filter((line) => isCode(line, language));
const isCode = (line: string, language?: string) => line.trim() !== "" && !isComment(line, language);
const isTopLevelCall = (text = "") => /^(await )?[\p{L}_$][\p{L}\p{N}_$.]*\(/u.test(text);
const namesIn = (lines: readonly string[]) => lines.flatMap((text) => text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? []);

const innermost = (symbols: readonly GraphSymbol[], first: number, last: number) =>
  symbols.findLast(({ startLine, endLine }) => startLine <= first && last <= endLine);

/** The symbols that use what a rewritten import names, unless it only gained or lost names. */
function usersOfImports(
  edges: readonly GraphEdge[],
  { start, added }: Hunk,
  removed: readonly string[],
  written: readonly string[],
) {
  const imported = edges.filter(({ kind, line }) => kind === "imports" && line >= start && line < start + added);
  const [before, after] = [new Set(namesIn(removed)), new Set(namesIn(written))];
  const differs = (a: Set<string>, b: Set<string>) => [...a].some((word) => !b.has(word));
  if (!differs(before, after) || !differs(after, before)) return [];
  const [names, targets] = [
    new Set(imported.map(({ name }) => name)),
    new Set(imported.map(({ target }) => target?.id)),
  ];
  const isUse = ({ kind, name, target }: GraphEdge) =>
    kind !== "imports" && kind !== "defines" && (target ? targets.has(target.id) : names.has(name));
  return edges.filter(isUse).map(({ source }) => source);
}

async function changedSymbolsIn(snapshot: Snapshot, file: GraphSymbol, hunks: readonly Hunk[]): Promise<GraphSymbol[]> {
  const { graph } = snapshot;
  const { path } = file;
  const outline = await graph.outline(path);
  const edges = await graph.edgesIn({ path });
  const lines = (await snapshot.lines(path)) ?? [];
  // Outside every symbol, a new import or a closing brace changes nothing for the file's users.
  const active = new Set(edges.filter(({ kind }) => kind !== "imports" && kind !== "defines").map(({ line }) => line));
  const changed = new Set<GraphSymbol | undefined>();
  const language = (await languageByPath(snapshot)).get(path);
  for (const hunk of hunks) {
    const { start, added } = hunk;
    const written = lines.slice(Math.max(start - 1, 0), start - 1 + added);
    for (const [offset, text] of written.entries()) {
      const line = start + offset;
      if (isCode(text, language)) changed.add(innermost(outline, line, line) ?? (active.has(line) ? file : undefined));
    }
    const [removedCode, writtenCode] = [codeIn(hunk.removed, language), codeIn(written, language)];
    for (const user of usersOfImports(edges, hunk, removedCode, writtenCode)) changed.add(user);
    if (writtenCode.length > 0 || removedCode.length === 0) continue;
    // Where indentation ends a body, its last lines are deleted from below the symbol, not inside it.
    const above = innermost(outline, start, start);
    const wasInside = above && (removedCode[0]?.search(/\S/) ?? 0) > (lines[above.line - 1]?.search(/\S/) ?? 0);
    const around = wasInside ? above : innermost(outline, start, start + 1);
    changed.add(around ?? (isTopLevelCall(removedCode[0]) ? file : undefined));
  }
  return [...changed].filter((symbol) => symbol !== undefined);
}

/** The symbols whose own lines a diff touches. */
export async function changesOf(snapshot: Snapshot, diff: Diff): Promise<Changes> {
  const changes: Changes = { symbols: [], otherFiles: [] };
  for (const [path, hunks] of diff) {
    const file = await snapshot.graph.fileSymbol(path);
    if (file) changes.symbols.push(...(await changedSymbolsIn(snapshot, file, hunks)));
    else changes.otherFiles.push(path);
  }
  return changes;
}
