import { longestBody } from "../embedded-text";

/** Where a chunk may end, best first. */
const breaks = ["\n\n", "\n", " "];

function endOfChunk(text: string, start: number): number {
  if (text.length - start <= longestBody) return text.length;
  const window = text.slice(start, start + longestBody);
  const best = breaks.map((each) => window.lastIndexOf(each)).find((at) => at > longestBody / 4);
  return start + (best ?? window.replace(/[\ud800-\udbff]$/, "").length);
}

/** Chunks for a document that came with none: as many whole paragraphs as an embedder is shown of one chunk. */
export function cutAtBlankLines(text: string): { startOffset: number; endOffset: number }[] {
  const chunks = [];
  for (let start = 0; start < text.length; ) {
    const end = endOfChunk(text, start);
    const piece = text.slice(start, end);
    const first = piece.search(/\S/);
    if (first >= 0) {
      chunks.push({
        startOffset: start + piece.lastIndexOf("\n", first) + 1,
        endOffset: start + piece.trimEnd().length,
      });
    }
    start = end;
  }
  return chunks;
}
