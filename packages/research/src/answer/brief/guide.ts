// The brief of a report on a feature is that report without its quoted code, and with only its likeliest places.
import { kindOf } from "../../document/sections";
import { overlaps } from "../../document/spans";
import type { Block, Section } from "../../document/types";
import type { BriefInput, Entry } from "./types";

/** How many of the best places are kept at each priority. */
const most = { essential: 14, useful: 24 };
const placeKinds = ["flow", "explanation", "related"];

const isOf = (kinds: readonly string[]) => (section: Section) => kinds.includes(kindOf(section) ?? "");

/** Whether a report that no model wrote guides its reader through a feature. */
export const isGuided = (sections: readonly Section[]): boolean => sections.some(isOf(["flow", "explanation"]));

/** The warning of a weak match, and the example to follow. */
export const openingEntries = ({ report }: BriefInput): Entry[] =>
  report.sections
    .filter(isOf(["overview", "recommendation"]))
    .flatMap(({ title, blocks }) =>
      blocks.map((block, at): Entry => ({ section: title, priority: at < 2 ? "essential" : "extra", blocks: [block] })),
    );

/** The best places in the report's own order. Steps lose their numbers, since some are left out. */
export function placeEntries({ report: { sections, sources } }: BriefInput): Entry[] {
  const places = sections.filter(isOf(placeKinds)).flatMap((section) =>
    section.blocks.flatMap((block) => {
      if (block.type !== "item") return [];
      const cited = block.spans.find((span) => span.type === "citation");
      const plain: Block = { type: "item", spans: block.spans };
      const title = kindOf(section) === "flow" ? section.title : "Findings";
      return cited ? [{ title, plain, rank: sources.findIndex((source) => overlaps(source, cited)) }] : [];
    }),
  );
  const best = places.toSorted((a, b) => a.rank - b.rank).slice(0, most.useful);
  return places
    .filter((place) => best.includes(place))
    .map((place) => ({
      section: place.title,
      priority: best.indexOf(place) < most.essential ? "essential" : "useful",
      rank: best.indexOf(place),
      blocks: [place.plain],
    }));
}
