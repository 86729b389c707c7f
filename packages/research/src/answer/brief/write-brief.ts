import { loadTokenCounter } from "@x/providers";
import type { SearchView, StoredChunk } from "@x/search";
import { clip, paragraph, text } from "../../document/spans";
import type { Document, SourceRange } from "../../document/types";
import { entryPoints } from "../../navigation/entry-points";
import { centralSymbols } from "../evidence/central";
import { connections } from "./connections";
import { docs, notes } from "./docs";
import { answer, findings, unknowns } from "./findings";
import { fitBrief, markdownOf } from "./fit";
import { patterns } from "./patterns";
import { project } from "./project";
import { reuse } from "./reuse";
import type { BriefInput, BriefOptions, Entry } from "./types";

const longestTitle = 160;
const mostFiles = 12;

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
  const files = await snapshot.files();
  const starts = await entryPoints(snapshot, options);
  const entries = [
    ...(report.sources.length === 0 ? [nothingFound] : []),
    ...(await notes(input)),
    ...answer(input),
    ...(await findings(input)),
    ...(await reuse(input)),
    ...(await connections(input)),
    ...(await patterns(input, files, starts)),
    ...(await docs(input)),
    ...project(input, files, starts),
    ...unknowns(input),
  ];
  const origin = reused ? ` Reused from ${reused.slice(0, 10)}; its cited code is unchanged.` : "";
  const byline = `${clip(report.byline, 300)}${origin} Full report: ${id}.`;
  const document = fitBrief(clip(report.question, longestTitle), byline, entries, await loadTokenCounter());
  return { document, markdown: markdownOf(document) };
}
