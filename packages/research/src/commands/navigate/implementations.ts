import { plural } from "@x/common";
import type * as z from "zod";
import { nameOf } from "../../navigation/results";
import type { Site } from "../../navigation/types";
import { findImplementations } from "../../navigation/uses";
import type { Implementation } from "../operation";
import type { implementationsInput } from "./operations";
import { normaliseSymbol } from "./options";
import { at, marks, paragraphs, renderCoverage, renderMatches, renderNone, section } from "./render";
import { pageOfSites, shortenSites, type Uses } from "./sites";

export const implementations: Implementation<z.output<typeof implementationsInput>, Uses> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const found = await findImplementations(snapshot, normaliseSymbol(context, input.symbol));
      return pageOfSites(snapshot, found, input);
    }),
  shorten: shortenSites,
  render({ symbols, matches, edges, total, coverage, diagram }, _input, wording) {
    const named = new Set(symbols.map(({ qualifiedName }) => qualifiedName));
    const via = ({ target }: Site) =>
      target && (named.size > 1 || !named.has(target.qualifiedName)) && `of ${target.qualifiedName}`;
    const rows = edges.map((site) => [at(site), nameOf(site.within), site.text, marks(via(site))]);
    const list = section(`${plural(total, "implementation")}:`, rows) ?? renderNone("implementations", coverage);
    return diagram ?? paragraphs(renderMatches(symbols, matches), list, renderCoverage(coverage, wording));
  },
};
