/** What `row-reader.ts` asks of SQL, answered from the same rows in memory. */
import { groupBy } from "@x/common";
import type { ResolvedFile } from "../resolved";
import { edgeOfRow, edgeRows } from "./rows";
import { useKinds } from "./summary";
import type { EdgeQuery, FoundEdge, FoundSymbol, GraphStore } from "./types";

function foundEdges(file: ResolvedFile): FoundEdge[] {
  return edgeRows(file).map((row, at) => {
    const [, to, , [, , , repeat = 0]] = row;
    return { file, edge: edgeOfRow(row), to, position: at - repeat };
  });
}

/** `files` are in order of path. */
export function memoryRows(
  files: readonly ResolvedFile[],
): Pick<GraphStore, "edges" | "symbolsWithIds" | "symbolsNamed" | "countUsers"> {
  const symbols = new Map<number, FoundSymbol & { order: number }>();
  for (const { language, symbols: own } of files) {
    for (const symbol of own) symbols.set(symbol.id, { symbol, language, order: symbols.size });
  }
  const byName = groupBy([...symbols.values()], ({ symbol }) => symbol.name);
  const edges = files
    .flatMap(foundEdges)
    .filter(({ edge, to }) => symbols.has(edge.source) && symbols.has(to))
    .map((found, order) => ({ ...found, order }));
  const byEnd = { source: groupBy(edges, ({ edge }) => edge.source), target: groupBy(edges, ({ to }) => to) };
  const symbolsWithIds = (ids: readonly number[]) => [...new Set(ids)].flatMap((id) => symbols.get(id) ?? []);

  function select({ end, ids, kinds, exceptIn, page }: EdgeQuery): FoundEdge[] {
    const excepted = new Set(exceptIn);
    const found = [...new Set(ids)]
      .flatMap((id) => byEnd[end].get(id) ?? [])
      .filter(({ file, edge }) => kinds.includes(edge.kind) && !excepted.has(file.path))
      .sort((a, b) => a.order - b.order);
    return page ? found.slice(page.offset, page.offset + page.limit) : found;
  }

  return {
    async edges(queries) {
      const found = queries.map(select);
      const far = found.flatMap((list, at) =>
        list.map(({ edge, to }) => (queries[at]?.end === "source" ? to : edge.source)),
      );
      return { edges: found, symbols: symbolsWithIds(far) };
    },
    symbolsWithIds: async (ids) => symbolsWithIds(ids),
    symbolsNamed: async (names) =>
      [...new Set(names)].flatMap((name) => byName.get(name) ?? []).sort((a, b) => a.order - b.order),
    async countUsers(ids) {
      const uses = groupBy(select({ end: "target", ids, kinds: useKinds }), ({ to }) => to);
      return new Map([...uses].map(([id, found]) => [id, new Set(found.map(({ file }) => file)).size]));
    },
  };
}
