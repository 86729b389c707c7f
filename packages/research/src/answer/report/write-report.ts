import { clip, notify } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type { TextModel } from "@x/providers";
import { weighTerms } from "@x/search/internal";
import { openPins, type Sources } from "../../citations/pin";
import { withPins } from "../../citations/pin-comment";
import type { Report } from "../../citations/report";
import { renderMarkdown } from "../../document/markdown";
import { section } from "../../document/sections";
import { citedRanges, formatRange, paragraph, rangeOf, text } from "../../document/spans";
import type { Section } from "../../document/types";
import { noUsage } from "../model/writer";
import type { Synthesis, SynthesisOptions } from "../synthesis/synthesize";
import { bylineOf, markdownBylineOf } from "./byline";
import { citedFileSections, citedLinks, textSections } from "./cited";
import { guideSections } from "./flow-sections";
import { bestLinks, componentSections, fileSections, linkSection, unknownSection } from "./sections";

export interface WriteReportOptions extends Omit<SynthesisOptions, "model"> {
  snapshot: Pick<Snapshot, "search" | "text" | "lines" | "files" | "generation" | "commit">;
  /** Without one, the result is the evidence report. */
  model?: TextModel;
  /** Stands for a question that is too long to head the report. */
  title?: string;
  /** Sections that the caller computed. They go before and after the evidence, and both follow a model's answer. */
  opening?: readonly Section[];
  closing?: readonly Section[];
  /** With no model's answer, these sections show the evidence in place of the usual ones. */
  evidenceSections?: readonly Section[];
}

const nothingFound = section("nothing_found", [
  paragraph(text("Nothing in the indexed files answers this. Try the names that the code itself would use.")),
]);

/** Pins what the sections cite, and renders those of `inText` that hold anything. */
export async function publish(title: string, byline: string, all: readonly Section[], sources: Sources, inText = all) {
  const sections = all.filter(({ blocks }) => blocks.length > 0);
  const citations = await openPins(sources).citeAll(citedRanges(sections));
  const shown = sections.filter((section) => inText.includes(section));
  const cited = new Set(citedRanges(shown).map(formatRange));
  const pins = citations.filter((citation) => cited.has(formatRange(citation)));
  return { markdown: withPins(renderMarkdown(title, byline, shown), pins), byline, sections, citations };
}

/** With no model's answer: the evidence itself, and what exploration could not determine. */
async function evidenceBody({ evidence, snapshot }: WriteReportOptions, modelError: string | undefined) {
  const { excerpts, question } = evidence;
  const links = bestLinks(evidence.links, excerpts);
  // Whoever reads only the saved page must still learn why it is not the report that was asked for.
  const unknowns = [...new Set([...(modelError ? [modelError] : []), ...evidence.unknowns])];
  if (excerpts.length === 0) return { links, unknowns, sections: [nothingFound, unknownSection(unknowns)] };
  if (evidence.guide) {
    const sections = [...guideSections(evidence.guide, excerpts), linkSection(links), unknownSection(unknowns)];
    return { links, unknowns, sections };
  }
  const components = componentSections(evidence, weighTerms(await snapshot.search.termFrequencies(question)));
  const sections = [...components, linkSection(links), ...fileSections(excerpts), unknownSection(unknowns)];
  return { links, unknowns, sections };
}

/** A model's answer and its unknowns, and then the edges and files that it cites. */
async function answerBody({ evidence, snapshot }: WriteReportOptions, written: Synthesis) {
  const citations = await openPins(snapshot).citeAll(citedRanges(written.sections));
  const links = citedLinks(evidence.links, written.sections, citations);
  const unknowns = [...new Set(written.unknowns)];
  const sections = [...written.sections, unknownSection(unknowns), linkSection(links), ...citedFileSections(citations)];
  return { links, unknowns, sections };
}

async function askModel({ model, ...options }: WriteReportOptions): Promise<Synthesis | undefined> {
  const { evidence, answer } = options;
  if (!model || (evidence.excerpts.length === 0 && !answer)) return undefined;
  const { synthesize } = await import("../synthesis/synthesize");
  const links = bestLinks(evidence.links, evidence.excerpts, 200);
  const synthesis = await synthesize({ ...options, model, evidence: { ...evidence, links } });
  if (synthesis.error === undefined) {
    for (const message of synthesis.gaps) notify(options, { code: "report_incomplete", message });
    return synthesis;
  }
  const error = `${model.name} gave no report, so this is the evidence alone. ${clip(synthesis.error, 600)}`;
  notify(options, { code: "model_gave_no_report", message: error });
  return { ...synthesis, error };
}

/** Puts the caller's sections among the report's own. The unknowns stay after them. */
function withCallerSections(own: readonly Section[], isAnswer: boolean, options: WriteReportOptions): Section[] {
  const { opening = [], closing = [], evidenceSections } = options;
  const at = own.findIndex(({ kind }) => kind === "unknowns");
  const [main, rest] = at === -1 ? [own, []] : [own.slice(0, at), own.slice(at)];
  return isAnswer
    ? [...main, ...opening, ...closing, ...rest]
    : [...opening, ...(evidenceSections ?? main), ...closing, ...rest];
}

/** Turns evidence, or a model's answer, into a report. If the model fails, the result is the evidence report. */
export async function writeReport(options: WriteReportOptions): Promise<Report> {
  const { evidence, snapshot } = options;
  const { excerpts, files } = evidence;
  const question = options.title ?? evidence.question;
  const synthesis = await askModel(options);
  const written = synthesis?.error === undefined ? synthesis : undefined;
  const { sections, ...body } = await (written
    ? answerBody(options, written)
    : evidenceBody(options, synthesis?.error));
  const facts = {
    question,
    sources: excerpts.map(rangeOf),
    ...body,
    files,
    model: written && options.model?.name,
    modelError: synthesis?.error,
    modelErrorCode: synthesis?.errorCode,
    clusters: written?.clusters ?? 0,
    usage: synthesis?.usage ?? options.spent ?? { ...noUsage },
    removed: synthesis?.removed ?? [],
    ...(written && { checks: written.checks, diagnostics: [...written.gaps, ...evidence.unknowns] }),
    generation: snapshot.generation,
    commit: snapshot.commit,
  };
  const all = withCallerSections(sections, written !== undefined, options);
  return {
    ...facts,
    ...(await publish(question, markdownBylineOf(facts), all, snapshot, textSections({ ...facts, sections: all }))),
    byline: bylineOf(facts),
  };
}
