import { groupBy } from "@x/common";
import type { StoredChunk } from "@x/search";
import { qualifiedName } from "../report/sections";
import { bestSnippet, type Term, termsOf } from "../report/snippet";
import { cite, clip, code, commaSeparated, item, paragraph, spansOf, text } from "../report/spans";
import type { Span } from "../report/types";
import type { Entry, Subject } from "./types";

const shownFiles = 10;
/** The first files name more of their units. */
const leadingFiles = 3;
const shownSnippets = 2;

const asExcerpt = (chunk: StoredChunk) => ({ ...chunk, score: 0 });

/** `Name` (`path:1-9`), or the place alone when the chunk has no name. */
export function named(chunk: StoredChunk): Span[] {
  const name = qualifiedName(asExcerpt(chunk));
  return name ? [code(clip(name, 70)), text(" ("), cite(chunk), text(")")] : [cite(chunk)];
}

/** The line that has most of the question in it. */
export function keyLine({ text: source }: StoredChunk, terms: readonly Term[]): string {
  const weightOf = (line: string) =>
    terms.reduce((sum, { stem, weight }) => sum + (line.toLowerCase().includes(stem) ? weight : 0), 0);
  const lines = source.split("\n").filter((line) => /[\p{L}\p{N}]/u.test(line));
  return lines.reduce((best, line) => (weightOf(line) > weightOf(best) ? line : best), lines[0] ?? "").trim();
}

function gist(chunk: StoredChunk, terms: readonly Term[]): Span[] {
  return chunk.doc ? spansOf(clip(chunk.doc, 130)) : [code(clip(keyLine(chunk, terms) || "…", 100))];
}

/** One finding for each of the best files: its best unit, what that says of itself, and the next units. */
export async function findings({ snapshot, report, chunks }: Subject): Promise<Entry[]> {
  const terms = termsOf(await snapshot.search.termFrequencies(report.question));
  const files = [...groupBy(chunks, ({ path }) => path).values()].slice(0, shownFiles);
  const items = files.flatMap(([best, ...rest], rank): Entry[] => {
    if (!best) return [];
    const others = [...groupBy(rest, ({ symbol }) => symbol)]
      .flatMap(([symbol, [first]]) => (first && symbol && symbol !== best.symbol ? [first] : []))
      .slice(0, rank < leadingFiles ? 2 : 0)
      .map((chunk) => [code(clip(chunk.symbol ?? "", 50)), text(" ("), cite(chunk), text(")")]);
    const also = others.flatMap((spans, at) => [text(at === 0 ? " Also " : ", "), ...spans]);
    return [
      {
        section: "Findings",
        need: "essential",
        blocks: [item(...named(best), text(": "), ...gist(best, terms), ...also)],
      },
    ];
  });
  const snippets = chunks.slice(0, report.model ? 0 : shownSnippets).map((chunk, rank): Entry => {
    const snippet = bestSnippet(asExcerpt(chunk), terms);
    return { section: "Key code", need: rank === 0 ? "useful" : "extra", blocks: [paragraph(cite(snippet)), snippet] };
  });
  return [...items, ...snippets];
}

/** What the model wrote, which the checks have already passed. */
export function answer({ report }: Subject): Entry[] {
  const written = report.model ? report.sections : [];
  const lead = written.find(({ title }) => title === "Overview") ?? written[0];
  const further = written.filter(
    (section) => section !== lead && /^(Flow|Implementation|Configuration)/.test(section.title),
  );
  return [...(lead ? [lead] : []), ...further].flatMap((section) =>
    section.blocks
      .filter((block, at) => block.type !== "snippet" && section.blocks[at + 1]?.type !== "snippet")
      .map(
        (block, at): Entry => ({
          section: "Answer",
          need: section === lead && at === 0 ? "essential" : "useful",
          blocks: [block],
        }),
      ),
  );
}

export const unknowns = ({ report }: Subject): Entry[] =>
  (report.unknowns.length > 0 ? report.unknowns : ["None found. Only the files read were checked."]).map(
    (unknown, at) => ({
      section: "Unknowns",
      need: at < 3 ? "essential" : "useful",
      blocks: [item(...spansOf(clip(unknown, 300)))],
    }),
  );

export const listOf = (names: readonly string[]): Span[] => commaSeparated(names.map((name) => code(clip(name, 50))));
