// The brief of a report on a feature is that report without its quoted code, and with only its likeliest places.
import { kindOf } from "../../document/sections";
import { clip, overlaps } from "../../document/spans";
import type { Block, Section, Span } from "../../document/types";
import { gistMark, lessLikelyTitle } from "../report/flow-sections";
import type { BriefInput, Entry } from "./types";

/** How many of the best places are kept at each priority, and how many lines about an example. */
const most = { essential: 14, useful: 25, opening: 4 };
/** A place that the report sets apart as less likely falls by this many ranks. */
const unlikelyRanks = 8;
const longestGist = 70;
const placeKinds = ["flow", "explanation", "related"];

const isOf = (kinds: readonly string[]) => (section: Section) => kinds.includes(kindOf(section) ?? "");

/** The warning of a weak match, and the example to follow. */
export const openingEntries = ({ report }: BriefInput): Entry[] =>
  report.sections.filter(isOf(["wording", "recommendation"])).flatMap(({ title, blocks }) =>
    blocks.map(
      (block, at): Entry => ({
        section: title,
        priority: at < most.opening ? "essential" : "extra",
        blocks: [block],
      }),
    ),
  );

/** An item as its name, its place and the start of what it shows. */
function shorten(spans: readonly Span[]): Block {
  const cited = spans.findIndex(({ type }) => type === "citation");
  const mark = spans.findIndex((span) => span.type === "text" && span.text === gistMark);
  const gist: Span[] = [];
  let left = longestGist;
  for (const span of mark === -1 ? [] : spans.slice(mark)) {
    // A key line after a doc line is dropped, and not cut.
    if (span.type === "citation" || left <= 0 || span.text === " ") break;
    gist.push({ ...span, text: clip(span.text, left) });
    left -= span.text.length;
  }
  return { type: "item", spans: [...spans.slice(0, cited === 0 ? 1 : cited + 2), ...gist] };
}

/** The items of a section, each under the title that it has in a brief. Each chain of steps has its own. */
function itemsOf(section: Section): { title: string; spans: Span[] }[] {
  let title = kindOf(section) === "related" ? lessLikelyTitle : "Findings";
  return section.blocks.flatMap((block) => {
    const start = block.type === "heading" && kindOf(section) === "flow" ? block.spans.at(-1) : undefined;
    if (start?.type === "code") title = `Steps from ${start.text}`;
    return block.type === "item" ? [{ title, spans: block.spans }] : [];
  });
}

/** The best places in the report's own order. Steps lose their numbers, since some are left out. */
export function placeEntries({ report: { sections, sources } }: BriefInput): Entry[] {
  const places = sections
    .filter(isOf(placeKinds))
    .flatMap(itemsOf)
    .flatMap(({ title, spans }) => {
      const cited = spans.find((span) => span.type === "citation");
      if (!cited) return [];
      const rank = sources.findIndex((source) => overlaps(source, cited));
      return [{ title, spans, rank: title === lessLikelyTitle ? rank + unlikelyRanks : rank }];
    });
  const best = places.toSorted((a, b) => a.rank - b.rank).slice(0, most.useful);
  return places
    .filter((place) => best.includes(place))
    .map((place) => ({
      section: place.title,
      priority: best.indexOf(place) < most.essential ? "essential" : "useful",
      rank: best.indexOf(place),
      blocks: [shorten(place.spans)],
    }));
}
