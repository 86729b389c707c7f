export type ChunkKind = "function" | "method" | "class" | "type" | "module" | "block" | "section" | "cell" | "text";

/** A range of a file. Lines are 1-based and inclusive. */
export interface Chunk {
  /** Stable between runs, and under edits elsewhere in the file. */
  id: string;
  path: string;
  language: string;
  kind: ChunkKind;
  startLine: number;
  endLine: number;
  /** UTF-16 offsets into `ChunkedFile.text`. They span whole lines, unless one line is over the size cap. */
  startOffset: number;
  endOffset: number;
  text: string;
  /** The unit's name. Every piece of a split unit keeps it. */
  symbol?: string;
  /** The enclosing units, outermost first, joined by dots. */
  scope?: string;
  signature?: string;
  parameters?: string[];
  /** The first sentence of the unit's doc comment. */
  doc?: string;
  /** Every name that is defined in the chunk: merged neighbours and members too. */
  definitions: string[];
}

export interface ChunkedFile {
  path: string;
  language: string;
  /** The text that chunks are ranges of: the file with `\n` line ends. It has the file's own line numbers. */
  text: string;
  chunks: Chunk[];
  /** The modules that the file imports, as written. */
  imports: string[];
  /** Regions that did not parse, and why a file fell back to plain chunks. */
  diagnostics: { startLine: number; endLine: number; message: string }[];
}
