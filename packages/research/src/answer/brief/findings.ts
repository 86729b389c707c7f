import { groupBy } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { StoredChunk } from "@x/search";
import { type QueryTerm, weighTerms } from "@x/search/internal";
import { cite, clip, code, commaSeparated, item, paragraph, spansOf, text } from "../../document/spans";
import type { Span } from "../../document/types";
import { codeLines } from "../evidence/code-lines";
import { qualifiedName } from "../evidence/excerpt";
import { bestSnippet, keyLine, ownDoc } from "../report/snippet";
import type { BriefInput, Entry } from "./types";

const shown = { files: 10, essentialFiles: 7, described: 4, named: 14, namedInFile: 5, snippets: 2 };

const asExcerpt = (chunk: StoredChunk) => ({ ...chunk, score: 0 });

const isQuotable = (chunk: StoredChunk) => chunk.kind !== "type" && codeLines(chunk).length >= 4;

/** `Name` (`path:1-9`), or the place alone when the chunk has no name. */
export function named(chunk: StoredChunk): Span[] {
  const name = qualifiedName(chunk);
  return name ? [code(clip(name, 70)), text(" ("), cite(chunk), text(")")] : [cite(chunk)];
}

function gist(chunk: StoredChunk, terms: readonly QueryTerm[]): Span[] {
  const doc = ownDoc(chunk);
  return doc ? spansOf(clip(doc, 130)) : [code(clip(keyLine(chunk, terms) || "…", 100))];
}

/** One item for each leading file's best unit, and one for each of the best units overall. Others are only named. */
function findingItems(chunks: readonly StoredChunk[], terms: readonly QueryTerm[]): Entry[] {
  const units = [...groupBy(chunks, ({ path, scope, symbol }) => [path, scope, symbol].join()).values()].flatMap(
    (pieces) => pieces.slice(0, 1),
  );
  const ranked = [...groupBy(units, ({ path }) => path)];
  // Below the leading files, one test is enough to show where the tests are.
  const firstTest = ranked.findIndex(([path]) => roleOf(path) === "test");
  const files = ranked
    .filter(([path], rank) => rank < shown.described || rank === firstTest || roleOf(path) !== "test")
    .slice(0, shown.files)
    .map(([, inFile]) => inFile);
  return files.flatMap((inFile, rank) => {
    // Lower down, a match among a file's imports or loose statements is no finding.
    const best = rank < shown.described ? inFile[0] : inFile.find(({ symbol }) => symbol);
    const described = inFile.filter((unit) => unit === best || units.indexOf(unit) < shown.described);
    const others = inFile.filter(
      (unit) => unit.symbol && !described.includes(unit) && units.indexOf(unit) < shown.named,
    );
    const also = others
      .slice(0, shown.namedInFile)
      .flatMap((unit, at) => [text(at === 0 ? " Also " : ", "), ...named({ ...unit, scope: undefined })]);
    return described.map(
      (unit, at): Entry => ({
        section: "Findings",
        priority: rank < shown.essentialFiles ? "essential" : "useful",
        blocks: [item(...named(unit), text(": "), ...gist(unit, terms), ...(at === described.length - 1 ? also : []))],
      }),
    );
  });
}

/** Lists the best units, each with its doc line or its most relevant line. The best lines are quoted too. */
export async function findings({ snapshot, report, chunks }: BriefInput): Promise<Entry[]> {
  const terms = weighTerms(await snapshot.search.termFrequencies(report.question));
  const snippets = chunks
    .slice(0, shown.named)
    .filter(isQuotable)
    .slice(0, shown.snippets)
    .map((chunk, rank): Entry => {
      const snippet = bestSnippet(asExcerpt(chunk), terms);
      return {
        section: "Key code",
        priority: rank === 0 ? "useful" : "extra",
        blocks: [paragraph(cite(snippet)), snippet],
      };
    });
  return [...findingItems(chunks, terms), ...snippets];
}

export const unknowns = ({ report }: BriefInput): Entry[] =>
  (report.unknowns.length > 0 ? report.unknowns : ["None found. Only the files read were checked."]).map(
    (unknown, at) => ({
      section: "Unknowns",
      priority: at < 3 ? "essential" : "useful",
      blocks: [item(...spansOf(clip(unknown, 300)))],
    }),
  );

export const listOf = (names: readonly string[]): Span[] => commaSeparated(names.map((name) => code(clip(name, 50))));
