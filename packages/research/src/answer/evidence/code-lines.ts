import { commentLines } from "@x/graph/internal";
import type { StoredChunk } from "@x/search";

/** The lines that are neither comments nor mere punctuation. */
export function codeLines({ text, language }: { text: string; language: string }): string[] {
  const lines = text.split("\n");
  const isComment = commentLines(lines, language);
  return lines.filter((line, at) => !isComment[at] && /[\w\u00aa-\uffff]/.test(line));
}

export const isImport = (line: string): boolean =>
  /^\s*(?:import|from|use|using|package|namespace|require|#\s*include)\b/.test(line);

const longestPreamble = 3;

/** A chunk without the comments and imports that open it, if those are long. Its doc line stays in `doc`. */
export function withoutPreamble(chunk: StoredChunk): StoredChunk {
  if (chunk.kind === "section") return chunk;
  const lines = chunk.text.split("\n");
  const isComment = commentLines(lines, chunk.language);
  const first = lines.findIndex((line, at) => !isComment[at] && line.trim() !== "" && !isImport(line));
  if (first <= longestPreamble) return chunk;
  return { ...chunk, startLine: chunk.startLine + first, text: lines.slice(first).join("\n") };
}
