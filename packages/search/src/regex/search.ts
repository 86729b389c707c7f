import { compareText, inBatches } from "@x/common";
import { pageOf, type Scope } from "../scope";
import { damagedIndex, inflate, readPackedTexts } from "../storage/documents";
import type { IndexReader } from "../storage/reader";
import type { LineHit, Page } from "../types";
import { compileLineMatcher, type LineMatcher } from "./line-matcher";

const longestLine = 500;
const documentsPerRead = 200;

/** Every matching line, by path and line. All are counted, and only the page's are kept. */
export async function searchLines(reader: IndexReader, pattern: string, scope: Scope): Promise<Page<LineHit>> {
  const matcher = await compileLineMatcher(pattern);
  const filterOf = await reader.gramFilters();
  const candidates = reader.corpus.documents
    .filter((document) => scope.includes(document) && matcher.mayMatch(filterOf(document)))
    .sort((a, b) => compareText(a.path, b.path));
  const hits: LineHit[] = [];
  let total = 0;
  for (const batch of inBatches(candidates, documentsPerRead)) {
    scope.signal?.throwIfAborted();
    const packedTexts = await readPackedTexts(
      reader.database,
      batch.map(({ id }) => id),
    );
    for (const { id, path, language } of batch) {
      const packed = packedTexts.get(id);
      if (!packed) throw damagedIndex();
      const text = inflate(packed).toString();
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
