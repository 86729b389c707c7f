import type { ExportedEdge } from "@x/graph";
import type { Implementation } from "../operation";

export const exportEdges: Implementation<object, AsyncIterable<ExportedEdge>> = {
  run: (context) => context.stream(({ graph }) => graph.edges()),
};
