import { posix } from "node:path";
import { escapePattern, inBatches } from "@x/common";
import type { GraphSymbol } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import type { Diff, Hunk } from "./git-diff";
import { bySourceFirst, siteKey } from "./present";
import { isComment } from "./source-lines";

const MAX_IMPORTS = 5000;

export interface Changes {
  symbols: GraphSymbol[];
  /** Sites that still name something that the diff removed. */
  broken: { path: string; line: number; name: string }[];
  /** Changed files that the graph does not cover: deleted, or in a language that has none. */
  otherFiles: string[];
}

const isCode = (text = "") => text.trim() !== "" && !isComment(text);
const innermost = (symbols: readonly GraphSymbol[], first: number, last: number) =>
  symbols.findLast(({ startLine, endLine }) => startLine <= first && last <= endLine);

async function changedIn(
  { graph, search }: Snapshot,
  file: GraphSymbol,
  hunks: readonly Hunk[],
): Promise<GraphSymbol[]> {
  const { path } = file;
  const outline = await graph.outline(path);
  const lines = (await search.text(path))?.split("\n") ?? [];
  // Outside every symbol, a new import or a closing brace changes nothing for the file's users.
  const active = new Set(
    (await graph.edgesIn({ path }))
      .filter(({ kind }) => kind !== "imports" && kind !== "defines")
      .map(({ line }) => line),
  );
  const changed = new Set<GraphSymbol | undefined>();
  for (const { start, added, removed } of hunks) {
    const written = lines.slice(Math.max(start - 1, 0), start - 1 + added);
    for (const [offset, text] of written.entries()) {
      const line = start + offset;
      if (isCode(text)) changed.add(innermost(outline, line, line) ?? (active.has(line) ? file : undefined));
    }
    if (written.some(isCode) || !removed.some(isCode)) continue;
    // Where indentation ends a body, its last lines are deleted from below the symbol, not inside it.
    const above = innermost(outline, start, start);
    const wasInside = above && (removed.find(isCode)?.search(/\S/) ?? 0) > (lines[above.line - 1]?.search(/\S/) ?? 0);
    changed.add(wasInside ? above : innermost(outline, start, start + 1));
  }
  return [...changed].filter((symbol) => symbol !== undefined);
}

/** An import of a module that is gone looks like one of a library, so those are found by the module's name. */
async function orphanedBy({ graph, search }: Snapshot, deleted: readonly string[]): Promise<Changes["broken"]> {
  const stems = deleted.filter((path) => /\.(py|java|h|hh|hpp)$/.test(path)).map((path) => posix.parse(path).name);
  const orphans: Changes["broken"] = [];
  for (const batch of inBatches([...new Set(stems)], 20)) {
    const pattern = `^\\s*(from|import|#\\s*include)\\b.*\\b(${batch.map(escapePattern).join("|")})\\b`;
    for (const { path, startLine } of (await search.regex(pattern, { limit: MAX_IMPORTS })).hits) {
      const outside = (await graph.edgesIn({ path })).filter(({ state }) => state === "external");
      const imported = new Set(outside.filter(({ line }) => line === startLine).map(({ name }) => name));
      orphans.push(...outside.filter(({ name }) => imported.has(name)));
    }
  }
  return orphans;
}

/** The symbols whose own lines a diff touches, and those that use a name which it removed. */
export async function changesOf(snapshot: Snapshot, diff: Diff): Promise<Changes> {
  const { graph } = snapshot;
  const symbols: GraphSymbol[] = [];
  const otherFiles: string[] = [];
  const deleted: string[] = [];
  const removedNames = new Set<string>();
  for (const [path, hunks] of diff) {
    const file = await graph.fileSymbol(path);
    if (file) symbols.push(...(await changedIn(snapshot, file, hunks)));
    else otherFiles.push(path);
    if (!file && (await snapshot.search.text(path)) !== undefined) continue;
    if (!file) deleted.push(path);
    for (const text of hunks.flatMap(({ removed }) => removed).filter(isCode)) {
      for (const [name] of text.matchAll(/[\p{L}_$][\p{L}\p{N}_$]*/gu)) removedNames.add(name);
    }
  }
  const pending = (await graph.unsettled([...removedNames])).filter(({ reason }) => reason === "pending");
  const sites = [...pending, ...(await orphanedBy(snapshot, deleted))].sort(bySourceFirst);
  const broken = [...new Map(sites.map((site) => [siteKey(site), site])).values()];
  for (const { path, line } of broken) {
    symbols.push(...(await graph.symbolsIn({ path, startLine: line, endLine: line })).slice(-1));
  }
  return { symbols: [...new Map(symbols.map((symbol) => [symbol.id, symbol])).values()], broken, otherFiles };
}
