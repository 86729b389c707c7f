import { plural, someOf } from "@x/common";
import type { Dependency } from "@x/graph";
import type * as z from "zod";
import type { depsInput } from "../commands/navigate/operations";
import { at, paragraphs, renderCoverage, section } from "../commands/navigate/render";
import type { Implementation } from "../commands/operation";
import { offsetOf, type Paging, pagingOf } from "../commands/paging";
import { splitPlace } from "../commands/paths";
import { drawn } from "../document/diagram";
import { reportCoverage } from "./present";
import type { CoverageReport } from "./types";

export interface Deps extends Paging {
  path: string;
  files: number;
  /** A page runs through the dependencies and then the dependents. */
  dependencies: Dependency[];
  dependents: Dependency[];
  counts: { dependencies: number; dependents: number };
  external: string[];
  coverage: CoverageReport;
  diagram?: string;
}

export const deps: Implementation<z.output<typeof depsInput>, Deps> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const path = context.path(splitPlace(input.path).path) || ".";
      const answer = await snapshot.graph.deps(path, input);
      const counts = { dependencies: answer.dependencies.length, dependents: answer.dependents.length };
      const [start, end] = [offsetOf(input), offsetOf(input) + input.limit];
      const dependencies = answer.dependencies.slice(start, end);
      const dependents = answer.dependents.slice(
        ...[start, end].map((offset) => Math.max(0, offset - counts.dependencies)),
      );
      const coverage = await reportCoverage(snapshot, answer.coverage, input.gaps);
      const arrows = [
        ...dependencies.map((file) => ({ from: path, to: file.path, label: String(file.edges) })),
        ...dependents.map((file) => ({ from: file.path, to: path, label: String(file.edges) })),
      ];
      const paging = pagingOf(counts.dependencies + counts.dependents, end);
      return {
        ...answer,
        dependencies,
        dependents,
        counts,
        ...paging,
        coverage,
        ...drawn(input.format, arrows, coverage),
      };
    }),
  render({ path, files, dependencies, dependents, counts, external, coverage, diagram }, { direction }) {
    const list = (heading: string, count: number, shown: readonly Dependency[]) => {
      const rows = shown.map(({ path: other, site, edges, names }) => [
        other === site.path ? at(site) : other,
        plural(edges, "edge"),
        someOf(names, 4),
      ]);
      return section(`${heading} ${plural(count, "file")}:`, rows) ?? `${heading} ${plural(count, "file")}.`;
    };
    return (
      diagram ??
      paragraphs(
        files > 1 ? `${path} (${plural(files, "file")})` : path,
        direction !== "in" && list("Uses", counts.dependencies, dependencies),
        external.length > 0 && `Outside the repository: ${someOf(external, 40)}`,
        direction !== "out" && list("Used by", counts.dependents, dependents),
        renderCoverage(coverage),
      )
    );
  },
};
