import { partsOf, wordsOf } from "./terms";
import type { DocumentChunk, SourceDocument } from "./types";

export const longestBody = 1500;

/**
 * What an embedder or a reranker is shown of a chunk: where it is, the same in plain words, its doc line, and the
 * start of its text. It has no line numbers, so edits above it change nothing.
 */
export function describeChunk({ path, text }: Pick<SourceDocument, "path" | "text">, chunk: DocumentChunk): string {
  const name = [chunk.scope, chunk.symbol].filter(Boolean).join(".");
  const heading = `${path.split("/").slice(-2).join("/")} ${name}`.trimEnd();
  const body = text.slice(chunk.startOffset, Math.min(chunk.endOffset, chunk.startOffset + longestBody));
  const inWords = wordsOf(heading).map((word) => partsOf(word).join(" "));
  return [heading, inWords.join(" "), chunk.doc, body.replace(/[\ud800-\udbff]$/, "")].filter(Boolean).join("\n");
}
