import { parsePlace, plural, someOf } from "@x/common";
import type { Dependency } from "@x/graph";
import type * as z from "zod";
import { reportCoverage } from "../../navigation/results";
import type { CoverageReport } from "../../navigation/types";
import type { Implementation } from "../operation";
import { offsetOf, type Paging, pagingOf } from "../paging";
import { type Diagram, diagramField } from "./diagram";
import type { depsInput } from "./operations";
import { at, paragraphs, renderCoverage, section } from "./render";

type Input = z.output<typeof depsInput>;

export interface Deps extends Paging, Diagram {
  path: string;
  files: number;
  /** A page runs through the dependencies and then the dependents. */
  dependencies: Dependency[];
  dependents: Dependency[];
  counts: { dependencies: number; dependents: number };
  external: string[];
  coverage: CoverageReport;
}

function withDiagram(page: Deps, { format }: Input): Deps {
  const { path, dependencies, dependents, coverage } = page;
  const links = [
    ...dependencies.map((file) => ({ from: path, to: file.path, label: String(file.edges) })),
    ...dependents.map((file) => ({ from: file.path, to: path, label: String(file.edges) })),
  ];
  return { ...page, ...diagramField(format, links, coverage) };
}

export const deps: Implementation<Input, Deps> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const path = context.path(parsePlace(input.path).path) || ".";
      const answer = await snapshot.graph.deps(path, input);
      const counts = { dependencies: answer.dependencies.length, dependents: answer.dependents.length };
      const [start, end] = [offsetOf(input), offsetOf(input) + input.limit];
      const dependencies = answer.dependencies.slice(start, end);
      const dependents = answer.dependents.slice(
        ...[start, end].map((offset) => Math.max(0, offset - counts.dependencies)),
      );
      const coverage = await reportCoverage(snapshot, answer.coverage, input);
      const paging = pagingOf(counts.dependencies + counts.dependents, end);
      return withDiagram({ ...answer, dependencies, dependents, counts, ...paging, coverage }, input);
    }),
  shorten(page, count, input) {
    const dependencies = page.dependencies.slice(0, count);
    const dependents = page.dependents.slice(0, count - dependencies.length);
    return withDiagram({ ...page, dependencies, dependents }, input);
  },
  render({ path, files, dependencies, dependents, counts, external, coverage, diagram }, { direction }, wording) {
    const list = (heading: string, count: number, shown: readonly Dependency[]) => {
      const rows = shown.map(({ path: other, site, edges, names }) => [
        other === site.path ? at(site) : other,
        plural(edges, "edge"),
        someOf(names, 4),
      ]);
      return (
        section(`${heading} ${plural(count, "file")}:`, rows) ??
        `${heading} ${plural(count, count === 0 && !coverage.complete ? "proven file" : "file")}.`
      );
    };
    return (
      diagram ??
      paragraphs(
        files > 1 ? `${path} (${plural(files, "file")})` : path,
        direction !== "in" && list("Uses", counts.dependencies, dependencies),
        external.length > 0 && `Outside the repository: ${someOf(external, 40)}`,
        direction !== "out" && list("Used by", counts.dependents, dependents),
        renderCoverage(coverage, wording),
      )
    );
  },
};
