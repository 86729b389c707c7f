/*
 * The brief of a model's report is its answer, without its lesser citations, which cost the most and say the least.
 * If that is still too long, it loses whole paragraphs, lists and tables. A list is never cut in the middle.
 */
import type { SourceRange } from "@x/common";
import { kindOf } from "../../document/sections";
import { citedRanges, formatRange } from "../../document/spans";
import { runsOf } from "../../document/structure";
import type { Block, Section, Span } from "../../document/types";
import { replaceCitations, wordingOf } from "../synthesis/statement";
import type { Entry } from "./types";

/** A brief keeps this many citations. The report that it names has the rest. */
const mostCitations = 25;

const appended = new Set(["links", "files", "tests", "unknowns", "removed"]);

/** The sections that the model wrote. */
export const answerSections = (sections: readonly Section[]): Section[] =>
  sections.filter((section) => !appended.has(kindOf(section) ?? ""));

/** Keeps the citations of each block that `keep` picks. It sees the blocks in order. */
function thinned(sections: readonly Section[], keep: (cited: SourceRange[]) => SourceRange[]): Section[] {
  const thinBlock = (block: Block): Block => {
    if (block.type === "snippet") return block;
    const kept = new Set(keep(citedRanges([{ title: "", blocks: [block] }])).map(formatRange));
    const thin = (spans: readonly Span[]) => {
      const left = new Set(kept);
      return replaceCitations(spans, (range) => (left.delete(formatRange(range)) ? [range] : [])) as Span[];
    };
    return { ...block, spans: thin(block.spans), ...(block.cells && { cells: block.cells.map(thin) }) };
  };
  return sections.map((section) => ({ ...section, blocks: section.blocks.map(thinBlock) }));
}

/** Lines this close to a citation are on the reader's screen once they open it. */
const nearbyLines = 3;

/** A brief is read as a list of places to open, so it leaves out a citation at or beside one that it has given. */
export function withoutRepeatedCitations(sections: readonly Section[]): Section[] {
  const given: SourceRange[] = [];
  return thinned(sections, (cited) =>
    cited.filter((range) => {
      const isRepeat = given.some(
        ({ path, startLine, endLine }) =>
          path === range.path && startLine - nearbyLines <= range.startLine && range.endLine <= endLine + nearbyLines,
      );
      if (!isRepeat) given.push(range);
      return !isRepeat;
    }),
  );
}

/** Every block keeps its longest citation before any block keeps a second, so the end of the answer loses no more than its start. */
export function withFewerCitations(sections: readonly Section[]): Section[] {
  const lengthOf = ({ startLine, endLine }: SourceRange) => endLine - startLine;
  const ranked = sections
    .flatMap(({ blocks }) => blocks)
    .flatMap((block) =>
      citedRanges([{ title: "", blocks: [block] }])
        .sort((a, b) => lengthOf(b) - lengthOf(a))
        .map((range, rank) => ({ range, rank })),
    )
    .sort((a, b) => a.rank - b.rank);
  const kept = new Set(ranked.slice(0, mostCitations).map(({ range }) => formatRange(range)));
  return thinned(sections, (cited) => cited.filter((range) => kept.has(formatRange(range))));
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
