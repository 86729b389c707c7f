import { inBatches } from "@x/common";
import type { GraphStore } from "../store/types";
import type { ExportedEdge, ExportedSymbol } from "../types";

/** Reads the files twice, for their symbols and then their edges, so that only places are held in memory. */
export async function* exportEdges(store: GraphStore): AsyncGenerator<ExportedEdge> {
  const batches = [...inBatches(await store.paths(), 200)];
  const places = new Map<number, ExportedSymbol>();
  for (const paths of batches) {
    for (const { symbols } of await store.read(paths)) {
      for (const { id, path, line, name } of symbols) places.set(id, { path, line, name });
    }
  }
  for (const paths of batches) {
    for (const { path, edges } of await store.read(paths)) {
      for (const { kind, state, line, name, target, candidates, via } of edges) {
        const exported: ExportedEdge = { kind, state, path, line, name };
        if (target !== undefined) exported.target = places.get(target);
        if (candidates?.length) exported.candidates = candidates.flatMap((id) => places.get(id) ?? []);
        if (via) exported.via = via;
        yield exported;
      }
    }
  }
}
