// `callers` and `references`, which differ only in the kinds of edge that they follow.
import { groupBy, plural } from "@x/common";
import type * as z from "zod";
import { nameOf } from "../../navigation/results";
import { withText } from "../../navigation/source-lines";
import type { Mention, Site } from "../../navigation/types";
import { findUses } from "../../navigation/uses";
import type { Implementation } from "../operation";
import type { usesInput } from "./operations";
import { normaliseSymbol, serverOptions } from "./options";
import { at, marks, paragraphs, renderCoverage, renderMatches, renderNone, section, serverMark } from "./render";
import { pageOfSites, type ShownSite, shortenSites, type Uses } from "./sites";

export type ConfirmedUses = Uses & { mentions: Mention[]; mentionsTotal: number };

const kindMarks: Partial<Record<Site["kind"], string>> = {
  imports: "import",
  reexports: "re-export",
  implements: "implements",
};

/** One list, or one for each target when the sites do not all mean the same symbol. */
function renderSites({ edges, total, matches, coverage }: Uses, noun: string): string {
  if (total === 0) return renderNone(`${noun}s`, coverage);
  const row = (site: ShownSite) => [
    at(site),
    nameOf(site.within),
    site.text,
    marks(kindMarks[site.kind], site.via ?? (site.asValue && "as a value"), serverMark(site)),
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
        const symbol = normaliseSymbol(context, input.symbol);
        const options = {
          ...serverOptions(context, input),
          text: input.text,
          gaps: input.gaps,
          gapOffset: input.gapOffset,
        };
        const { mentions, ...found } = await findUses(snapshot, symbol, relation, options);
        const uses = await pageOfSites(snapshot, found, input);
        return {
          ...uses,
          mentions: await withText(snapshot, mentions.slice(0, input.gaps)),
          mentionsTotal: mentions.length,
        };
      }),
    shorten: shortenSites,
    render(result, _input, wording) {
      const matches = renderMatches(result.symbols, result.matches);
      return result.diagram ?? paragraphs(matches, renderSites(result, noun), renderCoverage(result.coverage, wording));
    },
  };
}

export const callers = usesOperation("callers", "call");
export const references = usesOperation("references", "reference");
