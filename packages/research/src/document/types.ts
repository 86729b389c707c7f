/*
 * A document is sections of blocks, and a block is spans. Reports, briefs and explanations are built as this data,
 * and each renderer (Markdown, terminal, HTML) escapes it in its own way. Nothing here knows of an index.
 */
import type { SourceRange } from "@x/common";

export type { SourceRange };

/** Source text with its place, as a page shows it. */
export interface Listing extends SourceRange {
  language: string;
  text: string;
  /** A few lines on either side. */
  context: { before: string[]; after: string[] };
}

/** A resolved edge of the graph whose ends both lie in the evidence. */
export interface Link {
  kind: string;
  /** `line` is where the edge is written. */
  from: { name: string; path: string; line: number };
  to: { name: string; path: string; line: number };
}

/** A run of text. It is never markup: renderers escape it. */
export type Span = { type: "text" | "strong" | "code"; text: string } | ({ type: "citation" } & SourceRange);

/** Lines that code copied from the index, less their indentation. A very long line ends in an ellipsis. */
export interface Snippet extends SourceRange {
  type: "snippet";
  language: string;
  text: string;
}

/** A subheading, a paragraph, a list item or quoted source. */
export type Block = { type: "heading" | "paragraph" | "item"; spans: Span[] } | Snippet;

/** What a section is for. Later releases add kinds. */
export type SectionKind =
  | "overview"
  | "components"
  | "flow"
  | "configuration"
  | "recommendation"
  | "related"
  | "links"
  | "files"
  | "tests"
  | "unknowns"
  | "removed"
  | "nothing_found";

/** A titled part of a report. */
export interface Section {
  /** Programs choose sections by this, since titles are for readers and may be reworded. */
  kind?: SectionKind;
  title: string;
  blocks: Block[];
}

/** All that a renderer needs. */
export interface Document {
  title: string;
  /** One line under the title. */
  byline: string;
  sections: readonly Section[];
}

/** Model calls and the tokens that they used. */
export interface ModelUsage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

/** Something that the model wrote and the checks took out. Its text is unverified. */
export interface Removal {
  text: string;
  reason: string;
}
