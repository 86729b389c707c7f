import { clip } from "@x/common";
import type { Hit, LineHit } from "@x/search";

const PREVIEW_LINES = 6;
const PREVIEW_WIDTH = 200;
const NO_HITS = "No hits.";

/** Where the preview of a chunk starts: the earliest window that holds the most of the query's words. */
function bestWindow(lines: readonly string[], query: string): number {
  // A word's first letters stand in for its stem, so that "signing" finds "signer".
  const stems = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}_]{3,}/gu))].map((word) => word.slice(0, 5));
  const lowered = lines.map((line) => line.toLowerCase());
  let best = { start: 0, found: 0 };
  for (const [start, first] of lowered.entries()) {
    if (start > 0 && !stems.some((stem) => first.includes(stem))) continue;
    const window = lowered.slice(start, start + PREVIEW_LINES).join("\n");
    const found = stems.filter((stem) => window.includes(stem)).length;
    if (found > best.found) best = { start, found };
  }
  return Math.max(0, Math.min(best.start, lines.length - PREVIEW_LINES));
}

function renderHit(hit: LineHit & Partial<Hit>, query: string): string {
  const lines = hit.text.trimEnd().split("\n");
  const start = bestWindow(lines, query);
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
