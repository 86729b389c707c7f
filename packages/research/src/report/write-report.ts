import type { TaskOptions } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type { TextModel } from "@x/providers";
import type { Evidence } from "../evidence/types";
import { openPins, type Sources } from "../memory/pin";
import { formatPins } from "../memory/pin-comment";
import { renderMarkdown } from "./markdown";
import { bestLinks, componentSections, fileSections, linkSection, unknownSection } from "./sections";
import { termsOf } from "./snippet";
import { citedRanges, paragraph, plural, rangeOf, text } from "./spans";
import type { Citation, ModelUsage, Report, Section } from "./types";

export interface WriteReportOptions extends TaskOptions {
  evidence: Evidence;
  snapshot: Pick<Snapshot, "search" | "files" | "generation" | "commit">;
  /** Without one, the result is the evidence report. */
  model?: TextModel;
  /** What exploration spent, so that the report shows the whole cost. */
  spent?: ModelUsage;
}

const nothingFound: Section = {
  title: "Nothing relevant found",
  blocks: [paragraph(text("Nothing in the indexed files answers this. Try the names that the code itself would use."))],
};

async function citationsOf(sections: readonly Section[], sources: Sources): Promise<Citation[]> {
  const pins = openPins(sources);
  const citations = await Promise.all(citedRanges(sections).map(pins.cite));
  return citations.filter((citation) => citation !== undefined);
}

/** Turns evidence into a report. */
export async function writeReport({ evidence, snapshot, spent }: WriteReportOptions): Promise<Report> {
  const { question, excerpts, files, unknowns } = evidence;
  const links = bestLinks(evidence.links, excerpts);
  const terms = termsOf(await snapshot.search.termFrequencies(question));
  const body =
    excerpts.length === 0
      ? [nothingFound]
      : [...componentSections(excerpts, terms), linkSection(links), ...fileSections(excerpts)];
  const sections = [...body, unknownSection(unknowns)].filter(({ blocks }) => blocks.length > 0);
  const citations = await citationsOf(sections, snapshot.search);
  const byline = `No model wrote this report. Read ${files.read} of ${plural(files.matched, "matching file")}.`;
  const markdown = `${renderMarkdown(question, byline, sections)}\n${formatPins(citations)}`;
  const usage = spent ?? { calls: 0, inputTokens: 0, outputTokens: 0 };
  const { generation, commit } = snapshot;
  return {
    question,
    markdown,
    sources: excerpts.map(rangeOf),
    unknowns,
    files,
    byline,
    sections,
    citations,
    links,
    clusters: 0,
    usage,
    removed: [],
    generation,
    commit,
  };
}
