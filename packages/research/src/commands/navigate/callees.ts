import { groupBy, plural, someOf } from "@x/common";
import type * as z from "zod";
import type { Site } from "../../navigation/types";
import { findCallees } from "../../navigation/uses";
import type { Implementation } from "../operation";
import type { calleesInput } from "./operations";
import { normaliseSymbol, serverOptions } from "./options";
import { at, marks, paragraphs, renderCoverage, renderMatches, section, serverMark } from "./render";
import { pageOfSites, shortenSites, type Uses } from "./sites";

export const callees: Implementation<z.output<typeof calleesInput>, Uses> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const found = await findCallees(snapshot, normaliseSymbol(context, input.symbol), serverOptions(context, input));
      return pageOfSites(snapshot, found, input);
    }),
  shorten: shortenSites,
  render({ symbols, matches, edges, total, coverage, diagram }, _input, wording) {
    const outside = [...new Set(edges.filter(({ state }) => state === "external").map(({ name }) => name))];
    const calls = groupBy(edges, ({ target }) => target && `→ ${target.qualifiedName}  ${at(target)}`);
    const lineOf = (site: Site) => (matches === 1 ? String(site.line) : at(site));
    const rows = [...calls].flatMap(([target, [first, ...later]]) => {
      const again = later.length > 0 && `again at ${someOf(later.map(lineOf), 8)}`;
      return target && first ? [[lineOf(first), first.text, target, marks(first.via, serverMark(first), again)]] : [];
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
        renderCoverage(coverage, wording, { withCandidates: true }),
      )
    );
  },
};
