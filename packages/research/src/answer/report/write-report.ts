import { clip, formatCount, notify, plural } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type { TextModel } from "@x/providers";
import { weighTerms } from "@x/search/internal";
import { openPins, type Sources } from "../../citations/pin";
import { withPins } from "../../citations/pin-comment";
import type { Report } from "../../citations/report";
import { renderMarkdown } from "../../document/markdown";
import { section } from "../../document/sections";
import { citedRanges, paragraph, rangeOf, text } from "../../document/spans";
import type { ModelUsage, Section } from "../../document/types";
import type { Evidence } from "../evidence/types";
import { noUsage } from "../model/writer";
import type { Synthesis, SynthesisOptions } from "../synthesis/synthesize";
import { bestLinks, componentSections, fileSections, linkSection, removalSection, unknownSection } from "./sections";

export interface WriteReportOptions extends Omit<SynthesisOptions, "model"> {
  snapshot: Pick<Snapshot, "search" | "text" | "lines" | "files" | "generation" | "commit">;
  /** Without one, the result is the evidence report. */
  model?: TextModel;
}

const nothingFound = section("nothing_found", [
  paragraph(text("Nothing in the indexed files answers this. Try the names that the code itself would use.")),
]);

export function describeUsage({ calls, inputTokens, outputTokens }: ModelUsage): string {
  return `${plural(calls, "model call")}, ${plural(inputTokens, "token")} in and ${formatCount(outputTokens)} out.`;
}

function bylineOf({ model, files, clusters, usage }: Pick<Report, "model" | "files" | "clusters" | "usage">): string {
  const parts = clusters > 1 ? ` from ${clusters} clusters` : "";
  return [
    model ? `Written by ${model}${parts}; citations checked against the index.` : "No model wrote this report.",
    `Read ${formatCount(files.read)} of ${plural(files.matched, "matching file")}.`,
    ...(usage.calls > 0 ? [describeUsage(usage)] : []),
  ].join(" ");
}

/** Renders the sections that hold anything, and pins what they cite. */
export async function publish(title: string, byline: string, all: readonly Section[], sources: Sources) {
  const sections = all.filter(({ blocks }) => blocks.length > 0);
  const citations = await openPins(sources).citeAll(citedRanges(sections));
  return { markdown: withPins(renderMarkdown(title, byline, sections), citations), byline, sections, citations };
}

async function evidenceSections(evidence: Evidence, { search }: WriteReportOptions["snapshot"]) {
  if (evidence.excerpts.length === 0) return [nothingFound];
  return componentSections(evidence, weighTerms(await search.termFrequencies(evidence.question)));
}

async function askModel({ model, ...options }: WriteReportOptions): Promise<Synthesis | undefined> {
  if (!model || options.evidence.excerpts.length === 0) return undefined;
  const { synthesize } = await import("../synthesis/synthesize");
  const synthesis = await synthesize({ ...options, model });
  if (synthesis.error === undefined) return synthesis;
  const error = `${model.name} gave no report, so this is the evidence alone. ${clip(synthesis.error, 600)}`;
  notify(options, { code: "model_gave_no_report", message: error });
  return { ...synthesis, error, unknowns: [error] };
}

/** Turns evidence into a report. If the model fails, the result is the evidence report, with the cause. */
export async function writeReport(options: WriteReportOptions): Promise<Report> {
  const { evidence, snapshot } = options;
  const { question, excerpts, files } = evidence;
  const links = bestLinks(evidence.links, excerpts);
  const synthesis = await askModel({
    ...options,
    evidence: { ...evidence, links: bestLinks(evidence.links, excerpts, 200) },
  });
  const written = synthesis?.error === undefined ? synthesis : undefined;
  const facts = {
    question,
    sources: excerpts.map(rangeOf),
    unknowns: [...new Set([...(synthesis?.unknowns ?? []), ...evidence.unknowns])],
    files,
    links,
    model: written && options.model?.name,
    modelError: synthesis?.error,
    clusters: written?.clusters ?? 0,
    usage: synthesis?.usage ?? options.spent ?? { ...noUsage },
    removed: synthesis?.removed ?? [],
    generation: snapshot.generation,
    commit: snapshot.commit,
  };
  const sections = [
    ...(written?.sections ?? (await evidenceSections(evidence, snapshot))),
    linkSection(links),
    ...(excerpts.length > 0 ? fileSections(excerpts) : []),
    unknownSection(facts.unknowns),
    removalSection(facts.removed),
  ];
  return { ...facts, ...(await publish(question, bylineOf(facts), sections, snapshot)) };
}
