// The result that `callers`, `references`, `callees` and `implementations` share: one page of sites.
import type { Snapshot } from "@x/indexer";
import type * as z from "zod";
import { definitionOf, reportCoverage } from "../../navigation/results";
import { withText } from "../../navigation/source-lines";
import type { CoverageReport, Definition, Site } from "../../navigation/types";
import type { FoundSites } from "../../navigation/uses";
import { type Paging, pageOf } from "../paging";
import { type Diagram, diagramField, linkOf } from "./diagram";
import type { implementationsInput } from "./operations";

const MAX_SYMBOLS = 20;

type Input = z.output<typeof implementationsInput>;
export type ShownSite = Site & { text: string };

export interface Uses extends Paging, Diagram {
  /** The first of the symbols that the query matched. `matches` counts them all. */
  symbols: Definition[];
  matches: number;
  edges: ShownSite[];
  coverage: CoverageReport;
}

function withDiagram<Page extends Uses>(page: Page, { format }: Input): Page {
  const links = page.edges.flatMap((site) =>
    (site.target ? [site.target] : (site.candidates ?? [])).map((to) => linkOf(site.within, to, site)),
  );
  return { ...page, ...diagramField(format, links, page.coverage) };
}

export async function pageOfSites(
  snapshot: Snapshot,
  { symbols, sites, ...found }: FoundSites,
  input: Input,
): Promise<Uses> {
  const { items, ...paging } = pageOf(sites, input);
  const coverage = await reportCoverage(snapshot, found.coverage, input);
  const page = {
    symbols: symbols.slice(0, MAX_SYMBOLS).map(definitionOf),
    matches: symbols.length,
    edges: await withText(snapshot, items),
    ...paging,
    coverage,
  };
  return withDiagram(page, input);
}

export const shortenSites = <Page extends Uses>(page: Page, count: number, input: Input): Page =>
  withDiagram({ ...page, edges: page.edges.slice(0, count) }, input);
