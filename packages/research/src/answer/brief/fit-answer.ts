/*
 * The brief of a model's report is its answer. One that is too long first loses its later citations, which cost the
 * most and say the least, and only then whole paragraphs, lists and tables. A list is never cut in the middle.
 */
import { kindOf } from "../../document/sections";
import { citedRanges, formatRange } from "../../document/spans";
import { runsOf } from "../../document/structure";
import type { Block, Section, Span } from "../../document/types";
import { replaceCitations, wordingOf } from "../synthesis/statement";
import type { Entry } from "./types";

/** A brief that is too long keeps this many citations. */
const mostCitations = 25;

const appended = new Set(["links", "files", "tests", "unknowns", "removed"]);

/** The sections that the model wrote. */
export const answerSections = (sections: readonly Section[]): Section[] =>
  sections.filter((section) => !appended.has(kindOf(section) ?? ""));

export function withFewerCitations(sections: readonly Section[]): Section[] {
  const kept = new Set(citedRanges(sections).slice(0, mostCitations).map(formatRange));
  const thin = (spans: readonly Span[]) =>
    replaceCitations(spans, (range) => (kept.has(formatRange(range)) ? [range] : [])) as Span[];
  const thinBlock = (block: Block): Block =>
    block.type === "snippet"
      ? block
      : { ...block, spans: thin(block.spans), ...(block.cells && { cells: block.cells.map(thin) }) };
  return sections.map((section) => ({ ...section, blocks: section.blocks.map(thinBlock) }));
}

const introduces = (block: Block | undefined) =>
  block?.type === "heading" || (block?.type === "paragraph" && wordingOf(block.spans).trimEnd().endsWith(":"));

/** Each paragraph, list or table, with the heading or the sentence that introduces it. */
function passagesOf(blocks: readonly Block[]): Block[][] {
  const passages: Block[][] = [];
  for (const run of runsOf(blocks)) {
    if (introduces(passages.at(-1)?.at(-1))) passages.at(-1)?.push(...run);
    else passages.push(run);
  }
  return passages;
}

/** The opening matters most, and then numbered steps. */
export const answerEntries = (sections: readonly Section[]): Entry[] =>
  sections.flatMap(({ title, blocks }, at) =>
    passagesOf(blocks).map((passage, turn): Entry => {
      const isSteps = /^\d/.test(title) || passage.some((block) => block.type === "item" && block.number !== undefined);
      const priority = at === 0 && turn === 0 ? "essential" : isSteps ? "useful" : "extra";
      return { section: at === 0 && title === "Overview" ? "Answer" : title, priority, blocks: passage };
    }),
  );
