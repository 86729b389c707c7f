import { setImmediate } from "node:timers/promises";
import { inBatches } from "@x/common";
import { pageOf, type Scope } from "../scope";
import type { CorpusDocument } from "../storage/corpus";
import type { IndexReader } from "../storage/reader";
import type { LineHit, Page } from "../types";
import { compileLineMatcher, type LineMatcher } from "./line-matcher";

const longestLine = 500;
const documentsPerRead = 200;

/** Every matching line, by path and line. All are counted, and only the page's are kept. */
export async function searchLines(reader: IndexReader, pattern: string, scope: Scope): Promise<Page<LineHit>> {
  const matcher = await compileLineMatcher(pattern);
  const filters = await reader.gramFilters();
  const mayMatch = ({ segment, filterStart, filterEnd }: CorpusDocument) => {
    const filter = filters[segment]?.subarray(filterStart, filterEnd);
    return !filter || matcher.mayMatch(filter);
  };
  const candidates = reader.corpus.byPath.filter((document) => scope.includes(document) && mayMatch(document));
  const hits: LineHit[] = [];
  let total = 0;
  for (const batch of inBatches(candidates, documentsPerRead)) {
    scope.signal?.throwIfAborted();
    // With every text in memory nothing else would wait, and other queries need their turn.
    if (batch[0] !== candidates[0]) await setImmediate();
    const texts = await reader.texts(batch);
    for (const [at, { path, language }] of batch.entries()) {
      const text = texts[at] ?? "";
      const lineAt = lineCounter(text);
      for (const [start, end] of matcher.lines(text)) {
        if (total++ < scope.offset || hits.length === scope.limit) continue;
        const line = lineAt(start);
        const shown = excerpt(text.slice(start, end), matcher);
        hits.push({ path, startLine: line, endLine: line, language, text: shown, score: 1 });
      }
    }
  }
  return pageOf(hits, total, scope, []);
}

/** Gives the line of each offset, which must come in ascending order. */
function lineCounter(text: string): (offset: number) => number {
  let [line, start] = [1, 0];
  return (offset) => {
    for (; start < offset; line++) start = text.indexOf("\n", start) + 1;
    return line;
  };
}

/** A very long line is shown from just before its first match, with `…` where it was cut. */
function excerpt(line: string, matcher: LineMatcher): string {
  if (line.length <= longestLine) return line;
  const start = Math.max(0, matcher.column(line) - longestLine / 5);
  const kept = line.slice(start, start + longestLine).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
  return `${start > 0 ? "…" : ""}${kept}${start + longestLine < line.length ? "…" : ""}`;
}
