import type { DocumentChunk, SourceDocument } from "./types";

const longestText = 2000;

/** What an embedder or a reranker is shown of a chunk. It has no line numbers, so edits above it change nothing. */
export function describeChunk({ path, text }: Pick<SourceDocument, "path" | "text">, chunk: DocumentChunk): string {
  const name = [chunk.scope, chunk.symbol].filter(Boolean).join(".");
  const heading = `${path.split("/").slice(-2).join("/")} ${name}`.trimEnd();
  const body = text.slice(chunk.startOffset, Math.min(chunk.endOffset, chunk.startOffset + longestText));
  return `${heading}\n${body.replace(/[\ud800-\udbff]$/, "")}`;
}
