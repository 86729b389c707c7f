import { groupBy, plural, someOf } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type * as z from "zod";
import type { calleesInput, implementationsInput, usesInput } from "../commands/navigate/operations";
import { at, marks, nameOf, paragraphs, renderCoverage, renderMatches, section } from "../commands/navigate/render";
import { spelt } from "../commands/navigate/spelling";
import type { Implementation } from "../commands/operation";
import { type Paging, pageOf } from "../commands/paging";
import { arrowOf, drawn } from "../document/diagram";
import { type Navigation, navigate } from "./navigate";
import { bySourceFirst, definitionOf, reportCoverage, siteKey, siteOf } from "./present";
import { askServers, settled, without } from "./settle";
import { withText } from "./source-lines";
import type { CoverageReport, Definition, Mention, Site } from "./types";

const MAX_SYMBOLS = 20;

export type ShownSite = Site & { text: string };
type Input = z.output<typeof implementationsInput>;

export interface Uses extends Paging {
  /** The first of the symbols that the spelling matched, and how many it did. */
  symbols: Definition[];
  matches: number;
  edges: ShownSite[];
  coverage: CoverageReport;
  diagram?: string;
}
export type ConfirmedUses = Uses & { mentions: Mention[]; mentionsTotal: number };

async function page(
  snapshot: Snapshot,
  { symbols, sites, ...found }: Omit<Navigation, "mentions">,
  input: Input,
): Promise<Uses> {
  const { items, ...paging } = pageOf(sites, input);
  const coverage = await reportCoverage(snapshot, found.coverage, input.gaps);
  const arrows = items.flatMap((site) =>
    (site.target ? [site.target] : (site.candidates ?? [])).map((to) => arrowOf(site.within, to, site)),
  );
  return {
    symbols: symbols.slice(0, MAX_SYMBOLS).map(definitionOf),
    matches: symbols.length,
    edges: await withText(snapshot, items),
    ...paging,
    coverage,
    ...drawn(input.format, arrows, coverage),
  };
}

const kindMarks: Partial<Record<Site["kind"], string>> = {
  imports: "import",
  reexports: "re-export",
  implements: "implements",
};
const serverMark = ({ source }: Site) => source !== "graph" && source;

/** One list, or one for each target when the sites do not all mean the same symbol. */
function renderSites({ edges, total, matches }: Uses, noun: string): string {
  if (total === 0) return `No ${noun}s.`;
  const row = (site: ShownSite) => [
    at(site),
    nameOf(site.within),
    site.text,
    marks(kindMarks[site.kind], site.asValue && "as a value", serverMark(site)),
  ];
  const heading = ({ target, dispatch }: Site) => {
    if (!target || (!dispatch && matches === 1)) return "";
    return `${dispatch ? "By dispatch, through" : "Of"} ${target.qualifiedName} (${at(target)}):`;
  };
  const groups = [...groupBy(edges, heading)].map(([title, sites]) =>
    section(title, sites.map(row))?.replace(/^\n/, ""),
  );
  return [`${plural(total, noun)}:`, ...groups].join("\n");
}

function usesOperation(
  relation: "callers" | "references",
  noun: string,
): Implementation<z.output<typeof usesInput>, ConfirmedUses> {
  return {
    run: (context, input) =>
      context.read(async (snapshot) => {
        const { mentions, ...found } = await navigate(context, snapshot, spelt(context, input.symbol), relation, input);
        const uses = await page(snapshot, found, input);
        return { ...uses, mentions: mentions.slice(0, input.gaps), mentionsTotal: mentions.length };
      }),
    render(result) {
      const { mentions, mentionsTotal: total } = result;
      const part = total > mentions.length ? `; the first ${mentions.length} (--gaps ${total})` : "";
      const textual = section(
        `Text search alone finds the name on ${plural(total, "more line")}${part}:`,
        mentions.map((mention) => [at(mention), "[text]", mention.text]),
      );
      const matches = renderMatches(result.symbols, result.matches);
      return result.diagram ?? paragraphs(matches, renderSites(result, noun), textual, renderCoverage(result.coverage));
    },
  };
}

export const callers = usesOperation("callers", "call");
export const references = usesOperation("references", "reference");

export const callees: Implementation<z.output<typeof calleesInput>, Uses> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const { symbols, edges, coverage } = await snapshot.graph.callees(spelt(context, input.symbol));
      const verdicts = input.servers ? [...(await askServers(context, snapshot, coverage))] : [];
      const targets = new Map(
        verdicts.filter(([, found]) => found.length <= 1).map(([gap, found]) => [siteKey(gap), found[0]]),
      );
      const sites = edges.map((edge) =>
        (edge.state === "ambiguous" || edge.state === "pending") && targets.has(siteKey(edge))
          ? siteOf(settled(edge, targets.get(siteKey(edge))), "language server")
          : siteOf(edge),
      );
      sites.sort((a, b) => Number(!a.target) - Number(!b.target));
      return page(snapshot, { symbols, sites, coverage: without(coverage, (gap) => targets.has(siteKey(gap))) }, input);
    }),
  render({ symbols, matches, edges, total, coverage, diagram }) {
    const outside = [...new Set(edges.filter(({ state }) => state === "external").map(({ name }) => name))];
    const calls = groupBy(edges, ({ target }) => target && `→ ${target.qualifiedName}  ${at(target)}`);
    const placeOf = (site: Site) => (matches === 1 ? String(site.line) : at(site));
    const rows = [...calls].flatMap(([target, [first, ...later]]) => {
      const again = later.length > 0 && `again at ${someOf(later.map(placeOf), 8)}`;
      return target && first ? [[placeOf(first), first.text, target, marks(serverMark(first), again)]] : [];
    });
    const resolved = edges.filter(({ target }) => target).length;
    const share = resolved < total && edges.length === total ? `, ${resolved} resolved in the repository` : "";
    const heading = plural(total, "call") + share;
    return (
      diagram ??
      paragraphs(
        renderMatches(symbols, matches),
        section(`${heading}:`, rows) ?? `${heading}.`,
        outside.length > 0 && `Outside the repository: ${outside.join(", ")}`,
        renderCoverage(coverage, { withCandidates: true }),
      )
    );
  },
};

export const implementations: Implementation<Input, Uses> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const { edges, ...answer } = await snapshot.graph.implementations(spelt(context, input.symbol));
      return page(snapshot, { ...answer, sites: edges.map((edge) => siteOf(edge)).sort(bySourceFirst) }, input);
    }),
  render({ symbols, matches, edges, total, coverage, diagram }) {
    const named = new Set(symbols.map(({ qualifiedName }) => qualifiedName));
    const via = ({ target }: Site) =>
      target && (named.size > 1 || !named.has(target.qualifiedName)) && `of ${target.qualifiedName}`;
    const rows = edges.map((site) => [at(site), nameOf(site.within), site.text, marks(via(site))]);
    const list = section(`${plural(total, "implementation")}:`, rows) ?? "No implementations.";
    return diagram ?? paragraphs(renderMatches(symbols, matches), list, renderCoverage(coverage));
  },
};
