import { clip } from "@x/common";
import type { Hit, LineHit } from "@x/search";
import { bestWindow, contentWords, queryTermsOf } from "@x/search/internal";

const PREVIEW_LINES = 6;
const PREVIEW_WIDTH = 200;
const NO_HITS = "No hits.";

function renderHit(hit: LineHit & Partial<Hit>, query: string): string {
  const lines = hit.text.trimEnd().split("\n");
  const terms = contentWords(query)
    .flatMap(queryTermsOf)
    .map((term) => ({ term, weight: 1 }));
  const start = Math.max(0, Math.min(bestWindow(lines, terms, { size: PREVIEW_LINES }), lines.length - PREVIEW_LINES));
  const shown = lines.slice(start, start + PREVIEW_LINES);
  const indent = Math.min(...shown.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const width = String(hit.endLine).length;
  const name = [hit.scope, hit.symbol].filter(Boolean).join(".");
  return [
    [`${hit.path}:${hit.startLine}-${hit.endLine}`, name, hit.hop ? `(hop ${hit.hop})` : ""].filter(Boolean).join("  "),
    ...shown.map((line, at) =>
      `  ${String(hit.startLine + start + at).padStart(width)}  ${clip(line.slice(indent), PREVIEW_WIDTH)}`.trimEnd(),
    ),
  ].join("\n");
}

export const renderHits = (hits: readonly (LineHit & Partial<Hit>)[], query: string): string =>
  hits.map((hit) => renderHit(hit, query)).join("\n\n") || NO_HITS;

/** Search has already cut a long line to the part around its match. */
export const renderLines = (hits: readonly LineHit[]): string =>
  hits.map((hit) => `${hit.path}:${hit.startLine}: ${hit.text.trim()}`).join("\n") || NO_HITS;
