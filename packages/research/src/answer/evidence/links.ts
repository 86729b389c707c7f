import { groupBy } from "@x/common";
import type { GraphView } from "@x/graph";
import type { Excerpt, Link } from "./types";

/** Only edges written in this many of the best excerpts could make it into a report. */
const mostSources = 60;

/** The resolved edges that are written in one excerpt and land in one. */
export async function linksBetween(graph: GraphView, excerpts: readonly Excerpt[]): Promise<Link[]> {
  const byPath = groupBy(excerpts, ({ path }) => path);
  const isShown = (place: { path: string; line: number }) =>
    byPath.get(place.path)?.some(({ startLine, endLine }) => startLine <= place.line && place.line <= endLine);
  const links: Link[] = [];
  for (const excerpt of excerpts.slice(0, mostSources)) {
    for (const { kind, state, source, target, path, line } of await graph.edgesIn(excerpt)) {
      if (state !== "resolved" || !target || target.kind === "file" || source.kind === "file" || !isShown(target))
        continue;
      links.push({
        kind,
        from: { name: source.qualifiedName, path, line },
        to: { name: target.qualifiedName, path: target.path, line: target.line },
      });
    }
  }
  return links;
}
