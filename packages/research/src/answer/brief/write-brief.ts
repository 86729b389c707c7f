import { loadTokenCounter } from "@x/providers";
import type { SearchView, StoredChunk } from "@x/search";
import { renderBlocks } from "../../document/markdown";
import { citedRanges, clip, paragraph, plural, text } from "../../document/spans";
import type { Document, Section, SourceRange } from "../../document/types";
import { entryPoints } from "../../navigation/entry-points";
import { centralSymbols } from "../evidence/central";
import type { CountTokens } from "../model/budget";
import { isGuided } from "../report/cited";
import { connections } from "./connections";
import { docs, notes } from "./docs";
import { findings, unknowns } from "./findings";
import { answerBriefTokens, fitBrief, markdownOf } from "./fit";
import { answerEntries, answerSections, withFewerCitations, withoutRepeatedCitations } from "./fit-answer";
import { openingEntries, placeEntries } from "./guide";
import { patterns } from "./patterns";
import { project } from "./project";
import { counterFor } from "./tokens";
import type { BriefInput, BriefOptions, Entry } from "./types";

const longestTitle = 160;
const longestByline = 700;
const mostFiles = 12;
/** This many places of a feature leave no room for anything else. */
const fillingPlaces = 20;

const nothingFound: Entry = {
  section: "Nothing relevant found",
  priority: "essential",
  blocks: [paragraph(text("Nothing in the indexed files answers this. Try the names that the code itself would use."))],
};

async function chunksBehind(search: SearchView, sources: readonly SourceRange[]): Promise<StoredChunk[]> {
  const files = new Map<string, StoredChunk[]>();
  for (const path of [...new Set(sources.map((source) => source.path))].slice(0, mostFiles))
    files.set(path, await search.chunks(path));
  return sources.flatMap(
    ({ path, startLine, endLine }) =>
      files.get(path)?.find((chunk) => chunk.startLine <= startLine && endLine <= chunk.endLine) ?? [],
  );
}

/** The frames, messages and commits that the report lists. The first few of each are always kept. */
const computedEntries = (sections: readonly Section[]): Entry[] =>
  sections
    .filter(({ kind }) => kind === "trace" || kind === "messages" || kind === "history")
    .flatMap(({ title, blocks }) =>
      blocks.map((block, at): Entry => ({ section: title, priority: at < 3 ? "essential" : "extra", blocks: [block] })),
    );

async function surroundings(input: BriefInput): Promise<Entry[]> {
  const files = await input.snapshot.files();
  const starts = await entryPoints(input.snapshot, input);
  return [
    ...(await connections(input)),
    ...(await patterns(input, files, starts)),
    ...(await docs(input)),
    ...project(input, files, starts),
  ];
}

/** With no model's answer: the best of the evidence, and what surrounds it. */
async function evidenceEntries(input: BriefInput): Promise<Entry[]> {
  const { report } = input;
  const guided = isGuided(report.sections);
  const places = guided ? placeEntries(input) : await findings(input);
  const around = guided && places.length >= fillingPlaces ? [] : await surroundings(input);
  return [
    ...(report.sources.length === 0 ? [nothingFound] : []),
    ...openingEntries(input),
    ...(await notes(input)),
    ...computedEntries(report.sections),
    ...places,
    // The places of a feature say more than what surrounds the first of them.
    ...around.map((entry): Entry => (guided ? { ...entry, priority: "extra" } : entry)),
    ...unknowns(input),
  ];
}

async function evidenceBrief(title: string, byline: string, input: BriefInput): Promise<Document> {
  const entries = await evidenceEntries(input);
  const countTokens = await counterFor(`${title}\n${renderBlocks(entries.flatMap(({ blocks }) => blocks))}`);
  return fitBrief(title, byline, entries, countTokens);
}

/** A model's answer, between the notes that match the question and its unknowns. */
async function answerBrief(title: string, byline: string, input: BriefInput, countTokens: CountTokens) {
  const [before, after] = [await notes(input), input.report.unknowns.length > 0 ? unknowns(input) : []];
  const distinct = withoutRepeatedCitations(answerSections(input.report.sections));
  const thinned = withFewerCitations(distinct);
  const lost = citedRanges(distinct).length - citedRanges(thinned).length;
  const remark = lost > 0 ? ` It has ${plural(lost, "more citation")}.` : "";
  const entries = [...before, ...answerEntries(thinned), ...after];
  return fitBrief(title, byline + remark, entries, countTokens, answerBriefTokens);
}

/**
 * A report's conclusion in under 2,000 tokens. Only the report is ever reused: notes, docs and connections are read
 * anew each time, so that none of them can be stale.
 */
export async function writeBrief(options: BriefOptions): Promise<{ document: Document; markdown: string }> {
  const { snapshot, report, id, reused, onEvent } = options;
  onEvent?.({ type: "progress", step: "Writing the brief" });
  const chunks = await chunksBehind(snapshot.search, report.sources);
  const input: BriefInput = {
    ...options,
    chunks,
    symbols: await centralSymbols(snapshot.graph, chunks, report.question),
  };
  const origin = reused ? ` Reused from ${reused.slice(0, 10)}; its cited code is unchanged.` : "";
  const byline = `${clip(report.byline, longestByline)}${origin} Full report: ${id}.`;
  const title = clip(report.question, longestTitle);
  const document = report.model
    ? await answerBrief(title, byline, input, await loadTokenCounter())
    : await evidenceBrief(title, byline, input);
  return { document, markdown: markdownOf(document) };
}
