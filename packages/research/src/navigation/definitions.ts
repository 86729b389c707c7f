// Where a symbol is defined, and what a file defines.

import { CairnError, codeOf, notify, type TaskOptions } from "@x/common";
import type { Coverage, SymbolQuery } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { namedStatements, outlineFromChunks } from "./chunk-definitions";
import { resolveGaps, type ServerOptions, withoutGaps } from "./resolve-gaps";
import { definitionOf } from "./results";
import type { Definition, Site } from "./types";

export type FoundDefinition = Definition & { source: Site["source"] };

/** The graph's definitions of a symbol, then named statements, then those that only a language server could find. */
export async function findDefinitions(
  snapshot: Snapshot,
  symbol: SymbolQuery,
  options: ServerOptions = {},
): Promise<{ definitions: FoundDefinition[]; coverage: Coverage }> {
  const named = typeof symbol === "string" ? await namedStatements(snapshot, symbol) : [];
  const { symbols, coverage } = await snapshot.graph.definition(symbol).catch((error: unknown) => {
    if (named.length === 0 || codeOf(error) !== "not_found") throw error;
    return { symbols: [], coverage: { complete: true, gaps: [] } };
  });
  const resolutions = await resolveGaps(snapshot, coverage, options);
  const fromServers = [...resolutions.values()].flat().filter(({ id }) => !symbols.some((known) => known.id === id));
  return {
    definitions: [
      ...symbols.map((each) => ({ ...definitionOf(each), source: "graph" as const })),
      ...named.map((each) => ({ ...each, source: "graph" as const })),
      ...fromServers.map((each) => ({ ...definitionOf(each), source: "language server" as const })),
    ],
    coverage: withoutGaps(coverage, (gap) => resolutions.has(gap)),
  };
}

/** The symbols of a file, in the order in which they are written. */
export async function outlineOf(snapshot: Snapshot, path: string, task: TaskOptions = {}): Promise<Definition[]> {
  if (await snapshot.graph.fileSymbol(path)) return (await snapshot.graph.outline(path)).map(definitionOf);
  if ((await snapshot.text(path)) === undefined) {
    throw new CairnError("not_found", `${path || "."} is not an indexed file. Name one file.`, {
      value: path,
      advice: { purpose: "list the files that were skipped", operation: "status" },
    });
  }
  notify(task, { code: "no_graph", message: `${path} has no graph, so this outline lists its named chunks.` });
  return outlineFromChunks(await snapshot.search.chunks(path));
}
